import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { listRuns, startRun } from "../../dacapo/index.ts";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { onEveryStore } from "../../stores/fixtures/every-store.ts";
import { PostgresEventStore } from "../../stores/postgres/index.ts";
import { answerTo, expectedOf, nodesOf, type Program } from "../fixtures/generated.ts";
import { asks, dieIn, HOUR, reasonOf, single } from "../fixtures/kit.ts";
import {
  AsyncBranchRunner,
  type NodeSource,
  type WaitForEventRequest,
  Workflow,
  WorkflowRefusedError,
} from "../index.ts";

const everything: Program = [
  { acts: ["memo", "fail once", "push"], visits: 2 },
  { branches: [[{ acts: ["wait in memo", "delete"], visits: 1 }], [{ acts: ["expire"], visits: 1 }]], copies: 2 },
];

onEveryStore("graphs", (prepare) => {
  async function setUp() {
    const clock = { ms: Date.UTC(2030, 0, 1), now: () => clock.ms };
    const open = await prepare({ clock });
    const stores = [open(), open()] as const;
    const flow = (process: number, ...nodes: NodeSource[]) =>
      Workflow.make({ workflowId: "Order é/1" })
        .setPersistence(stores[process % 2 ? 1 : 0])
        .addNodes(nodes);
    return { clock, stores, flow };
  }

  test("two processes take turns through loops, failures, forks, answers and deadlines", async () => {
    const { clock, stores, flow } = await setUp();
    const failed = new Set<string>();
    const probe = { ran() {}, shouldFail: (label: string) => failed.size < failed.add(label).size, now: clock.now };
    let turn = 0;
    const next = () =>
      flow(turn++, ...nodesOf(everything, probe))
        .setState({ log: [], scratch: "seed" })
        .setBranchRunner(new AsyncBranchRunner());
    await expect(next().run()).rejects.toThrow("planned");
    await expect(next().run()).rejects.toThrow("planned");
    let state = await next().run();
    while (state.isInterrupted()) {
      const { eventName, expiresAt } = state.getInterruptRequest() as WaitForEventRequest;
      clock.ms += HOUR;
      state = await next().resume(expiresAt ? undefined : answerTo(eventName));
    }
    expect([state.all(), (await listRuns(stores[0])).runs]).toEqual([expectedOf(everything), []]);
  });

  test("of answers at the same moment exactly one wins, and the others are refused", async () => {
    const { flow } = await setUp();
    for (const answers of [
      [false, 0],
      ["same", "same", "same"],
      ["a", "b", "c", "d"],
    ]) {
      await flow(0, asks).run();
      const results = await Promise.allSettled(answers.map((answer, process) => flow(process, asks).resume(answer)));
      const winners = results.flatMap((result, at) =>
        result.status === "fulfilled" ? [[result.value.get("out"), at]] : [],
      );
      expect(winners).toEqual([[answers[winners[0]?.[1] as number], expect.any(Number)]]);
      for (const result of results)
        if (result.status === "rejected") expect(result.reason).toBeInstanceOf(WorkflowRefusedError);
    }
  });

  test("workflow IDs that differ only by case are apart", async () => {
    const { flow } = await setUp();
    await flow(0, asks).for("id").run();
    await flow(0, asks).for("ID").run();
    expect((await flow(1, asks).for("ID").resume(1)).getStatus()).toBe("completed");
    expect((await flow(1).for("id").inspect())?.status).toBe("suspended");
  });

  test("a dead run is superseded, a suspended one abandoned, and a retained one acknowledged", async () => {
    const { clock, stores, flow } = await setUp();
    await dieIn(stores[0], (die) => flow(0, single(die)));
    expect(await reasonOf(flow(1).abandon())).toBe("executing");
    clock.ms += HOUR;
    await flow(1, asks).setLeaseTimeout("1m").run();
    expect(await flow(0).abandon()).toBe(true);
    const done = await flow(
      1,
      single(() => 1),
    )
      .retainCompletionUntilAcknowledged()
      .run();
    expect((await flow(0, asks).resume()).all()).toEqual({ out: 1 });
    await flow(0).acknowledge(done.getRunId() ?? "");
    expect((await listRuns(stores[1])).runs).toEqual([]);
  });
});

describeWith("postgres", "the application's transaction", () => {
  test("a graph's start commits or rolls back with it", async () => {
    const { url } = await freshDatabase("postgres");
    const [store, tx] = [new PostgresEventStore(url), new pg.Client(url)];
    onTestFinished(async () => void (await Promise.all([store.close(), tx.end()])));
    const flow = Workflow.make({ name: "orders", workflowId: "w" }).setPersistence(store).addNode(asks);
    await tx.connect();
    for (const end of ["rollback", "commit"]) {
      expect(await flow.inspect()).toBeNull();
      await tx.query("begin");
      await startRun({ store, tx, ...(await flow.prepare()) });
      await tx.query(end);
    }
    expect((await flow.resume()).isInterrupted()).toBe(true);
  });
});
