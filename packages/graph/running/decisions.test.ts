import { expect, test } from "vitest";
import { decideApproval, listApprovals } from "../../approvals/index.ts";
import { HOUR, single, world } from "../fixtures/kit.ts";
import { Action, ApprovalRequest } from "../index.ts";

async function asking(ids: string[]) {
  const { store, clock, flow } = world();
  const until = clock.ms + HOUR;
  const actions = ids.map((id) => new Action({ id, name: `Send ${id}`, inputs: { to: id } }));
  const node = single(({ interrupt }) => interrupt(new ApprovalRequest("May I?", actions, until)));
  await flow(node).run();
  const { approvals } = await listApprovals(store);
  const decide = (at: number, decision: object) =>
    decideApproval(store, approvals[at]?.id as string, { approved: true, by: "ann", ...decision });
  return { store, clock, approvals, decide, flow: flow(node) };
}

test("a node gets one answer, once each of its actions is decided", async () => {
  const { approvals, decide, flow } = await asking(["post", "mail", "fax"]);
  expect(approvals.map(({ title }) => title)).toEqual(["Send post", "Send mail", "Send fax"]);
  await decide(2, { approved: false, reason: "No fax." });
  const waiting = await flow.resume();
  expect([waiting.isInterrupted(), waiting.getExecutionAttempt()]).toEqual([true, 1]);
  expect(await flow.inspect()).toMatchObject({ status: "suspended", executionAttempt: 1 });
  await Promise.all([decide(0, {}), decide(1, { input: { to: "all" } })]);
  expect((await flow.resume()).get("out")).toEqual({
    post: "approve",
    mail: ["edit", { to: "all" }],
    fax: ["reject", "No fax."],
  });
});

test.each([true, false])("a decision stands against a later resume (read by a pass: %s)", async (isRead) => {
  const { decide, flow } = await asking(["post", "mail"]);
  await decide(0, { approved: false });
  if (isRead) await flow.resume();
  expect((await flow.resume({ post: "approve", mail: "approve" })).get("out")).toEqual({
    post: "reject",
    mail: "approve",
  });
});

test("at the deadline the node gets what was decided", async () => {
  const { decide, flow, clock } = await asking(["post", "mail"]);
  await decide(1, {});
  clock.ms += HOUR;
  expect((await flow.resume()).get("out")).toEqual({ mail: "approve" });
});

test("a request with no actions is one approval", async () => {
  const { approvals, decide, flow } = await asking([]);
  expect(approvals).toMatchObject([{ title: "May I?", source: "graph", asker: "only", isEditable: false }]);
  await decide(0, { approved: false, reason: "No." });
  expect((await flow.resume()).get("out")).toEqual({ approved: false, reason: "No." });
});

test.each<[object, RegExp]>([
  [{}, /Pass \{ \[action.id\]/],
  [{ psot: "approve" }, /"psot" is not asked about. Use "post"/],
  [{ post: true }, /answer for "post" is true/],
])("submitApprovalDecisions refuses %j before anything is stored", async (decisions, why) => {
  const { flow } = await asking(["post"]);
  await expect(flow.submitApprovalDecisions(decisions as never).run()).rejects.toThrow(why);
  await expect(flow.submitToolResults({ post: { result: 1 } }).run()).rejects.toThrow(/does not wait for tools/);
  expect((await flow.submitApprovalDecisions({ post: "approve" }).run()).get("out")).toEqual({ post: "approve" });
});

test("a repeat and a rival are told the truth after the completed run has been deleted", async () => {
  const { decide, flow } = await asking(["post"]);
  await decide(0, {});
  await flow.resume();
  expect(await flow.inspect()).toBeNull();
  for (const repeat of [{}, { input: { to: "post" } }])
    expect(await decide(0, repeat)).toEqual({ status: "duplicate" });
  for (const rival of [{ by: "bob" }, { approved: false }]) await expect(decide(0, rival)).rejects.toThrow(/by "ann"/);
});
