import * as PgTypes from "@effect/sql-pg/PgTypes";
import * as Result from "effect/Result";
import type { Answer, Write } from "../../../core/store/writes.ts";
import { BY_INDEX } from "../routines/templates.ts";
import type { Session } from "../session.ts";

type Column<W> = readonly [type: "text" | "int4" | "float8" | "bool", valueOf: (write: W) => unknown];

/**
 * A routine for one common kind of write, which takes arrays where the general ones parse JSON. It applies the writes
 * that plainly succeed. Any other, whether locked, fenced or repeated, is left untouched for a general one to judge.
 */
export interface Shortcut<W extends Write = Write> {
  readonly name: string;
  /** By the name of its parameter. */
  readonly columns: Readonly<Record<string, Column<W>>>;
  /** Returns the ordinal, the inbox's length and the time of each write that it applied. */
  body(schema: string, calls: string): string;
  takes(write: Write): write is W;
  answer(write: W, inboxLength: number, now: number): Answer;
}

export function definitionOf<W extends Write>({ name, columns, body }: Shortcut<W>, schema: string): string {
  const parameters = Object.entries(columns).map(([parameter, [type]]) => `${parameter} ${type}[]`);
  return `create or replace function ${schema}.${name}(${parameters.join(", ")}, given_now bigint)
    returns table (n integer, inbox_length float8, now float8) language plpgsql ${BY_INDEX} as $$
    #variable_conflict use_column
    ${body(schema, `unnest(${Object.keys(columns).join(", ")}) with ordinality`)} $$`;
}

/** Answers `undefined` for a write that was not applied. */
export type SendShortcut<W> = (
  session: Session,
  writes: readonly W[],
  now: number | null,
) => Promise<(Answer | undefined)[]>;

export function senderOf<W extends Write>(shortcut: Shortcut<W>, schema: string): SendShortcut<W> {
  const columns = Object.values(shortcut.columns);
  const arrays = columns.map((_, n) => `$${n + 1}`);
  const text = `select * from ${schema}.${shortcut.name}(${arrays.join(", ")}, $${columns.length + 1}::bigint)`;
  return async (session, writes, now) => {
    const params = columns.map(([type, valueOf]) =>
      Result.getOrThrow(
        PgTypes.array(
          writes.map((write) => valueOf(write) ?? null),
          PgTypes.OID[type],
        ),
      ),
    );
    const applied = (await session.values(text, [...params, now])) as [number, number, number][];
    const answers: (Answer | undefined)[] = writes.map(() => undefined);
    for (const [n, inboxLength, at] of applied) answers[n - 1] = shortcut.answer(writes[n - 1] as W, inboxLength, at);
    return answers;
  };
}
