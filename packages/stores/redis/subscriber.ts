import * as Clock from "effect/Clock";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as RcRef from "effect/RcRef";
import * as Schedule from "effect/Schedule";
import * as Scope from "effect/Scope";
import type { Redis } from "ioredis";
import { unrefClock } from "../shared/unref-clock.ts";
import { connect, hangUp } from "./connection.ts";
import type { Layout, Partition } from "./layout.ts";
import type { Settings } from "./options.ts";

const RECONNECT_MS = 500;
const LINGER_MS = 30_000;
const PING_MS_MAX = 1000;

export interface Listener {
  /** From now on every message is heard. Earlier ones may have been missed. */
  onListening(): void;
  onMessage(message: string, partition: Partition): void;
}

const withoutHoldingProcess = Effect.provideService(Clock.Clock, unrefClock);

/**
 * Listens to one channel of every partition, over a connection to each primary. It does so while anyone holds it, and a
 * while longer: waiting for one run after another would otherwise connect for each.
 */
export class Subscriber {
  readonly #scope = Scope.makeUnsafe();
  readonly #listening: RcRef.RcRef<unknown>;
  #clients: readonly Redis[] | undefined;

  constructor(settings: Settings, layout: Layout, channel: string, listener: Listener) {
    const listenOnce = Effect.gen({ self: this }, function* () {
      const { byUrl, outdated } = yield* Effect.tryPromise(() => layout.primaries());
      const broken = yield* Deferred.make<void>();
      let isBroken = false;
      const onBroken = () => {
        if (!isBroken) this.#clients = undefined;
        isBroken = true;
        Deferred.doneUnsafe(broken, Exit.void);
      };
      yield* Effect.acquireRelease(
        Effect.sync(() => outdated?.addEventListener("abort", onBroken)),
        () => Effect.sync(() => (outdated?.removeEventListener("abort", onBroken), onBroken())),
      );
      const subscribe = ([url, partitions]: [string, readonly Partition[]]) =>
        Effect.gen(function* () {
          const client = yield* Effect.acquireRelease(
            Effect.tryPromise(() => connect(url, settings)),
            (opened) => Effect.sync(() => hangUp(opened)),
          );
          const byChannel = new Map(partitions.map((each) => [`${each.prefix}${channel}:${settings.database}`, each]));
          const hear = (name: string, message: string) => listener.onMessage(message, byChannel.get(name) as Partition);
          // A node ends the subscription to a slot that it gives up, which the driver reports as "moved" or an error.
          for (const event of ["end", "moved", "error"]) client.on(event, onBroken);
          client.on("message", hear).on("smessage", hear);
          const command = settings.isCluster ? "ssubscribe" : "subscribe";
          yield* Effect.tryPromise(() => Promise.all([...byChannel.keys()].map((name) => client[command](name))));
          client.stream.unref();
          return client;
        });
      const clients = yield* Effect.forEach(byUrl, subscribe, { concurrency: "unbounded" });
      if (isBroken || outdated?.aborted) return;
      this.#clients = clients;
      listener.onListening();
      yield* Deferred.await(broken);
    });
    // Polling finds whatever is missed, and the commands' own connection reports what is wrong.
    const listen = Effect.repeat(Effect.ignore(Effect.scoped(listenOnce)), Schedule.spaced(RECONNECT_MS));
    const made = RcRef.make({ acquire: Effect.forkScoped(listen), idleTimeToLive: LINGER_MS });
    this.#listening = Effect.runSync(withoutHoldingProcess(Scope.provide(made, this.#scope)));
  }

  /** Returns the function that lets go. */
  hold(): () => void {
    const holder = Effect.runFork(
      withoutHoldingProcess(Effect.scoped(Effect.andThen(RcRef.get(this.#listening), Effect.never))),
    );
    return () => holder.interruptUnsafe();
  }

  /**
   * True once every message that was published before the call has been heard: a node answers a ping only after those.
   * False if that is not sure.
   */
  async catchUp(): Promise<boolean> {
    const clients = this.#clients;
    if (!clients) return false;
    let timer: NodeJS.Timeout | undefined;
    const isAnswered = await new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, PING_MS_MAX, false);
      Promise.all(clients.map((client) => client.ping())).then(
        (replies) => resolve(replies.every((reply) => /pong/i.test(String(reply)))),
        () => resolve(false),
      );
    });
    clearTimeout(timer);
    if (!isAnswered) for (const client of clients) hangUp(client);
    return isAnswered && clients === this.#clients;
  }

  close(): Promise<void> {
    return Effect.runPromise(Scope.close(this.#scope, Exit.void));
  }
}
