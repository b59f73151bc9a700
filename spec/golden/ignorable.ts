import { workflow } from "dacapo";

// Both sequences hold an event of a type that no version defines, marked as ignorable.

export default () =>
  workflow("ignorable", async (ctx) => {
    const name = await ctx.waitForEvent<string>("name");
    return ctx.step("greet", () => `Hello, ${name}`);
  });
