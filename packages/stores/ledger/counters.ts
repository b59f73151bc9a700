import type { RateRequest, Reservation } from "../../core/store/contract.ts";
import { reserveRate } from "../../core/store/rules.ts";
import { Timeline } from "./timeline.ts";

/** The counters of rates, in memory. One that is past says nothing, and is dropped. */
export class Counters {
  readonly values: Map<string, number> = new Map();
  readonly #idleAt = new Timeline<string>();

  reserve(request: RateRequest, now: number): Reservation {
    this.dropIdle(now);
    const { answer, next } = reserveRate(this.values.get(request.name), request, now);
    if (answer.isReserved) this.set(request.name, next);
    return answer;
  }

  set(name: string, next: number): void {
    this.values.set(name, next);
    this.#idleAt.set(name, next);
  }

  dropIdle(now: number): void {
    for (const name of this.#idleAt.drain(now)) this.values.delete(name);
  }
}
