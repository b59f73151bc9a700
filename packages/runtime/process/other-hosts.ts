import v8 from "node:v8";

// Where Bun and Deno differ from Node.

export const isNode: boolean = !("Bun" in globalThis || "Deno" in globalThis);

/** Bun's throw, and an older Deno has none. */
export const hasPromiseHooks: boolean = (() => {
  if (isNode) return true;
  try {
    (v8.promiseHooks.onInit(() => {}) as () => void)();
    return true;
  } catch {
    return false;
  }
})();

/**
 * These hosts tell only listeners of an unhandled rejection, and having one switches their default off. So a rejection
 * that is neither ours nor heard by the application is thrown, which ends the process as it would have.
 */
export function listenForRejections(catcher: (reason: unknown) => boolean): void {
  process.on("unhandledRejection", (reason) => {
    if (catcher(reason) || process.listenerCount("unhandledRejection") > 1) return;
    queueMicrotask(() => {
      throw reason;
    });
  });
}
