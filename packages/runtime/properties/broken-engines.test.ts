import * as fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import type { CursorEvent } from "../../core/log/events.ts";
import { beginsTurn, idOfEvent, isStart, type Settlement } from "../../core/machine/operation.ts";
import type * as Script from "../../core/machine/script.ts";
import type { Commit, CommitResult, RunRow } from "../../core/store/contract.ts";
import { MemoryEventStore } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { eventsOf } from "../../testing/simulation/ledger.ts";
import { attempt, cases, planFor, type Variation, weathers } from "./fixtures/cases.ts";

// A property that cannot fail proves nothing. These run the cases and rules of soundness.test.ts on damaged engines.

vi.setConfig({ testTimeout: 300_000 });

const damage = vi.hoisted(() => ({ replaysInCallOrder: false }));

vi.mock("../../core/machine/script.ts", async (importOriginal) => {
  const script = await importOriginal<typeof Script>();
  const toScript: typeof script.toScript = (log) => script.toScript(damage.replaysInCallOrder ? inCallOrder(log) : log);
  return { ...script, toScript };
});

afterEach(() => void (damage.replaysInCallOrder = false));

/** Settles next, each time, the recorded operation that was called first. */
function inCallOrder(log: readonly CursorEvent[]): CursorEvent[] {
  const turns: CursorEvent[][] = [];
  for (const event of log) {
    if (turns.length === 0 || beginsTurn(event)) turns.push([]);
    turns.at(-1)?.push(event);
  }
  const ordered = turns.shift() ?? [];
  const calledAt = ([cause]: CursorEvent[]) => {
    const at = ordered.findIndex((event) => isStart(event) && idOfEvent(event) === idOfEvent(cause as Settlement));
    return at < 0 ? Number.MAX_SAFE_INTEGER : at;
  };
  while (turns.length > 0) {
    const next = turns.reduce((first, turn) => (calledAt(turn) < calledAt(first) ? turn : first));
    ordered.push(...turns.splice(turns.indexOf(next), 1).flat());
  }
  return ordered;
}

/** Appends whatever it is sent, whoever sends it. */
class Unfenced extends MemoryEventStore {
  override async commit(commit: Commit): Promise<CommitResult> {
    const result = await super.commit(commit);
    if (result.outcome !== "fenced" || commit.count === 0) return result;
    const { runId, workflow, token, logLength } = (await this.get(commit.runId)) as RunRow;
    // A commit that is sent again because its answer was lost is another matter.
    const { log } = await this.read({ runId, logFrom: commit.position });
    if (log[0]?.text === commit.text) return result;
    if (token === null) await this.claim({ runId, workflow, token: commit.token, owner: "", leaseMs: 1 });
    const text = JSON.stringify(eventsOf(commit).map((event, index) => ({ ...event, seq: logLength + index })));
    return super.commit({ ...commit, token: token ?? commit.token, position: logLength, text });
  }
}

class ParksUnconditionally extends MemoryEventStore {
  override commit(commit: Commit): Promise<CommitResult> {
    const isPark = commit.release !== undefined && commit.patch?.finishedAt === undefined;
    return super.commit(isPark ? { ...commit, ifInboxLength: undefined } : commit);
  }
}

async function expectFound(complaint: RegExp, variation: Variation = {}): Promise<void> {
  const property = fc.property(cases, weathers, async (given, weather) => {
    const { failure } = await attempt(given, planFor(weather), variation);
    if (failure && complaint.test(failure.message)) throw new Error(failure.message);
  });
  await expect(fc.assert(property, seeded({ numRuns: 5000, endOnFailure: true }))).rejects.toMatchObject({
    cause: { message: expect.stringMatching(complaint) },
  });
}

it("finds a store with no fence", async () => {
  await expectFound(/started twice|is not open|follows the run's end/, {
    makeStore: (options) => new Unfenced(options),
  });
});

it("finds a park that does not look at the inbox", async () => {
  await expectFound(/^stranded/, { makeStore: (options) => new ParksUnconditionally(options) });
});

it("finds a replay in call order", async () => {
  damage.replaysInCallOrder = true;
  await expectFound(/went another way|the log recorded/);
});
