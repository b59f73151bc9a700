import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type {
  Append,
  AppendOutcome,
  Claimed,
  ClaimDueRequest,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  EventStore,
  NewRun,
  RowPatch,
  RunRow,
} from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";

export type MakeStore = (options: { readonly clock: Clock }) => EventStore | Promise<EventStore>;

export type Case = (session: Session) => Promise<void>;
export type Cases = Readonly<Record<string, Case>>;

/** Outlasts any case, even in real time. */
export const LONG_MS = 600_000;
/** Short enough to wait out in real time. No case relies on such a lease being alive. */
export const SHORT_MS = 20;

/** Far from the real time, so that a store which mixes the two clocks is caught. */
const START_MS = Date.UTC(2001, 1, 3, 4, 5, 6, 789);
const REAL_TIME_MARGIN_MS = 10;

export const FINISHED: RowPatch = { status: "completed", finishedAt: 5000, inboxOpen: false };

/** Several stores, each with connections of its own, on one empty database. */
export type MakeStores = (options: { readonly clock: Clock }) => Promise<readonly EventStore[]>;

export async function runCase(makeStores: MakeStores, body: Case): Promise<void> {
  const clock = { ms: START_MS, now: () => clock.ms };
  const [store, ...others] = await makeStores({ clock });
  assert.ok(store, "no store was made");
  try {
    await body(new Session(store, store.clock === clock ? clock : undefined, others));
  } finally {
    await Promise.all([store, ...others].map((each) => each.close()));
  }
}

export function newRun(runId: string, fields: Partial<NewRun> = {}): NewRun {
  const log = [{ start: 0, count: 1, text: "first" }];
  return { runId, workflow: "w", nonce: "nonce-1", key: null, note: "", log, ...fields };
}

/** A run with a state and times of the case's choosing. */
export function restored(runId: string, restore: Partial<NewRun["restore"]>, fields: Partial<NewRun> = {}): NewRun {
  return newRun(runId, { ...fields, restore: { inbox: [], state: {}, createdAt: 1000, dueAt: null, ...restore } });
}

/** Deep equality that ignores prototypes, which differ between drivers and between a runner's realms. */
export function assertSame(actual: unknown, expected: unknown): void {
  const plain = (value: unknown): unknown => JSON.parse(JSON.stringify([value]))[0];
  assert.deepEqual(plain(actual), plain(expected));
}

export function assertHas<Actual extends object>(actual: Actual | null | undefined, expected: Partial<Actual>): void {
  assert.ok(actual, `expected ${JSON.stringify(expected)}, and got nothing`);
  const fields = Object.keys(expected) as (keyof Actual)[];
  assertSame(Object.fromEntries(fields.map((field) => [field, actual[field]])), expected);
}

export const idsOf = (rows: readonly RunRow[]): string[] => rows.map((row) => row.runId);
export const tally = (values: readonly unknown[], value: unknown): number =>
  values.filter((each) => each === value).length;
export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** A store under test, its time, and its calls with defaults: workflow `w`, token `t1`, a long lease. */
export class Session {
  readonly store: EventStore;
  readonly #clock: { ms: number } | undefined;
  readonly #others: readonly EventStore[];

  constructor(store: EventStore, clock: { ms: number } | undefined, others: readonly EventStore[] = []) {
    this.store = store;
    this.#clock = clock;
    this.#others = others;
  }

  /** The session of a race's nth rival: through another store on the same data, where the case was given several. */
  rival(n: number): Session {
    return new Session(this.#others[n % (this.#others.length + 1)] ?? this.store, this.#clock);
  }

  /** Whether time stands still between calls to `pass`. */
  get exact(): boolean {
    return this.#clock !== undefined;
  }

  /** Lets this much time go by: exactly, or at least. */
  async pass(ms: number): Promise<void> {
    if (this.#clock) this.#clock.ms += ms;
    else await sleep(ms + REAL_TIME_MARGIN_MS);
  }

  /** Checks a time that the store read during the last call, which came no earlier than `notBefore`. */
  assertNow(actual: number | null | undefined, notBefore = 0): void {
    assert.ok(typeof actual === "number" && Number.isInteger(actual), `${actual} is not whole milliseconds`);
    if (this.#clock) assert.equal(actual, this.#clock.ms);
    else assert.ok(actual >= notBefore && actual - Date.now() < LONG_MS / 2, `${actual} is not the present`);
  }

  async row(runId: string): Promise<RunRow> {
    const row = await this.store.get(runId);
    assert.ok(row, `the run ${JSON.stringify(runId)} is missing`);
    return row;
  }

  async create(runId: string, fields?: Partial<NewRun>): Promise<RunRow> {
    const { created, row } = await this.store.create(newRun(runId, fields));
    assert.equal(created, true, `the run ${JSON.stringify(runId)} was not created`);
    return row;
  }

  tryClaim(runId: string, fields?: Partial<ClaimRequest>): Promise<ClaimResult> {
    return this.store.claim({ runId, workflow: "w", token: "t1", owner: "one", leaseMs: LONG_MS, ...fields });
  }

  async claim(runId: string, fields?: Partial<ClaimRequest>): Promise<Claimed & { readonly created: boolean }> {
    const result = await this.tryClaim(runId, fields);
    assert.ok(result.outcome === "claimed", `the claim was answered "${result.outcome}"`);
    return result;
  }

  /** A new run, claimed. */
  async hold(runId: string, fields?: Partial<ClaimRequest>): Promise<Claimed> {
    await this.create(runId);
    return this.claim(runId, fields);
  }

  async claimDue(fields?: Partial<ClaimDueRequest>): Promise<readonly Claimed[]> {
    const request = { workflows: ["w"], limit: 100, token: "due", owner: "poller", leaseMs: LONG_MS, ...fields };
    return (await this.store.claimDue(request)).claimed;
  }

  async dueIds(fields?: Partial<ClaimDueRequest>): Promise<string[]> {
    return idsOf((await this.claimDue(fields)).map(({ row }) => row)).sort();
  }

  /** By default, no events, at the end of a new run's log. */
  tryCommit(runId: string, fields?: Partial<Commit>): Promise<CommitResult> {
    return this.store.commit({ runId, token: "t1", position: 1, count: 0, text: "", ...fields });
  }

  async commit(runId: string, fields?: Partial<Commit>): Promise<{ inboxLength: number; now: number }> {
    const result = await this.tryCommit(runId, fields);
    assert.ok(result.outcome === "committed", `the commit was answered "${result.outcome}"`);
    return result;
  }

  /** Claims a new run, changes its row and lets it go. */
  async park(runId: string, patch: RowPatch, dueAt: number | null | "now" = null): Promise<RunRow> {
    await this.claim(runId, { workflow: (await this.row(runId)).workflow });
    await this.commit(runId, { patch, release: { dueAt } });
    return this.row(runId);
  }

  append(runId: string, id: string, fields?: Partial<Append>): Promise<AppendOutcome> {
    return this.store.append({ runId, id, body: `body of ${id}`, ...fields });
  }

  async texts(runId: string): Promise<string[]> {
    return (await this.store.read({ runId, logFrom: 0 })).log.map((chunk) => chunk.text);
  }

  async inboxIds(runId: string): Promise<string[]> {
    return (await this.store.read({ runId, inboxFrom: 0 })).inbox.map((entry) => entry.id);
  }

  /** Runs `action` a little later, and checks that it changed nothing of the run. */
  async unchanged<Result>(runId: string, action: () => Promise<Result>): Promise<Result> {
    const snapshot = async () => [await this.row(runId), await this.store.read({ runId, logFrom: 0, inboxFrom: 0 })];
    const before = await snapshot();
    await this.pass(1);
    const result = await action();
    assertSame(await snapshot(), before);
    return result;
  }
}
