import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { getHistory } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { answerTo, expectedOf, nodesOf, type Probe, type Program, programs } from "../fixtures/generated.ts";
import { HOUR, mortal, world } from "../fixtures/kit.ts";
import {
  AsyncBranchRunner,
  ExecutionRequest,
  SequentialBranchRunner,
  type WaitForEventRequest,
  Workflow,
} from "../index.ts";

// Each graph is run twice for each of its writes, which takes long on a loaded machine.
vi.setConfig({ testTimeout: 240_000 });

const WRITES = new Set(["claim", "commit", "append"]);

type Death = (write: number, method: string) => "before" | "after" | undefined;

/** Takes a run to its end with a new process for each call. Returns its state, and how many writes it took. */
async function finish(program: Program, isConcurrent: boolean, death: Death) {
  const { store, clock } = world();
  const failed = new Set<string>();
  const finished = new Set<string>();
  const repeats: string[] = [];
  let writes = 0;

  for (let calls = 0; calls < 2000; calls++) {
    const process = mortal(store, (method) => (WRITES.has(method) ? death(writes++, method) : undefined));
    const probe: Probe = {
      ran: (label) => void (finished.has(label) && repeats.push(label)),
      shouldFail: (label) => !failed.has(label) && Boolean(failed.add(label)),
      now: clock.now,
    };
    const flow = Workflow.make({ workflowId: "w", state: { log: [], scratch: "seed" } })
      .setBranchRunner(isConcurrent ? new AsyncBranchRunner() : new SequentialBranchRunner())
      .retainCompletionUntilAcknowledged()
      .setPersistence(process.store)
      .addNodes(nodesOf(program, probe));

    const run = await flow.inspect();
    if (run?.status === "completed") return { state: (await flow.resume()).all(), writes, repeats, finished };
    const request = run?.status === "suspended" ? (run.interrupt as WaitForEventRequest) : undefined;
    const fence = { expectedRunId: run?.runId, expectedExecutionAttempt: run?.executionAttempt };
    const payload = request?.expiresAt === null ? answerTo(request.eventName) : undefined;
    clock.ms += HOUR;
    try {
      const state = await flow.run(
        run ? ExecutionRequest.resume(payload, fence) : ExecutionRequest.start(null, { runId: "r" }),
      );
      // What the call returned from memory is what the history says.
      const stored = await flow.inspect();
      expect([state.getExecutionAttempt(), state.getInterruptRequest()?.toJSON()]).toEqual([
        stored?.executionAttempt,
        stored?.interrupt?.toJSON(),
      ]);
    } catch (error) {
      if (!process.isDead && (error as Error).message !== "planned") throw error;
    }
    process.die();

    for (const event of await getHistory(store, "w:r").catch(() => [])) {
      if (event.type === "memo-recorded") finished.add(event.name);
      if (event.type !== "step-completed") continue;
      const from = (event.data.result as { event?: { data?: { from?: string } } }).event?.data?.from;
      if (from) finished.add(from);
    }
  }
  throw new Error("The run made no headway.");
}

test("a crash before or after any one write changes no final state, and repeats no finished node or memo", async () => {
  const property = fc.asyncProperty(programs(1), fc.boolean(), async (program, isConcurrent) => {
    const undisturbed = await finish(program, isConcurrent, () => undefined);
    expect(undisturbed).toMatchObject({ state: expectedOf(program), repeats: [] });
    fc.pre(undisturbed.writes <= 40);
    for (let write = 0; write < undisturbed.writes; write++) {
      for (const when of ["before", "after"] as const) {
        const { state, repeats, finished } = await finish(program, isConcurrent, (at) =>
          at === write ? when : undefined,
        );
        const expected = { state: undisturbed.state, repeats: [], finished: undisturbed.finished };
        expect({ state, repeats, finished }, `${when} write ${write}`).toEqual(expected);
      }
    }
  });
  await fc.assert(property, seeded({ numRuns: 8, endOnFailure: true }));
});

test("nor does a crash after every commit of a run with nested forks", async () => {
  const property = fc.asyncProperty(programs(2), fc.boolean(), async (program, isConcurrent) => {
    fc.pre(JSON.stringify(expectedOf(program)).length < 1500);
    const { state, repeats } = await finish(program, isConcurrent, (_, method) =>
      method === "commit" ? "after" : undefined,
    );
    expect({ state, repeats }).toEqual({ state: expectedOf(program), repeats: [] });
  });
  await fc.assert(property, seeded({ numRuns: 12, endOnFailure: true }));
});
