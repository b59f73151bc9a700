import { refusal } from "../../core/errors.ts";
import type { CreateResult, NewRun, ReadResult, SqlClient } from "../../core/store/contract.ts";
import { LOCKED } from "../sql/locked.ts";
import type { Backend } from "../sql/store.ts";
import { queryThrough } from "../sql/transactions.ts";
import type { AnswerTo, Write } from "../../core/store/writes.ts";
import { sizeOf } from "../sql/writes.ts";
import { type Ask, isFresh, type ReadRow, sendWrites, toReadResults } from "./calls.ts";
import { payloadOf } from "./notices.ts";
import { toRunRowOrNull } from "./reader.ts";
import type { Schema } from "./schema.ts";

export interface TxContext {
  readonly schema: Schema;
  readonly where: string;
  readonly notify: boolean;
  readonly migrated: () => Promise<unknown>;
  readonly givenNow: () => number | null;
}

const CREATES_A_TRIP_MAX = 500;
const CHARS_A_TRIP_MAX = 4 * 1024 * 1024;

/** Parameters and answers travel as text, which every driver and query builder leaves alone. */
export function postgresThroughTx({ schema, where, notify, migrated, givenNow }: TxContext): Backend["throughTx"] {
  async function ask(tx: SqlClient, text: string, params: unknown[]): Promise<string> {
    await migrated();
    try {
      return (await queryThrough(tx, text, params))[0]?.answer as string;
    } catch (error) {
      if (!/^(3F000|42883)$/.test(String((error as { code?: unknown } | undefined)?.code))) throw error;
      throw refusal("bad-request", `tx is a connection to another database. The store is this one: ${where}.`, error);
    }
  }

  async function write<W extends Write>(calls: readonly W[], tx: SqlClient): Promise<AnswerTo<W>[]> {
    // Only the server knows when the application commits, so this notice goes with the write.
    const notice = [schema.channel, payloadOf("", [{ kind: "due", runId: calls[0]?.request.runId }])];
    const send: Ask = (text, params) =>
      notify ? ask(tx, `${text}, pg_notify($4, $5)::text as notice`, [...params, ...notice]) : ask(tx, text, params);
    const answers = await sendWrites(send, schema.quoted, calls, givenNow(), null);
    // "Locked" here means that a rival created the run or took the key between two of the function's statements.
    for (const [n, call] of calls.entries()) if (answers[n] === LOCKED) answers[n] = await writeOne(call, tx);
    return answers as AnswerTo<W>[];
  }

  const writeOne = async <W extends Write>(call: W, tx: SqlClient): Promise<AnswerTo<W>> =>
    (await write([call], tx))[0] as AnswerTo<W>;

  async function createMany(runs: readonly NewRun[], tx: SqlClient): Promise<CreateResult[]> {
    const results: CreateResult[] = [];
    while (results.length < runs.length) {
      const calls: Extract<Write, { kind: "create" }>[] = [];
      const taken = new Set<string>();
      let chars = 0;
      for (const request of runs.slice(results.length, results.length + CREATES_A_TRIP_MAX)) {
        // The routine inserts fresh runs first, which must not decide who gets an id or a key.
        const names = [`id ${request.runId}`, ...(request.key === null ? [] : [`key ${request.key}`])];
        const isOutOfOrder = isFresh(request) && names.some((name) => taken.has(name));
        if (chars > CHARS_A_TRIP_MAX || isOutOfOrder) break;
        if (!isFresh(request)) for (const name of names) taken.add(name);
        calls.push({ kind: "create", request });
        chars += sizeOf({ kind: "create", request });
      }
      results.push(...(await write(calls, tx)));
    }
    return results;
  }

  return {
    create: (request, tx) => writeOne({ kind: "create", request }, tx),
    createMany,
    append: (request, tx) => writeOne({ kind: "append", request }, tx),
    async get(runId, tx) {
      const text = `select answer::text from ${schema.quoted}.dacapo_get($1::text::jsonb)`;
      return toRunRowOrNull(JSON.parse(await ask(tx, text, [JSON.stringify([runId])])));
    },
    async getByKey(key, tx) {
      const text = `select (select answer::text from ${schema.quoted}.dacapo_get_by_key($1)) as answer`;
      return toRunRowOrNull(JSON.parse(await ask(tx, text, [key])));
    },
    async read(request, tx) {
      const text = `select json_agg(json_build_array(n, seq, figure, id, body) order by seq)::text as answer
        from ${schema.quoted}.dacapo_read($1::text::jsonb)`;
      const rows: ReadRow[] | null = JSON.parse(await ask(tx, text, [JSON.stringify([request])]));
      return toReadResults(1, rows ?? [])[0] as ReadResult;
    },
  };
}
