import { AsyncResource } from "node:async_hooks";

/** Calls `work` with the values that every AsyncLocalStorage had somewhere else. What `work` changes stays inside. */
export type InContext = <Value>(work: () => Value) => Value;

function contextOf(origin: AsyncResource): InContext {
  // Before Node 24, `enterWith` writes to the current resource, so each call gets one of its own.
  return (work) => origin.runInAsyncScope(() => new AsyncResource("dacapo").runInAsyncScope(work));
}

export const captureContext = (): InContext => contextOf(new AsyncResource("dacapo"));

/** A server may load this module during a request, and Node has no call that gives an empty context. */
function emptyResource(): AsyncResource {
  const resource = new AsyncResource("dacapo");
  for (const key of Object.getOwnPropertySymbols(resource)) {
    if (key.description === "context_frame" || key.description === "kResourceStore")
      Reflect.set(resource, key, undefined);
  }
  return resource;
}

/** For work that outlives its caller, and serves others. */
export const outsideRequests: InContext = contextOf(emptyResource());
