import { refusal } from "../../core/errors.ts";
import type { ReadResult, SqlClient } from "../../core/store/contract.ts";
import { LOCKED } from "../sql/locked.ts";
import type { Backend } from "../sql/store.ts";
import { queryThrough } from "../sql/transactions.ts";
import type { AnswerTo, Write } from "../sql/writes.ts";
import { type Ask, type ReadRow, sendWrites, toReadResults } from "./calls.ts";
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

  async function write<W extends Write>(call: W, tx: SqlClient): Promise<AnswerTo<W>> {
    // Only the server knows when the application commits, so this notice goes with the write.
    const notice = [schema.channel, payloadOf("", [{ kind: "due", runId: call.request.runId }])];
    const send: Ask = (text, params) =>
      notify ? ask(tx, `${text}, pg_notify($4, $5)::text as notice`, [...params, ...notice]) : ask(tx, text, params);
    // "Locked" here means that a rival created the run or took the key between two of the function's statements.
    while (true) {
      const [answer] = await sendWrites(send, schema.quoted, [call], givenNow(), null);
      if (answer !== LOCKED) return answer as AnswerTo<W>;
    }
  }

  return {
    create: (request, tx) => write({ kind: "create", request }, tx),
    append: (request, tx) => write({ kind: "append", request }, tx),
    async get(runId, tx) {
      const text = `select answer::text from ${schema.quoted}.dacapo_get($1::text::jsonb)`;
      return toRunRowOrNull(JSON.parse(await ask(tx, text, [JSON.stringify([runId])])));
    },
    async read(request, tx) {
      const text = `select json_agg(json_build_array(n, seq, figure, id, body) order by seq)::text as answer
        from ${schema.quoted}.dacapo_read($1::text::jsonb)`;
      const rows: ReadRow[] | null = JSON.parse(await ask(tx, text, [JSON.stringify([request])]));
      return toReadResults(1, rows ?? [])[0] as ReadResult;
    },
  };
}
