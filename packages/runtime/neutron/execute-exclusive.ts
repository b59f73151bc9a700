import { clearInterval, setInterval } from "node:timers";
import { checkFunction } from "../../core/definition.ts";
import { refusal, show } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import { TIMER_MS_MAX } from "../../core/time.ts";
import type { RunLeases } from "../scheduler/application-hooks.ts";
import type { RunOutcome } from "../types.ts";
import { type ExecuteOptions, executeRun } from "../verbs/execute.ts";

export interface ExclusiveOptions<Input = unknown, Output = unknown> extends ExecuteOptions<Input, Output> {
  /** Such as a `LeaseManager`. */
  readonly leases: RunLeases;
  readonly owner: string;
  /** Called once both the lease and the store's claim are held. */
  readonly onStart?: () => unknown;
}

const DEFAULT_TTL_SECONDS = 30;

/** `executeRun` under a lease of the application's. Null if another executor has the lease, or holds the run. */
export async function executeRunExclusive<Input, Output>(
  options: ExclusiveOptions<Input, Output>,
): Promise<RunOutcome<Output> | null> {
  const { leases, owner, onStart, onClaim, ...others } = options;
  if (typeof leases?.acquire !== "function") {
    throw refusal(
      "bad-request",
      `leases is ${show(leases)}. Pass a LeaseManager, or call executeRun, which needs none.`,
    );
  }
  if (onStart !== undefined) checkFunction(onStart, "onStart");
  const lease = await leases.acquire(checkId(others.runId, "run id"), checkId(owner, "owner"));
  if (!lease) return null;
  // The store's claim is what fences the writes, so a lease that lapses or is not given back costs only time.
  const quietly = async (call: () => Promise<unknown>) => {
    try {
      await call();
    } catch {}
  };
  const ttlMs = Math.min((lease.ttlSeconds || DEFAULT_TTL_SECONDS) * 1000, TIMER_MS_MAX);
  const renewals = setInterval(() => void quietly(() => lease.renew()), ttlMs / 3);
  let isClaimed = false;
  try {
    const outcome = await executeRun<Input, Output>({
      ...others,
      async onClaim(claim) {
        isClaimed = true;
        await onStart?.();
        await onClaim?.(claim);
      },
    });
    return outcome.status === "running" && !isClaimed ? null : outcome;
  } finally {
    clearInterval(renewals);
    await quietly(() => lease.release());
  }
}
