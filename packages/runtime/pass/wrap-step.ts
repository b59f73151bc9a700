import { quote, refusal } from "../../core/errors.ts";
import type { Tags } from "../../core/store/contract.ts";

export interface StepInfo {
  readonly runId: string;
  readonly workflow: string;
  readonly step: string;
  /** From 1. */
  readonly attempt: number;
  readonly tags: Tags;
}

/** Calls `run` once, inside whatever it sets up. The attempt ends as `run` does, unless the wrapper throws. */
export type WrapStep = (info: StepInfo, run: () => Promise<unknown>) => unknown;

/** The result is the body's own, so a wrapper that forgets to return it, or swallows its error, records nothing false. */
export async function runWrapped(wrap: WrapStep, info: StepInfo, body: () => unknown): Promise<unknown> {
  let running: Promise<unknown> | undefined;
  let isTooLate = false;
  const skipped = () =>
    refusal("bad-request", `wrapStep ended before it ran step ${quote(info.step)}. Have it return run().`);
  const run = () => {
    running ??= (async () => (isTooLate ? Promise.reject(skipped()) : body()))();
    running.catch(() => {});
    return running;
  };
  try {
    await wrap(info, run);
  } finally {
    isTooLate = true;
  }
  return run();
}
