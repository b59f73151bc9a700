import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as RcRef from "effect/RcRef";
import * as Scope from "effect/Scope";
import type { StoreNotice } from "../../core/store/contract.ts";
import { batcher } from "../shared/batcher.ts";
import { unrefClock } from "../shared/unref-clock.ts";
import { scopedListener } from "./listener.ts";
import type { WithSession } from "./reader.ts";
import type { Session } from "./session.ts";

/** A payload is JSON: the sender, then a kind and a run id for each notice. It must stay under 8,000 bytes. */
const PAYLOAD_BYTES_MAX = 7900;
const CLAIM_WAIT_MS = 5;

const withoutHoldingProcess = Effect.provideService(Clock.Clock, unrefClock);

export const payloadOf = (sender: string, notices: readonly StoreNotice[]): string =>
  JSON.stringify([sender, ...notices.flatMap(({ kind, runId }) => [kind, runId])]);

function payloadsOf(sender: string, notices: readonly StoreNotice[]): string[] {
  const payload = payloadOf(sender, notices);
  if (Buffer.byteLength(payload) <= PAYLOAD_BYTES_MAX || notices.length === 1) return [payload];
  const half = notices.length >> 1;
  return [...payloadsOf(sender, notices.slice(0, half)), ...payloadsOf(sender, notices.slice(half))];
}

function noticesOf(payload: string, self: string): StoreNotice[] {
  const notices: StoreNotice[] = [];
  if (payload.startsWith(`["${self}"`)) return notices;
  try {
    const [, ...rest] = JSON.parse(payload) as unknown[];
    for (let n = 0; n < rest.length; n += 2) {
      const [kind, runId] = [rest[n], rest[n + 1]];
      if ((kind === "due" || kind === "finished") && typeof runId === "string") notices.push({ kind, runId });
    }
  } catch {
    // Anyone may send anything on a channel.
  }
  return notices;
}

export interface NoticeOptions {
  readonly channel: string;
  readonly withSession: WithSession;
  /** Undefined where listening cannot work. */
  readonly connectToListen: () => Promise<Session | undefined>;
}

/**
 * LISTEN and NOTIFY. A notice follows its write in a statement of its own, because a transaction that notifies holds
 * a lock on the whole server while it waits for the disk, and such commits would go one at a time.
 */
export class Notices {
  readonly #self = randomUUID().slice(0, 13);
  readonly #scope = Scope.makeUnsafe();
  readonly #listener: RcRef.RcRef<unknown>;
  readonly #unsent: StoreNotice[] = [];
  readonly #sendUnsent: () => Promise<void>;
  readonly #claims = new Set<Promise<readonly string[]>>();
  #lastSent: Promise<void> | undefined;
  #hear: ((notice: StoreNotice) => void) | undefined;

  constructor(options: NoticeOptions) {
    const listener = scopedListener({
      channel: options.channel,
      connect: options.connectToListen,
      onListening: () => (["due", "finished"] as const).forEach((kind) => this.#hear?.({ kind })),
      onPayload: (payload) => noticesOf(payload, this.#self).forEach((notice) => this.#hear?.(notice)),
    });
    this.#listener = Effect.runSync(withoutHoldingProcess(Scope.provide(listener, this.#scope)));
    const text = "select count(pg_notify($1, payload)) from jsonb_array_elements_text($2::text::jsonb) payload";
    this.#sendUnsent = batcher<void, void>({
      send: async () => {
        const notices = await this.#withoutOurOwn(this.#unsent.splice(0));
        if (notices.length === 0) return [];
        const params = [options.channel, JSON.stringify(payloadsOf(this.#self, notices))];
        // Polling makes up for a notice that is lost.
        await options.withSession((session) => session.values(text, params)).catch(() => {});
        return [];
      },
    });
  }

  announce(notice: StoreNotice): void {
    if (this.#unsent.push(notice) === 1) this.#lastSent = this.#sendUnsent();
  }

  /** `runIds` is what a claim that is under way will have taken. */
  expectClaim(runIds: Promise<readonly string[]>): void {
    const taken = runIds.catch(() => []);
    this.#claims.add(taken);
    // The notice of an append that shared the claim's trip is still on its way here.
    const forget = () => this.#claims.delete(taken);
    void taken.then((ids) => (ids.length > 0 ? setTimeout(forget).unref() : forget()));
  }

  /** A run that this process is just claiming needs no other, and telling them would slow that claim down. */
  async #withoutOurOwn(notices: readonly StoreNotice[]): Promise<readonly StoreNotice[]> {
    if (this.#claims.size === 0 || notices.every(({ kind }) => kind !== "due")) return notices;
    const taken = new Set((await Promise.race([Promise.all(this.#claims), sleep(CLAIM_WAIT_MS, [])])).flat());
    return notices.filter(({ kind, runId }) => kind !== "due" || !taken.has(runId as string));
  }

  watch(hear: (notice: StoreNotice) => void): () => void {
    this.#hear = hear;
    const stop = Effect.runCallback(
      withoutHoldingProcess(Effect.scoped(Effect.andThen(RcRef.get(this.#listener), Effect.never))),
    );
    return () => {
      this.#hear = undefined;
      stop();
    };
  }

  async close(): Promise<void> {
    await Promise.all([Effect.runPromise(Scope.close(this.#scope, Exit.void)), this.#lastSent]);
  }
}
