import * as Effect from "effect/Effect";
import * as RcRef from "effect/RcRef";
import type * as Scope from "effect/Scope";
import type { Session } from "./session.ts";

const LINGER_MS = 30_000;
const RECONNECT_MS_FIRST = 50;
const RECONNECT_MS_MAX = 5000;

type Connection = Pick<Session, "listen" | "hold" | "close">;

export interface ListenerOptions {
  readonly channel: string;
  /** Undefined where listening cannot work. */
  readonly connect: () => Promise<Connection | undefined>;
  readonly onListening: () => void;
  readonly onPayload: (payload: string) => void;
}

/** Listens, and connects again whenever the connection is lost or not to be had. */
function listenForGood({ channel, connect, onListening, onPayload }: ListenerOptions): Effect.Effect<void> {
  let pauseMs = RECONNECT_MS_FIRST;
  const listen = async (interrupted: AbortSignal) => {
    const connection = await connect();
    if (!connection) return;
    interrupted.addEventListener("abort", () => connection.close());
    try {
      interrupted.throwIfAborted();
      connection.hold(false);
      await connection.listen(channel, () => ((pauseMs = RECONNECT_MS_FIRST), onListening()), onPayload);
    } finally {
      connection.close();
    }
  };
  const again = Effect.suspend(() => {
    const pause = Effect.sleep(pauseMs);
    pauseMs = Math.min(2 * pauseMs, RECONNECT_MS_MAX);
    return Effect.andThen(pause, listening);
  });
  const listening: Effect.Effect<void> = Effect.catch(Effect.tryPromise(listen), () => again);
  return listening;
}

/** Listens while anyone holds it, and a while longer: waiting for one run after another would reconnect for each. */
export const scopedListener = (options: ListenerOptions): Effect.Effect<RcRef.RcRef<unknown>, never, Scope.Scope> =>
  RcRef.make({ acquire: Effect.forkScoped(listenForGood(options)), idleTimeToLive: LINGER_MS });
