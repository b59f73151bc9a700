import { expect, it } from "vitest";
import { listApprovals, requestApproval } from "../approvals/index.ts";
import { executeRun, workflow } from "../dacapo/index.ts";
import { SqliteEventStore } from "../stores/sqlite/index.ts";
import { project } from "./fixtures/project.ts";

const payout = workflow("payout", (ctx) => requestApproval(ctx, "pay", { title: "Pay", input: { to: "a\u200db" } }));

it("lists approvals with nothing hidden, and takes one decision for each", async () => {
  const { cwd, dacapo, json } = project({});
  const store = new SqliteEventStore(`${cwd}/.dacapo/runs.db`);
  await executeRun({ store, workflow: payout, runId: "r" });
  const { approvals } = await listApprovals(store);
  const id = approvals[0]?.id;
  expect(await json("approvals --run r")).toEqual({ approvals, next: null });
  expect((await dacapo("approvals")).stdout).toContain('input    {"to":"a\\u200db"}');
  expect((await dacapo("show r")).stdout).toContain("dacapo approvals --run r");

  expect((await dacapo(`approve ${id} --by ann`)).stdout).toBe("Approved by ann.\n");
  expect((await dacapo(`approve ${id} --by ann`)).stdout).toBe("Approved by ann already.\n");
  expect(await dacapo(`reject ${id} --by bob`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('by "ann"'),
  });
  expect((await executeRun({ store, workflow: payout, runId: "r" })).output).toMatchObject({
    approved: true,
    by: "ann",
  });
  await store.close();
});
