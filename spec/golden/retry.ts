import { type Clock, workflow } from "dacapo";

// retryRun tries the failed step afresh, and keeps what another branch obtained after that failure.

export default (clock: Clock) =>
  workflow("retry", async (ctx) => {
    const upload = ctx.step("upload", () => {
      if (clock.now() < Date.parse("2030-01-02T00:00:00Z")) throw new Error("The server is down.");
      return "uploaded";
    });
    const review = async () => {
      const verdict = await ctx.waitForEvent<string>("verdict");
      await ctx.sleep("1h");
      return ctx.step("file", () => `filed as ${verdict}`);
    };
    const [, filed] = await Promise.allSettled([upload, review()]);
    return [await upload, filed];
  });
