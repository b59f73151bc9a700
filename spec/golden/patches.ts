import { workflow } from "dacapo";

// The log was begun by code that always faxed. The patch is false where that code ran, and true after it.

export default () =>
  workflow("patches", async (ctx) => {
    for (const letter of ["first", "second"]) {
      await ctx.step("write", () => letter);
      if (!ctx.patched("no-fax")) await ctx.step("fax", () => letter);
      await ctx.sleep("1h");
    }
    return "sent";
  });
