import { type AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import type { CallContext } from "../../core/machine/operation.ts";

// A body runs in its claimant's async context, with whatever the workflow's own code had set around the ctx call laid
// over it. Node can only restore a context whole, so the difference is read from where its resources keep it.

export const captureAsyncContext = (): object => new AsyncResource("dacapo");

/** From Node 24 on, one frame holds every storage's value. Before, each storage has a key of its own. */
const FRAME_KEYS = Object.getOwnPropertySymbols(captureAsyncContext()).filter(
  (key) => key.description === "context_frame",
);

type Frame = ReadonlyMap<AsyncLocalStorage<unknown>, unknown>;

export function inCallContext(context: CallContext | undefined, work: () => unknown): unknown {
  if (!context) return work();
  let run = work;
  const isFramed = FRAME_KEYS.some((key) => Reflect.get(context.atCall, key) !== undefined);
  for (const key of isFramed ? FRAME_KEYS : Object.getOwnPropertySymbols(context.atCall)) {
    const [value, before] = [Reflect.get(context.atCall, key), Reflect.get(context.atStart, key)] as unknown[];
    if (value === before) continue;
    if (key.description === "context_frame") {
      for (const [storage, store] of (value as Frame | undefined) ?? []) {
        const inner = run;
        if (store !== (before as Frame | undefined)?.get(storage)) run = () => storage.run(store, inner);
      }
    } else if (key.description === "kResourceStore") {
      const inner = run;
      run = () => Object.assign(new AsyncResource("dacapo"), { [key]: value }).runInAsyncScope(inner);
    }
  }
  return run();
}
