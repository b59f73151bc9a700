import { messageOf, quote, refusal, type WorkflowError } from "../../core/errors.ts";
import type { Claim } from "../pass/claim.ts";

const REPORT_AFTER_MS = 2000;
/** Failures of one call in a row, each followed by a renewal that the store accepted. They come about a second apart. */
const REFUSALS_MAX = 15;
/** A try takes the mark off, so long ones would hide that the run is blocked, and repeat a transaction's body. */
const REFUSALS_AGAIN_MAX = 2;

/**
 * Watches the store calls that one pass sends again. An outage is reported and waited out. A call that keeps failing
 * while the store accepts other writes to the same run is no outage, and ends the pass.
 */
export class FailingCalls {
  /** Set once the pass has been told to give up. */
  refused: WorkflowError | undefined;
  readonly #claim: Claim;
  readonly #report: (error: WorkflowError) => void;
  #reportAfterMs = REPORT_AFTER_MS;
  #failingForMs = 0;
  #refusals = 0;
  #isProbing = false;

  constructor(claim: Claim, report: (error: WorkflowError) => void) {
    this.#claim = claim;
    this.#report = report;
  }

  keepTrying(failingForMs: number, error: unknown): boolean {
    // Another call's turn.
    if (failingForMs < this.#failingForMs) [this.#reportAfterMs, this.#refusals] = [REPORT_AFTER_MS, 0];
    this.#failingForMs = failingForMs;
    if (failingForMs < REPORT_AFTER_MS) return true;
    const failing = `A store call for run ${quote(this.#claim.runId)} has failed for ${Math.round(failingForMs / 1000)}s`;
    if (this.#refusals >= (this.#isStillStuck ? REFUSALS_AGAIN_MAX : REFUSALS_MAX)) {
      const detail = `${failing}, while the store accepts other writes: ${messageOf(error)}`;
      this.refused = refusal("store-refused", detail, error);
      return false;
    }
    if (failingForMs >= this.#reportAfterMs) {
      this.#reportAfterMs = failingForMs * 8;
      this.#report(refusal("store-unavailable", `${failing}, and is being sent again: ${messageOf(error)}`, error));
    }
    if (!this.#isProbing) void this.#probe();
    return true;
  }

  /** The run was blocked when it was claimed, and has recorded nothing since. */
  get #isStillStuck(): boolean {
    return this.#claim.claimed.status === "blocked" && !this.#claim.hasAppended;
  }

  async #probe(): Promise<void> {
    this.#isProbing = true;
    const isAccepted = await this.#claim.lease.renew().catch(() => false);
    this.#refusals = isAccepted ? this.#refusals + 1 : 0;
    this.#isProbing = false;
  }
}
