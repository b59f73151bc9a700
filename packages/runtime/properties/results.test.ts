import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { seeded } from "../../dev/seed.ts";
import { SqliteEventStore } from "../../stores/sqlite/index.ts";
import { readOutcome } from "../../testing/outcome.ts";
import { OVERTAKEN } from "../../testing/simulation/faulty-store.ts";
import type { MakeTestStore } from "../../testing/simulation/trial.ts";
import type { World } from "../../testing/simulation/world.ts";
import { attempt, casesOf, expectSound, planFor, times, weathers } from "./fixtures/cases.ts";
import { signatureOf } from "./fixtures/interpreter.ts";
import { CONFLUENT, TRANSACTIONS, UNCAUGHT } from "./fixtures/mixes.ts";
import { act } from "./fixtures/notation.ts";
import type { Node, Program } from "./fixtures/program.ts";
import { isKept } from "./fixtures/reading.ts";

vi.setConfig({ testTimeout: times(300_000) });

const FAILED = Symbol("failed");

/** What a program gives when it is simply read, with no engine. */
function meaning(node: Node, isMended: boolean): unknown {
  const meaningOf = (inner: Node) => meaning(inner, isMended);
  const all = (values: unknown[]) => (values.includes(FAILED) ? FAILED : values);
  switch (node.kind) {
    case "step":
      return node.failures > node.retries && !isMended
        ? FAILED
        : [signatureOf(node), ...Array<string>(node.memos + 1).fill("#")];
    case "sleep":
      return null;
    case "seq":
    case "all":
      return all(node.of.map(meaningOf));
    case "allSettled":
      return node.of.map(meaningOf).map((value) => (value === FAILED ? "no" : value));
    case "loop":
      return all(Array<Node>(node.times).fill(node.body).map(meaningOf));
    case "hops":
      return meaningOf(node.body);
    case "try":
      return meaningOf(meaningOf(node.body) === FAILED ? node.other : node.body);
    case "child":
      return outputOf(node.program, isMended);
    default:
      return FAILED;
  }
}

function outputOf({ body, continuations }: Program, isMended: boolean): unknown {
  const value = meaning(body, isMended);
  return value === FAILED ? FAILED : [continuations > 0 ? value : null, value];
}

const expectOutput =
  (expected: unknown) =>
  async ({ store, runId }: World) => {
    const { status, output } = await readOutcome(store, runId);
    expect(status).toBe(expected === FAILED ? "failed" : "completed");
    if (expected !== FAILED) expect(JSON.stringify(output).replaceAll(/#\d+/g, "#")).toBe(JSON.stringify(expected));
  };

it("gives a program's plain meaning, even if each child is deleted as it ends", async () => {
  const property = fc.property(casesOf(CONFLUENT), weathers, fc.boolean(), async (given, weather, deletesChildren) => {
    const atEnd = expectOutput(outputOf(given.program, false));
    const variation = { atEnd, deletesChildren, replaysEveryPrefix: false };
    await expectSound((plan) => attempt({ ...given, timeout: undefined }, plan, variation), planFor(weather));
  });
  await fc.assert(property, seeded({ numRuns: times(200) }));
});

it("gives a failed program's meaning once it is mended and retried", async () => {
  // A child that was still failing at one retry needs another.
  const actions = Array.from({ length: 4 }, () => act("retry"));
  const property = fc.property(casesOf(UNCAUGHT), weathers, async (given, weather) => {
    const variation = { atEnd: expectOutput(outputOf(given.program, true)), replaysEveryPrefix: false };
    const faults = planFor({ ...weather, rates: { ...weather.rates, delivery: 0 } });
    await expectSound(
      (plan) => attempt({ ...given, actions, timeout: undefined }, plan, variation),
      (point) => (faults(point) === OVERTAKEN ? undefined : faults(point)),
    );
  });
  await fc.assert(property, seeded({ numRuns: times(150) }));
});

it("commits a transaction's writes exactly when it records its result, on SQLite", async () => {
  const makeStore: MakeTestStore = ({ clock }) => new SqliteEventStore(":memory:", { clock });
  let writes = 0;
  const atEnd = async ({ store, ledger }: World) => {
    const recorded = [...ledger.runs.values()]
      .flatMap(({ events }) => events.filter((event) => event.type === "step-completed"))
      .flatMap((event) => (typeof event.data.result === "string" && !isKept(event) ? event.data.result : []));
    let written: string[] = [];
    await store.sql?.transact(async (tx) => {
      await tx.query("create table if not exists effects (serial text)");
      written = (await tx.query<{ serial: string }>("select serial from effects")).rows.map(({ serial }) => serial);
      return { runId: "none", token: "none", position: 0, count: 0, text: "" };
    });
    expect(written.toSorted()).toEqual(recorded.toSorted());
    writes += written.length;
  };
  const property = fc.property(casesOf(TRANSACTIONS), weathers, async (given, weather) => {
    await expectSound((plan) => attempt(given, plan, { makeStore, atEnd }), planFor(weather));
  });
  await fc.assert(property, seeded({ numRuns: times(100) }));
  expect(writes).toBeGreaterThan(20);
});
