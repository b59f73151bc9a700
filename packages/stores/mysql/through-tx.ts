import { refusal } from "../../core/errors.ts";
import type {
  Append,
  AppendOutcome,
  CreateResult,
  NewRun,
  ReadRequest,
  ReadResult,
  RunRow,
  SqlClient,
} from "../../core/store/contract.ts";
import { firstRunRow, type SqlRow, textOf, toRunRow } from "../sql/columns.ts";
import { Slots } from "../sql/slots.ts";
import type { Backend } from "../sql/store.ts";
import { queryThrough } from "../sql/transactions.ts";
import { WorkingSet } from "../sql/working-set.ts";
import { DUPLICATE, errnoOf } from "./errors.ts";
import { literal } from "./literals.ts";
import { checkFits, type Send } from "./session.ts";
import {
  NOW,
  save,
  selectEntry,
  selectHolders,
  selectIds,
  selectRun,
  selectSequences,
  statementsToSave,
  toReadResult,
} from "./statements.ts";

export interface TxContext {
  readonly where: string;
  readonly database: string;
  readonly givenNow: () => number | null;
  /** On the store's own connections, where each statement sees all that is committed. */
  readonly send: Send;
  readonly migrated: () => Promise<unknown>;
}

const NO_SUCH_SAVEPOINT = 1305;
const CREATE_ATTEMPTS_MAX = 20;
/** In UTF-16 units: roughly what one statement inserts, and what a row takes besides its texts. */
const BATCH_SIZE = 128 * 1024;
const ROW_SIZE = 400;

/**
 * Calls in a transaction of any isolation level. Under MySQL's default, REPEATABLE READ, a plain read may be stale,
 * and a locking read of a missing row locks the gap where other runs would go. So a row is first looked for both in
 * the transaction and outside it, and is locked only if it is there.
 */
class Joined {
  readonly #query: (text: string) => Promise<readonly SqlRow[]>;
  readonly #context: TxContext;

  constructor(query: (text: string) => Promise<readonly SqlRow[]>, context: TxContext) {
    this.#query = query;
    this.#context = context;
  }

  async lock(runId: string): Promise<RunRow | null> {
    const seen = await this.#find(`select 1 as found from dacapo_runs where run_id = ${literal(runId)}`);
    return seen.length > 0 ? firstRunRow(await this.#query(`${selectRun(runId)} for update`)) : null;
  }

  async lockHolder(key: string): Promise<RunRow | null> {
    for (const { run_id } of await this.#find(selectHolders([key]))) {
      const row = await this.lock(textOf(run_id));
      if (row?.holdsKey && row.key === key) return row;
    }
    return null;
  }

  /** Few enough for one statement. */
  async create(runs: readonly NewRun[]): Promise<CreateResult[]> {
    const keys = runs.flatMap(({ key }) => key ?? []);
    // An insert finds what no read can: a rival that was not yet committed. After waiting for it, we look again.
    for (let attempt = 1; ; attempt++) {
      const existing = await this.#find(selectIds(runs.map(({ runId }) => runId)));
      const taken = new Set(existing.map((row) => textOf(row.run_id)));
      const needsKeys = runs.some(({ runId, key }) => key !== null && !taken.has(runId));
      for (const row of needsKeys ? await this.#find(selectHolders(keys)) : []) taken.add(textOf(row.run_id));
      const rows = await this.#run([...taken].sort().map((runId) => `${selectRun(runId)} for update`));
      const set = await this.#workingSet();
      for (const row of rows.flat()) set.load(toRunRow(row));
      const answers = runs.map((request) => set.apply({ kind: "create", request }));
      const saving = statementsToSave(set.changes.values(), Number.POSITIVE_INFINITY);
      let isInserted = false;
      try {
        await this.#run(saving.runs);
        isInserted = saving.runs.length > 0;
        await this.#run([...saving.keys, ...saving.rest]);
        return answers;
      } catch (error) {
        if (errnoOf(error) !== DUPLICATE || attempt === CREATE_ATTEMPTS_MAX) throw error;
        // A rollback to a savepoint would also undo what the application has sent meanwhile.
        const inserted = isInserted ? [...set.changes.keys()] : [];
        await this.#run(inserted.map((runId) => `delete from dacapo_runs where run_id = ${literal(runId)}`));
      }
    }
  }

  async createMany(runs: readonly NewRun[]): Promise<CreateResult[]> {
    const results: CreateResult[] = [];
    let [batch, size]: [NewRun[], number] = [[], 0];
    for (const [n, run] of runs.entries()) {
      batch.push(run);
      size += ROW_SIZE + run.note.length + JSON.stringify([run.runId, run.key, run.group, run.tags]).length;
      if (size < BATCH_SIZE && n < runs.length - 1) continue;
      results.push(...(await this.create(batch)));
      [batch, size] = [[], 0];
    }
    return results;
  }

  async append(request: Append): Promise<AppendOutcome> {
    const { runId, id } = request;
    const row = await this.lock(runId);
    const set = await this.#workingSet();
    if (row) set.load(row);
    if (row && (await this.#find(selectEntry(runId, id))).length > 0) set.loadEntryId(runId, id);
    const answer = set.apply({ kind: "append", request });
    await this.#run(save(set.changes.values()));
    return answer;
  }

  async read(request: ReadRequest): Promise<ReadResult> {
    const statements = selectSequences(request);
    const inside = toReadResult(request, await this.#run(statements));
    const outside = toReadResult(request, await this.#context.send(statements));
    const merged = <Item>(items: Item[], position: (item: Item) => number) =>
      [...new Map(items.map((item) => [position(item), item])).values()].sort((a, b) => position(a) - position(b));
    return {
      log: merged([...inside.log, ...outside.log], (chunk) => chunk.start),
      inbox: merged([...inside.inbox, ...outside.inbox], (entry) => entry.index),
    };
  }

  async #find(select: string): Promise<readonly SqlRow[]> {
    const [inside, [outside = []]] = await Promise.all([this.#query(select), this.#context.send([select])]);
    return [...inside, ...outside];
  }

  async #workingSet(): Promise<WorkingSet> {
    return new WorkingSet(this.#context.givenNow() ?? Number((await this.#query(NOW))[0]?.now));
  }

  async #run(statements: readonly string[]): Promise<(readonly SqlRow[])[]> {
    const results = [];
    for (const statement of statements) results.push(await this.#query(statement));
    return results;
  }
}

export function mysqlThroughTx(context: TxContext): Backend["throughTx"] {
  const { where, database } = context;
  // Calls made together on one connection would otherwise decide on rows that the others are about to change.
  const turns = new Map<string, { readonly slots: Slots; callers: number }>();

  async function inTurn<Result>(connection: string, work: () => Promise<Result>): Promise<Result> {
    const turn = turns.get(connection) ?? { slots: new Slots(1), callers: 0 };
    turns.set(connection, turn);
    turn.callers++;
    return turn.slots.use(work).finally(() => --turn.callers === 0 && turns.delete(connection));
  }

  async function join<Result>(tx: SqlClient, work: (joined: Joined) => Promise<Result>): Promise<Result> {
    await context.migrated();
    const [facts] = await queryThrough(
      tx,
      "select connection_id() as id, database() as db, @@max_allowed_packet as bytes",
    );
    if (textOf(facts?.db)?.toLowerCase() !== database.toLowerCase()) {
      throw refusal("bad-request", `tx is a connection to another database. The store is this one: ${where}.`);
    }
    const query = (text: string) => {
      checkFits(text, Number(facts?.bytes), where);
      return queryThrough(tx, text);
    };
    return inTurn(String(facts?.id), async () => {
      // Outside a transaction a savepoint is gone at once, and each statement would commit by itself.
      await query("savepoint dacapo");
      await query("release savepoint dacapo").catch((error: unknown) => {
        if (errnoOf(error) !== NO_SUCH_SAVEPOINT) throw error;
        throw refusal(
          "bad-request",
          "tx is not inside a transaction. Pass one connection, after BEGIN, and not a pool.",
        );
      });
      await query("savepoint dacapo");
      try {
        return await work(new Joined(query, context));
      } catch (error) {
        await query("rollback to savepoint dacapo").catch(() => {});
        throw error;
      }
    });
  }

  return {
    create: (run, tx) => join(tx, async (joined) => (await joined.create([run]))[0] as CreateResult),
    createMany: (runs, tx) => join(tx, (joined) => joined.createMany(runs)),
    append: (append, tx) => join(tx, (joined) => joined.append(append)),
    get: (runId, tx) => join(tx, (joined) => joined.lock(runId)),
    getByKey: (key, tx) => join(tx, (joined) => joined.lockHolder(key)),
    read: (request, tx) => join(tx, (joined) => joined.read(request)),
  };
}
