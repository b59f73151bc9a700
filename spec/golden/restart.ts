import { workflow } from "dacapo";

// A timeout cancels a child, and the retry starts it again as another run. The log is the parent's.

export const slow = workflow("slow", (ctx) => ctx.sleep("10m"));

export default () => workflow("restart", (ctx) => ctx.child(slow), { timeout: "1h" });
