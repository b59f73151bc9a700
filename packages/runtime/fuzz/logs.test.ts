import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decoder } from "../../core/log/decode.ts";
import { type CursorEvent, EXTERNAL_SEQ_BASE, type WorkflowEvent } from "../../core/log/events.ts";
import { cancelRun, executeRun, getHistory, getRun, WorkflowError } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { goldenNames, loadProgram, readGolden } from "../../dev/spec/golden.ts";
import {
  anyJson,
  anyPlace,
  anySplice,
  cases,
  lookalike,
  membersOf,
  pick,
  spliced,
  timeout,
} from "./fixtures/damage.ts";
import { type Log, prefixOf, type Stored, storeWith, toStored } from "./fixtures/stored-run.ts";

const anyName = fc.constantFrom(...goldenNames());
const strangers = goldenNames().flatMap((name) => readGolden(name).events);
const REFUSALS = /^urn:dacapo:error:(corrupt-log|unsupported|workflow-nondeterminism)$/;

function expectRefusal(error: unknown): void {
  if (!(error instanceof WorkflowError && REFUSALS.test(error.problem.type))) throw error;
}

/** A pass over a damaged run ends, with a typed refusal or a sound outcome; and a refused run can still be ended. */
async function passOver(name: string, stored: Stored): Promise<"refused" | "resumed"> {
  const runId = "run-1";
  const { store, clock, budget } = await storeWith(runId, name, stored);
  const workflow = (await loadProgram(name)).default(clock);
  const pass = () => executeRun({ workflow, runId, store, create: false });
  const read = () => store.read({ runId, logFrom: 0, inboxFrom: 0 });

  const first = await pass().catch((error: unknown) => {
    expect(budget.isSpent(), "the pass would not end").toBe(false);
    expectRefusal(error);
  });
  if (first === undefined) {
    expect(await read(), "a refusal changes nothing").toEqual(stored);
    expect((await getRun(store, runId))?.owner).toBeNull();
    await cancelRun(store, runId, undefined, { force: true });
    const ended = await getRun(store, runId);
    if (ended) expect(ended.status).toBe("cancelled");
    else expect(stored.log.map(({ text }) => text).join(), "it may be deleted at once").toMatch(/"retentionMs": *-?0/);
    return "refused";
  }
  expect(first.status).not.toBe("running");
  if (first.wakeAt !== undefined) expect(Date.parse(first.wakeAt)).toBeGreaterThan(clock.ms);
  const after = await read();
  expect(after.log.slice(0, stored.log.length)).toEqual(stored.log);
  expect(await pass(), "what the pass wrote replays").toEqual(first);
  expect(await read()).toEqual(after);
  await getHistory(store, runId, { generations: "all" }).catch(expectRefusal);
  return "resumed";
}

const HOWS = ["remove", "swap", "repeat", "insert", "nudge", "nudge", "nudge", "replace", "drop", "add"] as const;

interface Edit {
  readonly how: (typeof HOWS)[number];
  readonly where: keyof Log;
  /** Counted from the end, where the open operations are. */
  readonly back: number;
  readonly other: number;
  readonly choice: number;
  readonly value: unknown;
}

const anyEdit: fc.Arbitrary<Edit> = fc.noBias(
  fc.record({
    how: fc.constantFrom(...HOWS),
    where: fc.constantFrom("cursor", "cursor", "cursor", "inbox"),
    back: fc.oneof(fc.nat(1), anyPlace),
    other: anyPlace,
    choice: anyPlace,
    value: anyJson,
  }),
);

const time = "2030-01-05T00:00:00.000Z";
const OPTIONAL_MEMBERS = Object.entries({
  ...{ late: true, kept: 1, retryAt: time, inbox: EXTERNAL_SEQ_BASE, until: time, deadline: time, from: 1 },
  ...{ wait: "vote#0", revive: [[[], "Map"]], codec: "gzip", force: true, compensations: [{ step: "charge", n: 0 }] },
});

function apply(log: Log, { how, where, back, other, choice, value }: Edit): void {
  const events: WorkflowEvent[] = log[where].length > 0 ? log[where] : log.cursor;
  const [index, otherIndex] = [events.length - 1 - (back % events.length), other % events.length];
  const event = events[index] as WorkflowEvent;
  const members = membersOf(how === "nudge" ? event.data : event);
  const [holder, key] = members.length > 0 ? pick(members, other) : [{} as Record<string, unknown>, ""];

  if (how === "remove") events.splice(index, events === log.cursor && events.length === 1 ? 0 : 1);
  else if (how === "swap") events[index] = events.splice(otherIndex, 1, event)[0] as WorkflowEvent;
  else if (how === "repeat") events.splice(otherIndex, 0, structuredClone(event));
  else if (how === "insert") events.splice(index + 1, 0, structuredClone(pick(strangers, other)));
  else if (how === "nudge") holder[key] = lookalike(holder[key], choice);
  else if (how === "replace") holder[key] = structuredClone(value);
  else if (how === "drop") delete holder[key];
  else Object.assign(event.data ?? {}, structuredClone(Object.fromEntries([pick(OPTIONAL_MEMBERS, other)])));
}

describe("damaged logs", { timeout }, () => {
  it("decodes damaged text as exactly what it says, or refuses it", async () => {
    const property = fc.property(anyName, anyPlace, anySplice, (name, cut, splice) => {
      const { cursor } = prefixOf(name, cut);
      const text = spliced(JSON.stringify(cursor), splice);
      let decoded: unknown;
      try {
        decoded = decoder.log("run-1", [{ start: 0, count: cursor.length, text }], 0, cursor.length);
      } catch (error) {
        return expectRefusal(error);
      }
      expect(decoded).toEqual(JSON.parse(text));
      expect(decoded).toMatchObject(cursor.map(({ seq }) => ({ v: 2, seq })));
    });
    await fc.assert(property, seeded({ numRuns: cases(500) }));
  });

  it("refuses or resumes a run whose stored text is damaged", async () => {
    const property = fc.asyncProperty(anyName, anyPlace, anyPlace, anySplice, async (name, cut, at, splice) => {
      const stored = toStored(prefixOf(name, cut));
      const record = pick([...stored.log, ...stored.inbox], at);
      const damaged =
        "text" in record ? { text: spliced(record.text, splice) } : { body: spliced(record.body, splice) };
      Object.assign(record, damaged);
      await passOver(name, stored);
    });
    await fc.assert(property, seeded({ numRuns: cases(100) }));
  });

  it("refuses or resumes a dense log whose events were removed, swapped, repeated, inserted or altered", async () => {
    const seen = new Set<string>();
    const edits = fc.array(anyEdit, { minLength: 1, maxLength: 2 });
    const property = fc.asyncProperty(anyName, anyPlace, edits, async (name, cut, chosen) => {
      const log = prefixOf(name, cut);
      for (const each of chosen) apply(log, each);
      log.cursor.forEach((event, seq) => Object.assign(event, { seq }));
      log.inbox.forEach((event, index) => Object.assign(event, { seq: EXTERNAL_SEQ_BASE + index }));
      try {
        seen.add(await passOver(name, toStored(log)));
      } catch (cause) {
        throw new Error([...log.cursor, ...log.inbox].map((event) => JSON.stringify(event)).join("\n"), { cause });
      }
    });
    await fc.assert(property, seeded({ numRuns: cases(600) }));
    expect([...seen].sort()).toEqual(["refused", "resumed"]);
  });

  it.each<[string, string, number, (last: WorkflowEvent) => object]>([
    ["a late result that the code waits for", "children", 5, ({ data }) => ({ data: { ...data, late: true } })],
    ["a deadline in month 19", "waits", 2, ({ data }) => ({ data: { ...data, until: "2030-19-01T00:00:00.000Z" } })],
    [
      "an end that its row does not know of",
      "steps",
      2,
      () => ({ type: "run-cancelled", data: { reason: null, unconsumed: [] } }),
    ],
    [
      "a generation that begins past the inbox",
      "continue-as-new",
      7,
      ({ data }) => ({ data: { ...data, inbox: { from: 9, carried: [] } } }),
    ],
  ])("refuses %s", async (_, name, length, change) => {
    const { cursor, inbox } = prefixOf(name, 99);
    const last = cursor[length - 1] as WorkflowEvent;
    Object.assign(last, change(last));
    expect(await passOver(name, toStored({ cursor: cursor.slice(0, length), inbox }))).toBe("refused");
  });

  it("refuses a log that goes on after an end, though a later end was retried", async () => {
    const { cursor, inbox } = prefixOf("retry", 99);
    const damaged = cursor.slice(0, 11).toSpliced(1, 0, cursor[9] as CursorEvent);
    const stored = toStored({ cursor: damaged.map((event, seq) => ({ ...event, seq })), inbox });
    expect(await passOver("retry", stored)).toBe("refused");
  });
});
