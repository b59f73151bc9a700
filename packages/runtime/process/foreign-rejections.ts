import { isNode, listenForRejections } from "./other-hosts.ts";

/** Returns true if it has dealt with the rejection. It is called in the async context of the code that rejected. */
type Catcher = (reason: unknown) => boolean;

let isInstalled = false;

/**
 * Keeps some unhandled rejections from the process. A listener could not do that: it would switch off Node's default
 * for the application's own, and the application's listeners, which often exit, would still hear of ours.
 */
export function catchRejections(catcher: Catcher): void {
  if (isInstalled) return;
  isInstalled = true;
  if (!isNode) return listenForRejections(catcher);
  const caught = new WeakSet<object>();
  const emit = Reflect.get(process, "emit") as (...args: unknown[]) => boolean;
  Reflect.set(process, "emit", function (this: unknown, ...args: unknown[]): boolean {
    const [event, first, promise] = args;
    if (event === "rejectionHandled" && caught.has(first as object)) return true;
    if (event !== "unhandledRejection" || !(promise instanceof Promise) || !catcher(first))
      return emit.apply(this, args);
    caught.add(promise);
    return true;
  });
}
