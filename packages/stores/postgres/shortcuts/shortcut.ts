import * as PgTypes from "@effect/sql-pg/PgTypes";
import * as Result from "effect/Result";
import type { Answer, Write } from "../../../core/store/writes.ts";
import { BY_INDEX } from "../routines/templates.ts";
import type { Session } from "../session.ts";

const TYPES = { text: PgTypes.text, int4: PgTypes.int4, float8: PgTypes.float8, bool: PgTypes.bool };

type Column<W> = readonly [type: keyof typeof TYPES, valueOf: (write: W) => unknown];

/** The writes that a routine was given, as SQL. */
interface Calls {
  /** A table of these parameters, by default all, and then each write's ordinal. */
  readonly rows: (parameters?: string) => string;
  readonly count: string;
}

/**
 * A routine for one common kind of write, which takes typed values where the general ones parse JSON. It applies the writes
 * that plainly succeed. Any other, whether locked, fenced or repeated, is left untouched for a general one to judge.
 */
export interface Shortcut<W extends Write = Write> {
  readonly name: string;
  /** By the name of its parameter. */
  readonly columns: Readonly<Record<string, Column<W>>>;
  /** Returns the ordinal, the inbox's length and the time of each write that it applied. */
  body(schema: string, calls: Calls): string;
  takes(write: Write): write is W;
  answer(write: W, inboxLength: number, now: number): Answer;
}

/** Two routines. The one for a single write takes no arrays, which halves its cost. */
export function definitionsOf<W extends Write>(shortcut: Shortcut<W>, schema: string): string[] {
  const define = (name: string, suffix: string, calls: Calls) => {
    const parameters = Object.entries(shortcut.columns).map(([parameter, [type]]) => `${parameter} ${type}${suffix}`);
    return `create or replace function ${schema}.${name}(${parameters.join(", ")}, given_now bigint)
      returns table (n integer, inbox_length float8, now float8) language plpgsql ${BY_INDEX} as $$
      #variable_conflict use_column
      ${shortcut.body(schema, calls)} $$`;
  };
  const all = Object.keys(shortcut.columns).join(", ");
  return [
    define(shortcut.name, "[]", { rows: (of = all) => `unnest(${of}) with ordinality`, count: "cardinality(ids)" }),
    define(`${shortcut.name}_one`, "", { rows: (of = all) => `(select ${of}, 1)`, count: "1" }),
  ];
}

/** Answers `undefined` for a write that was not applied. */
type Send<W> = (session: Session, writes: readonly W[], now: number | null) => Promise<(Answer | undefined)[]>;

export function senderOf<W extends Write>(shortcut: Shortcut<W>, schema: string): Send<W> {
  const columns = Object.values(shortcut.columns);
  const callOf = (name: string) =>
    `select * from ${schema}.${name}(${columns.map((_, n) => `$${n + 1}`).join(", ")}, $${columns.length + 1}::bigint)`;
  const [forMany, forOne] = [callOf(shortcut.name), callOf(`${shortcut.name}_one`)];
  return async (session, writes, now) => {
    const isOne = writes.length === 1;
    const params: unknown[] = columns.map(([type, valueOf]) => {
      if (isOne) return TYPES[type]((valueOf(writes[0] as W) ?? null) as never);
      const values = writes.map((write) => valueOf(write) ?? null);
      return Result.getOrThrow(PgTypes.array(values, PgTypes.OID[type]));
    });
    params.push(now);
    const applied = (await session.values(isOne ? forOne : forMany, params)) as [number, number, number][];
    const answers: (Answer | undefined)[] = writes.map(() => undefined);
    for (const [n, inboxLength, at] of applied) answers[n - 1] = shortcut.answer(writes[n - 1] as W, inboxLength, at);
    return answers;
  };
}
