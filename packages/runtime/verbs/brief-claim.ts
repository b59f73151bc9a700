import { randomUUID } from "node:crypto";
import type { ClaimRequest, ClaimResult, EventStore } from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { Claim, ClaimLost, DEFAULT_LEASE_MS, defaultOwner, pokeHolder } from "../pass/claim.ts";
import { retryTransient, whileCallerWaits } from "../process/retry-transient.ts";
import { monotonicMs } from "../process/scope.ts";

type Request = Pick<ClaimRequest, "runId" | "workflow" | "steal"> & {
  readonly leaseMs?: number;
  readonly clock?: Clock | undefined;
};

/** Claims a run for a change that needs none of its code. `change` must release it. `lost` if it was taken from us. */
export async function withClaim(
  store: EventStore,
  { leaseMs = DEFAULT_LEASE_MS, clock = store.clock, ...which }: Request,
  change: (claim: Claim) => Promise<unknown>,
): Promise<ClaimResult["outcome"] | "lost"> {
  const askedAt = monotonicMs();
  const request = { ...which, token: randomUUID(), owner: defaultOwner(), leaseMs };
  const answer = await retryTransient(() => store.claim(request));
  if (answer.outcome !== "claimed") return answer.outcome;
  if (which.steal) pokeHolder(store, which.runId);
  const claim = new Claim(answer, { store, leaseMs, clock, keepTrying: whileCallerWaits, askedAt });
  try {
    await change(claim);
    return "claimed";
  } catch (error) {
    if (error instanceof ClaimLost) return "lost";
    throw error;
  } finally {
    claim.close();
  }
}
