import type * as Sdk from "ai";
import { NonRetryableError } from "../dacapo/index.ts";

export type { Sdk };

const MISSING = "MissingPackageError";

/** Called from step bodies only, so replaying a run and delivering a decision need no `ai`. */
export async function loadSdk(): Promise<typeof Sdk> {
  try {
    return await import("ai");
  } catch (cause) {
    const code = cause instanceof Error && "code" in cause ? cause.code : undefined;
    if (code !== "ERR_MODULE_NOT_FOUND" && code !== "MODULE_NOT_FOUND") throw cause;
    const error = new NonRetryableError("dacapo/ai needs the package ai. Install it: npm install ai", { cause });
    throw Object.assign(error, { name: MISSING });
  }
}

/** A fault of the worker, which must not be passed to the model as a tool's. */
export const isSdkMissing = (error: unknown): boolean => error instanceof Error && error.name === MISSING;

/** As with the SDK's own callbacks, a listener's error is dropped: it must not cost a turn that was paid for. */
export async function notify<Event>(listener: ((event: Event) => unknown) | undefined, event: Event): Promise<void> {
  try {
    await listener?.(event);
  } catch {}
}
