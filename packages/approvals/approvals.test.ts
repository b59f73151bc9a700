import * as Schema from "effect/Schema";
import { describe, expect, expectTypeOf, it, test } from "vitest";
import { z } from "zod";
import {
  cancelRun,
  deleteRun,
  deliverEvent,
  type EventStore,
  executeRun,
  getHistory,
  MemoryEventStore,
  type WorkflowContext,
  workflow,
} from "../dacapo/index.ts";
import { onEveryStore } from "../stores/fixtures/every-store.ts";
import { type Approval, decideApproval, listApprovals, requestApproval } from "./index.ts";

const DAY = 86_400_000;
const newClock = () => ({
  ms: Date.UTC(2030, 0, 1),
  now() {
    return this.ms;
  },
});

function runOf<Result>(
  body: (ctx: WorkflowContext) => Promise<Result>,
  clock = newClock(),
  store: EventStore = new MemoryEventStore({ clock }),
) {
  const definition = workflow("payout", body);
  const pass = (runId = "run") => executeRun({ workflow: definition, runId, store, clock });
  const open = async () => (await listApprovals(store)).approvals;
  const asked = async () => (await pass(), (await open())[0] as Approval);
  return { clock, store, pass, open, asked };
}

const payout = (ctx: WorkflowContext) =>
  requestApproval(ctx, "pay", { title: "Pay Ada?", input: { cents: 100 }, timeout: "7d" });
const refusal = (status: number, detail: RegExp) => ({ problem: { status, detail: expect.stringMatching(detail) } });

onEveryStore("approvals", (prepare) => {
  test("of reviewers at the same moment exactly one is accepted, and the others are told who", async () => {
    const clock = newClock();
    const connect = await prepare({ clock });
    const stores = [connect(), connect()];
    const { asked, pass } = runOf(payout, clock, stores[0]);
    const { id } = await asked();
    const names = ["ann", "bob", "cy", "di"];
    const results = await Promise.allSettled(
      names.map((by, at) => decideApproval(stores[at % 2] as EventStore, id, { approved: at < 2, by })),
    );
    const winners = names.filter((_, at) => results[at]?.status === "fulfilled");
    expect(winners).toHaveLength(1);
    for (const result of results) {
      if (result.status === "rejected")
        expect(result.reason).toMatchObject(refusal(409, new RegExp(`by "${winners[0]}"`)));
    }
    expect((await pass()).output).toMatchObject({ by: winners[0], approved: names.indexOf(winners[0] as string) < 2 });
  });
});

describe("requestApproval", () => {
  it("is listed until it is decided, and gives the decision with who made it", async () => {
    const { store, asked, open, pass } = runOf(payout);
    const approval = await asked();
    expect(approval).toMatchObject({
      runId: "run",
      workflow: "payout",
      source: "workflow",
      title: "Pay Ada?",
      input: { cents: 100 },
      until: "2030-01-08T00:00:00.000Z",
      isEditable: false,
    });
    expect(await decideApproval(store, approval.id, { approved: false, by: "ann", reason: "Paid." })).toEqual({
      status: "accepted",
    });
    expect(await open()).toEqual([]);
    expect((await pass()).output).toEqual({
      approved: false,
      input: { cents: 100 },
      by: "ann",
      reason: "Paid.",
      expired: false,
    });
    expect((await getHistory(store, "run")).at(-1)).toMatchObject({ type: "event-received", data: { by: "ann" } });
  });

  it("answers a repeat with duplicate, also once the run has moved to a new generation", async () => {
    const { store, asked, pass } = runOf(async (ctx) => (await payout(ctx), ctx.continueAsNew()));
    const { id } = await asked();
    const decision = { approved: true, by: "ann", input: { cents: 100 } };
    await decideApproval(store, id, decision);
    expect(await decideApproval(store, id, decision)).toEqual({ status: "duplicate" });
    await pass();
    expect(await decideApproval(store, id, decision)).toEqual({ status: "duplicate" });
    for (const other of [{ approved: false }, { by: "bob" }, { input: { cents: 1 } }]) {
      await expect(decideApproval(store, id, { ...decision, ...other })).rejects.toMatchObject(
        refusal(409, /by "ann"/),
      );
    }
    expect((await asked()).id).not.toBe(id);
  });

  it("takes a decision up to the deadline however late the worker is, and none from then on", async () => {
    const [early, late] = [runOf(payout), runOf(payout)];
    const [first, second] = [await early.asked(), await late.asked()];
    early.clock.ms += 7 * DAY - 1;
    await decideApproval(early.store, first.id, { approved: true, by: "ann" });
    early.clock.ms += DAY;
    expect((await early.pass()).output).toMatchObject({ approved: true, expired: false });

    late.clock.ms += 7 * DAY;
    expect(await late.open()).toEqual([]);
    const decide = () => decideApproval(late.store, second.id, { approved: true, by: "ann" });
    await expect(decide()).rejects.toMatchObject(refusal(409, /expired at 2030-01-08/));
    expect((await late.pass()).output).toMatchObject({ approved: false, by: null, expired: true });
    await expect(decide()).rejects.toMatchObject(refusal(409, /expired/));
  });

  it("is no longer asked after a cancel, and a later run of the same id has another question", async () => {
    const { store, asked, open, pass } = runOf(payout);
    const { id } = await asked();
    const decide = () => decideApproval(store, id, { approved: true, by: "ann" });
    await cancelRun(store, "run");
    expect(await open()).toEqual([]);
    await expect(decide()).rejects.toMatchObject(refusal(409, /no longer asked/));
    await pass();
    await deleteRun(store, "run");
    await expect(decide()).rejects.toMatchObject(refusal(409, /no longer asked/));
    await asked();
    await expect(decide()).rejects.toMatchObject(refusal(409, /no longer asked/));
  });

  it("cannot be answered by a plain delivery, early or late", async () => {
    const { store, asked, pass } = runOf(async (ctx) => (await ctx.waitForEvent("go"), payout(ctx)));
    const forge = () => deliverEvent(store, "run", "approval:pay", { approved: true, by: "anyone" });
    await pass();
    await forge();
    await deliverEvent(store, "run", "go");
    const { id } = await asked();
    await forge();
    expect((await asked()).id).toBe(id);
    await forge();
    await decideApproval(store, id, { approved: false, by: "ann" });
    expect((await pass()).output).toMatchObject({ approved: false });
  });

  it("gives the input that was shown, whatever a deploy passes", async () => {
    let cents = 100;
    const { store, asked, pass } = runOf((ctx) => requestApproval(ctx, "pay", { title: "Pay?", input: { cents } }));
    const { id } = await asked();
    cents = 9900;
    await decideApproval(store, id, { approved: true, by: "ann" });
    expect((await pass()).output?.input).toEqual({ cents: 100 });
  });

  it("keeps questions of one name apart", async () => {
    const { store, pass, open } = runOf((ctx) =>
      Promise.all(
        [1, 2, 3].map(async (input) => (await requestApproval(ctx, "pay", { title: "Pay?", input })).approved),
      ),
    );
    await pass();
    await Promise.all(
      (await open()).map(({ id, input }) => decideApproval(store, id, { approved: input === 2, by: "ann" })),
    );
    expect((await pass()).output).toEqual([false, true, false]);
  });
});

describe("an edit", () => {
  it("is refused where there is no schema", async () => {
    const { store, asked } = runOf(payout);
    const edit = decideApproval(store, (await asked()).id, { approved: true, by: "ann", input: { cents: 1 } });
    await expect(edit).rejects.toMatchObject(refusal(422, /takes no edit/));
  });

  it("goes through the schema once, and is asked again under a new id where only the worker can refuse it", async () => {
    const schema = z
      .object({
        euros: z
          .number()
          .positive()
          .refine((n) => n !== 13, "unlucky"),
      })
      .transform(({ euros }) => euros * 100);
    const { store, asked, pass, clock } = runOf(async (ctx) => {
      const decision = await requestApproval(ctx, "pay", {
        title: "Pay?",
        input: { euros: 50 },
        schema,
        timeout: "7d",
      });
      expectTypeOf(decision.input).toEqualTypeOf<number>();
      return decision.input;
    });
    const first = await asked();
    const edit = (id: string, euros: unknown) =>
      decideApproval(store, id, { approved: true, by: "ann", input: { euros } });
    for (const euros of [-1, "25"]) await expect(edit(first.id, euros)).rejects.toMatchObject(refusal(422, /euros/));
    await edit(first.id, 13);
    clock.ms += DAY;
    const second = await asked();
    expect(second).toMatchObject({
      input: { euros: 50 },
      until: first.until,
      refused: expect.stringMatching(/unlucky/),
    });
    await expect(edit(first.id, 25)).rejects.toMatchObject(refusal(409, /already decided/));
    await edit(second.id, 25);
    expect((await pass()).output).toBe(2500);
  });

  it.each([
    ["Zod", z.object({ on: z.date(), cents: z.number() })],
    ["Effect", Schema.Struct({ on: Schema.Date, cents: Schema.Finite })],
  ])("keeps the types of a schema of %s", async (_, schema) => {
    const { store, asked, pass } = runOf(async (ctx) => {
      const { input } = await requestApproval(ctx, "pay", {
        title: "Pay?",
        input: { on: new Date(0), cents: 1 },
        schema,
      });
      return [input.on.getTime(), input.cents];
    });
    const { id, input } = await asked();
    await decideApproval(store, id, { approved: true, by: "ann", input: { ...(input as object), cents: 2 } });
    expect((await pass()).output).toEqual([0, 2]);
  });
});

it("pages through questions, each once, while others are decided", async () => {
  const { store, pass, clock } = runOf((ctx) =>
    Promise.all(Array.from({ length: 12 }, (_, input) => requestApproval(ctx, "pay", { title: "Pay?", input }))),
  );
  for (const runId of ["a", "b"]) {
    await pass(runId);
    clock.ms++;
  }
  const seen: string[] = [];
  let after: string | null = null;
  do {
    const page: Awaited<ReturnType<typeof listApprovals>> = await listApprovals(store, { limit: 5, after });
    seen.push(...page.approvals.map(({ runId, input }) => `${runId}${input as number}`));
    await decideApproval(store, page.approvals[0]?.id as string, { approved: true, by: "ann" });
    after = page.next;
  } while (after);
  expect(seen).toEqual(["b", "a"].flatMap((runId) => Array.from({ length: 12 }, (_, n) => `${runId}${n}`)));
  expect((await listApprovals(store, { runId: "a" })).approvals).toHaveLength(10);
  expect((await listApprovals(store, { runId: "a", workflow: "other" })).approvals).toEqual([]);
});

it("filters by the tags of the run", async () => {
  const store = new MemoryEventStore();
  const tagged = workflow("tagged", (ctx, _team: string) => payout(ctx), { tags: (team) => ({ team }) });
  for (const team of ["emea", "apac"]) await executeRun({ workflow: tagged, runId: team, input: team, store });
  expect((await listApprovals(store, { tags: { team: "emea" } })).approvals).toMatchObject([{ runId: "emea" }]);
});

it("in a race, is sure to win once it is accepted, and is refused once the other arm's time has come", async () => {
  const raced = () => runOf(async (ctx) => (await ctx.race({ decided: payout, tired: ctx.sleep("1d") })).key);
  const [early, late] = [raced(), raced()];
  const [first, second] = [await early.asked(), await late.asked()];
  expect(first.until).toBe("2030-01-02T00:00:00.000Z");
  await decideApproval(early.store, first.id, { approved: true, by: "ann" });
  early.clock.ms = late.clock.ms += DAY;
  await expect(decideApproval(late.store, second.id, { approved: true, by: "ann" })).rejects.toThrow(/expired/);
  expect([(await early.pass()).output, (await late.pass()).output]).toEqual(["decided", "tired"]);
});

it.each<[unknown, object, number, RegExp]>([
  ["apr_1", {}, 404, /no approval "apr_1"/],
  [undefined, { approved: "yes" }, 400, /true or false/],
  [undefined, { by: undefined }, 400, /who decides/],
  [undefined, { by: " " }, 400, /blank/],
  [undefined, { edit: {} }, 400, /no option "edit"/],
])("refuses a bad decision, and the question stays open (%#)", async (id, bad, status, why) => {
  const { store, asked, open } = runOf(payout);
  const approval = await asked();
  const decision = decideApproval(store, (id ?? approval.id) as string, { approved: true, by: "ann", ...bad });
  await expect(decision).rejects.toMatchObject(refusal(status, why));
  expect(await open()).toEqual([approval]);
});
