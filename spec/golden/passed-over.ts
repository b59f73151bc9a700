import { workflow } from "dacapo";

// A child with a retention, and the inbox entries that are for the executor and mean nothing to the code.

export default () => workflow("passed-over", (ctx) => ctx.waitForEvent("go"), { retention: "30d" });
