import { workflow } from "dacapo";

// The log of a child, which names its parent.

export default () => workflow("child", (ctx, name: string) => ctx.step("greet", () => `Hello, ${name}`));
