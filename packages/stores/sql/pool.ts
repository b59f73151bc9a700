import { clearTimeout, setTimeout } from "node:timers";
import * as Cause from "effect/Cause";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as EffectPool from "effect/Pool";
import * as Scope from "effect/Scope";
import { refusal } from "../../core/errors.ts";
import { closedError } from "../shared/lifecycle.ts";
import { unrefClock } from "../shared/unref-clock.ts";

export interface Pooled {
  readonly isUsable: boolean;
  /** Whether the connection keeps the process alive. */
  hold(held: boolean): void;
  close(): void;
}

export interface PoolOptions<Connection> {
  readonly connect: () => Promise<Connection>;
  readonly size: number;
  /** A connection that has been idle this long is closed. */
  readonly idleMs: number;
  /** How long a caller waits for its turn. Default: for ever. */
  readonly waitMs?: number;
  readonly where: string;
}

/** Lends a connection until the borrower's scope closes. */
type Borrow<Connection> = Effect.Effect<Connection, unknown, Scope.Scope>;

/** Connections that are opened on demand, and closed with the scope. */
export const scopedPool = Effect.fnUntraced(function* <Connection extends Pooled>(options: PoolOptions<Connection>) {
  const { connect, size, idleMs, waitMs = Infinity, where } = options;
  const clock = yield* Clock.Clock;
  const open = async (scopeEnded: AbortSignal) => {
    const connection = await connect();
    if (scopeEnded.aborted) connection.close();
    connection.hold(false);
    return { connection, usedAt: clock.currentTimeMillisUnsafe() };
  };
  const opening = Effect.tryPromise({ try: open, catch: (error) => error });
  const acquire = Effect.acquireRelease(opening, ({ connection }) => Effect.sync(() => connection.close()), {
    interruptible: true,
  });
  const pool = yield* EffectPool.makeWithTTL({ acquire, min: 0, max: size, timeToLive: idleMs });
  const allBusy = `${where} kept all ${size} connections busy. Check it, or raise poolSize.`;
  // A connection that is being opened has its own time limit, and its own error.
  const givingUp = Effect.flatMap(Effect.delay(EffectPool.stats(pool), waitMs), ({ pending, acquiring }) =>
    pending > acquiring ? Effect.fail(refusal("store-unavailable", allBusy)) : Effect.never,
  );
  const atOnce = EffectPool.get(pool);
  const inTurn = Effect.raceFirst(atOnce, givingUp);

  const borrow: Borrow<Connection> = Effect.gen(function* () {
    const loan = yield* Scope.fork(yield* Effect.scope);
    // Most calls find a connection idle, and are spared the timer.
    const item = yield* Scope.provide(pool.state.availableHead && !pool.state.waiters.size ? atOnce : inTurn, loan);
    // The pool's own timer stands still in a process that is suspended between requests.
    if (!item.connection.isUsable || clock.currentTimeMillisUnsafe() - item.usedAt > idleMs) {
      yield* Effect.andThen(EffectPool.invalidate(pool, item), Scope.close(loan, Exit.void));
      return yield* borrow;
    }
    item.connection.hold(true);
    const giveBack = Effect.sync(() => {
      item.usedAt = clock.currentTimeMillisUnsafe();
      item.connection.hold(false);
    });
    yield* Scope.addFinalizer(loan, giveBack);
    return item.connection;
  });
  return borrow;
});

/** A loan that has ended serves the next caller for this long, since a new one costs about as much as a step. */
const SPARE_MS = 1000;

interface Loan<Connection> {
  readonly connection: Connection;
  readonly end: () => void;
  usedAt: number;
}

/** `scopedPool`, behind promises. */
export class Pool<Connection extends Pooled> {
  readonly #scope = Scope.makeUnsafe();
  readonly #borrow: Borrow<Connection>;
  readonly #idleMs: number;
  readonly #spare: Loan<Connection>[] = [];
  #endingSpares: NodeJS.Timeout | undefined;
  #borrowing = 0;

  constructor(options: PoolOptions<Connection>) {
    const pool = Effect.provideService(scopedPool(options), Clock.Clock, unrefClock);
    this.#borrow = Effect.runSync(Scope.provide(pool, this.#scope));
    this.#idleMs = options.idleMs;
  }

  async use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const loan = this.#takeSpare() ?? (await this.#newLoan());
    try {
      return await work(loan.connection);
    } finally {
      this.#keepSpare(loan);
    }
  }

  async acquire(): Promise<[Connection, release: () => void]> {
    const { connection, end } = this.#takeSpare() ?? (await this.#newLoan());
    return [connection, end];
  }

  close(): Promise<void> {
    this.#endSpares();
    return Effect.runPromise(Scope.close(this.#scope, Exit.void));
  }

  async #newLoan(): Promise<Loan<Connection>> {
    // As a child of the pool's scope, a loan is called in when the pool closes.
    const loan = Scope.forkUnsafe(this.#scope);
    const end = () => void Effect.runFork(Scope.close(loan, Exit.void));
    this.#borrowing++;
    const exit = await Effect.runPromiseExit(Scope.provide(this.#borrow, loan));
    this.#borrowing--;
    if (Exit.isSuccess(exit)) return { connection: exit.value, end, usedAt: 0 };
    end();
    throw this.#scope.state._tag === "Closed" ? closedError() : Cause.squash(exit.cause);
  }

  #keepSpare(loan: Loan<Connection>): void {
    if (this.#borrowing > 0 || !loan.connection.isUsable) return loan.end();
    loan.connection.hold(false);
    loan.usedAt = Date.now();
    this.#spare.push(loan);
    this.#endingSpares ??= setTimeout(() => this.#endSpares(), SPARE_MS).unref();
  }

  #takeSpare(): Loan<Connection> | undefined {
    for (let loan = this.#spare.pop(); loan; loan = this.#spare.pop()) {
      if (this.#isStillGood(loan)) return (loan.connection.hold(true), loan);
      loan.end();
    }
    return undefined;
  }

  #endSpares(): void {
    clearTimeout(this.#endingSpares);
    this.#endingSpares = undefined;
    for (const loan of this.#spare.splice(0)) {
      this.#isStillGood(loan);
      loan.end();
    }
  }

  /** Closes one that lay idle in a suspended process, since the end of its loan would count as a use. */
  #isStillGood({ connection, usedAt }: Loan<Connection>): boolean {
    if (Date.now() - usedAt > this.#idleMs) connection.close();
    return connection.isUsable;
  }
}
