import * as fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import type { NewRun, Tags } from "../../../core/store/contract.ts";
import type { Write } from "../../../core/store/writes.ts";
import { seeded } from "../../../dev/seed.ts";
import { describeWith, freshDatabase } from "../../../dev/servers/index.ts";
import { closedLater, LEASE, second } from "../../sql/fixtures/harness.ts";
import { sendWrites } from "../calls.ts";
import { PostgresEventStore } from "../index.ts";
import { Session } from "../session.ts";
import { extend } from "./extend.ts";
import { finish } from "./finish.ts";
import { insert } from "./insert.ts";
import { type Shortcut, senderOf } from "./shortcut.ts";

const maybe = <Value>(...values: Value[]) => fc.constantFrom<Value | undefined>(undefined, ...values);
const mostly = <Value>(usual: Value, other: Value) => fc.constantFrom(usual, usual, usual, usual, other);
const text = fc.constantFrom("", "NULL", '{"a":"\\ ü😀"}');

const life = fc.record({
  run: fc.record({
    note: text,
    group: maybe("g"),
    priority: maybe(0, -3),
    endsAt: maybe(9e12),
    tags: maybe<Tags>({}, { a: "b" }),
  }),
  key: fc.constantFrom(null, "own", "shared"),
  isClaimed: mostly(true, false),
  waitNames: fc.subarray(["paid", "sent"]),
  hasDelivery: fc.boolean(),
  fence: fc.record({ token: mostly(LEASE.token, "other"), position: mostly(2, 1), missed: mostly(0, 1) }),
  patch: fc.record({
    status: maybe("completed" as const, "failed" as const),
    holdsKey: maybe(false),
    inboxTaken: maybe(1),
    note: maybe("", "n"),
  }),
  freedBytes: maybe(3, 10),
  dueAt: fc.constantFrom(null, 8e12),
});

type Life = typeof life extends fc.Arbitrary<infer Value> ? Value : never;

/** A run's writes, one for each stage. */
function writesOf(prefix: string, n: number, { run, key, fence, ...rest }: Life): Write[] {
  const runId = `${prefix}-${n}`;
  const log = [{ start: 0, count: 1, text: run.note }];
  const create: NewRun = {
    ...run,
    runId,
    workflow: "w",
    nonce: "n",
    log,
    key: key && (key === "own" ? runId : prefix),
  };
  const closed = { finishedAt: 7, inboxOpen: false, strikes: 0, waits: "", waitNames: [] };
  return [
    rest.isClaimed
      ? { kind: "claim", request: { ...LEASE, runId, create, ifDue: true } }
      : { kind: "create", request: create },
    {
      kind: "commit",
      request: { ...second(runId), count: 0, patch: { waitNames: rest.waitNames, waits: "w", strikes: 1 } },
    },
    {
      kind: "append",
      request: { runId, id: "e", body: "", weight: { bytes: 10, untakenBytesMax: rest.hasDelivery ? 10 : 0 } },
    },
    { kind: "commit", request: second(runId) },
    {
      kind: "commit",
      request: {
        ...second(runId),
        token: fence.token,
        position: fence.position,
        ifInboxLength: Number(rest.hasDelivery) - fence.missed,
        patch: { ...rest.patch, ...closed },
        release: { dueAt: rest.dueAt },
        freedBytes: rest.freedBytes,
      },
    },
  ];
}

const STAGES = [insert, undefined, undefined, extend, finish] as (Shortcut | undefined)[];

const contentsOf = (schema: string) =>
  `select ${["runs", "log", "waits", "tags"]
    .map(
      (table) => `array(select t::text from ${schema}.dacapo_${table} t where run_id like $1 order by 1) as ${table}`,
    )
    .join()}, array(select status || sum(runs) from ${schema}.dacapo_counts group by status having sum(runs) <> 0 order by 1) as counts`;

describeWith("postgres", "Postgres's shortcuts", () => {
  it("apply exactly the writes that the general routines would, with the same answers and rows", async () => {
    const { url } = await freshDatabase("postgres");
    for (const schema of ["general", "short"]) await closedLater(new PostgresEventStore({ url, schema })).get("r");
    const session = await Session.open({ url, ssl: undefined, timeoutMs: 50_000, where: "" });
    onTestFinished(() => session.close());
    const ask = async (sql: string, params: unknown[]) => (await session.values(sql, params))[0]?.[0];
    const isApplied = (answer: object) =>
      Reflect.get(answer, "created") === true ||
      (Reflect.get(answer, "outcome") === "committed" && !("repeated" in answer));
    let cases = 0;

    await fc.assert(
      fc.asyncProperty(fc.array(life, { minLength: 1, maxLength: 6 }), async (lives) => {
        const prefix = `case${cases++}`;
        for (const [stage, shortcut] of STAGES.entries()) {
          const writes = lives.map((each, n) => writesOf(prefix, n, each)[stage] as Write);
          const now = 1000 + stage;
          const expected = await sendWrites(ask, "general", writes, now, 0);
          if (shortcut) {
            expect(writes.every(shortcut.takes)).toBe(true);
            const answers = await senderOf(shortcut, "short")(session, writes, now);
            expect(answers).toEqual(expected.map((answer) => (isApplied(answer as object) ? answer : undefined)));
          } else await sendWrites(ask, "short", writes, now, 0);
          const contents = async (schema: string) => (await session.query(contentsOf(schema), [`${prefix}-%`])).rows;
          expect(await contents("short")).toEqual(await contents("general"));
        }
      }),
      seeded({ numRuns: 60 }),
    );
  });

  it.each([{ logStart: 1 }, { inboxStart: 1 }, { endsAt: null }, { tags: {} }, { waitNames: ["a"] }, { strikes: 1 }])(
    "leave a final commit that also sets %o to the general routine",
    (more) => {
      const patch = { finishedAt: 7, inboxOpen: false, strikes: 0, waits: "", waitNames: [] };
      const request = { ...second("r"), ifInboxLength: 0, release: { dueAt: null } };
      expect(finish.takes({ kind: "commit", request: { ...request, patch } })).toBe(true);
      expect(finish.takes({ kind: "commit", request: { ...request, patch: { ...patch, ...more } } })).toBe(false);
    },
  );
});
