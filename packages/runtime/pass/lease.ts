import { monotonicMs } from "../process/scope.ts";

/** Keeps one claim's lease alive, and knows from this process's clock whether it may have ended, and why. */
export class Lease {
  readonly #ms: number;
  readonly #send: () => Promise<boolean>;
  #renewedAt: number;
  #beatAt: number = monotonicMs();
  #longestPauseMs = 0;
  #hurriesUntil = 0;
  #isRenewing = false;
  #isUnanswered = false;

  /** `askedAt` is when the claim was asked for, by `monotonicMs`. */
  constructor(ms: number, askedAt: number, send: () => Promise<boolean>) {
    this.#ms = ms;
    this.#renewedAt = askedAt;
    this.#send = send;
  }

  /** True after a freeze or a long stall, when someone else may have taken the run without our knowing. */
  get mayHaveEnded(): boolean {
    return monotonicMs() - this.#renewedAt >= this.#ms;
  }

  /** It ran out while we were alive and asking, so the store or the network is to blame, and no run. */
  get wasCutOff(): boolean {
    const pauseMs = Math.max(this.#longestPauseMs, monotonicMs() - this.#beatAt);
    return this.mayHaveEnded && this.#isUnanswered && pauseMs < this.#ms * 0.75;
  }

  renewEachBeatFor(ms: number): void {
    this.#hurriesUntil = monotonicMs() + ms;
  }

  /** False if the claim is gone. */
  async renew(): Promise<boolean> {
    const askedAt = monotonicMs();
    this.#isUnanswered = true;
    if (!(await this.#send())) return false;
    this.#isUnanswered = false;
    this.#longestPauseMs = 0;
    this.#renewedAt = Math.max(this.#renewedAt, askedAt);
    return true;
  }

  /** To be called several times a lease. A renewal that fails is made up for by the next. */
  beat(onGone: () => void): void {
    const now = monotonicMs();
    this.#longestPauseMs = Math.max(this.#longestPauseMs, now - this.#beatAt);
    this.#beatAt = now;
    if (this.#isRenewing || (now - this.#renewedAt < this.#ms / 4 && now >= this.#hurriesUntil)) return;
    this.#isRenewing = true;
    const done = (isHeld: boolean) => {
      this.#isRenewing = false;
      if (!isHeld) onGone();
    };
    this.renew().then(done, () => done(true));
  }
}
