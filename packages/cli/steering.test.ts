import { expect, it, onTestFinished } from "vitest";
import { setSchedule, workflow } from "../dacapo/index.ts";
import { SqliteEventStore } from "../stores/sqlite/index.ts";
import { ORDER, project } from "./fixtures/project.ts";

const IMPORT = `import { workflow } from "dacapo";
  export const load = workflow("load", async (ctx) => {
    await ctx.step("read", ({ write }) => write("one\\x1b[2J"));
    ctx.setState({ rows: 1 });
    const more = await ctx.waitForEvent("more");
    return ctx.step("save", async ({ write }) => (await write(more), more));
  }, { onFailure: async () => {} });`;

it("starts, finds, counts and explains runs by their tags and times", async () => {
  const { dacapo, json } = project();
  await dacapo("start order --id later --at 2h --priority=-1 --tag customer=c-7");
  await dacapo("run order --id now --tag customer=c-8");
  expect((await dacapo("start order --id later")).stdout).toContain("Nothing was started");
  expect((await dacapo("show later")).stdout).toMatch(
    /Held until its start time, in 1h 59m[^]*priority +-1\ntags +customer=c-7/,
  );
  expect((await json("list --tag customer=c-8 --created-after 1h")).runs).toMatchObject([{ runId: "now" }]);
  expect((await json("list --created-before 1h")).runs).toEqual([]);
  expect((await dacapo("count")).stdout).toMatch(/sleeping +1\nwaiting +1\ntotal +2\n$/);
  expect((await dacapo("list --created-after 2030")).status).toBe(2);
});

it("says how many runs match, and changes them only once it has been told to", async () => {
  const { dacapo, json } = project();
  for (const id of ["a", "b"]) await dacapo(`run order --id ${id} --input {"declined":"no"}`);
  await dacapo("run order --id c");
  expect(await dacapo("retry --workflow order")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^2 runs match: 2 failed.\n.*--yes/),
  });
  const asked = (stdin: string) => dacapo("retry --workflow order", { isTTY: true, stdin, env: { NO_COLOR: "1" } });
  expect(await asked("\n")).toMatchObject({
    stdout: "Nothing was changed.\n",
    stderr: expect.stringContaining("Retry 2 runs? [y/N]"),
  });
  expect(await asked("Y\r\n")).toMatchObject({
    stdout: "2 runs are queued again.\n",
    stderr: expect.stringContaining("2 of 2 runs"),
  });
  for (const line of ["cancel --yes", "cancel --search= --yes", "cancel a --workflow order"])
    expect((await dacapo(line)).status).toBe(2);
  expect(await json("cancel --status pending --force --yes")).toEqual({ matched: 2, changed: 2, skipped: 0 });
  expect((await json("count")).counts).toMatchObject({ cancelled: 2, waiting: 1 });
});

it("sends or starts by key, follows a stream, publishes and forks", async () => {
  const { dacapo, json, start } = project({ "workflows.ts": IMPORT });
  const { runId } = await json("send cart-1 other --key --start load");
  expect((await json("send cart-1 other --key --start load")).runId).toBe(runId);
  await dacapo(`run load --id ${runId}`);
  expect((await dacapo("show cart-1")).stdout).toMatch(/state +{"rows":1}/);
  expect(await json("check")).toMatchObject({ ok: true, checked: 1 });
  expect((await dacapo("stream cart-1 --so-far")).stdout).toBe('read  "one\\u001b[2J"\n');

  const following = start(`stream ${runId} --json`);
  expect((await dacapo("publish more --payload 2")).stdout).toBe('Sent "more" to 1 waiting run.\n');
  await dacapo(`run load --id ${runId}`);
  const lines = (await following.ended).stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).step)).toEqual(["read", "save"]);

  await dacapo(`fork ${runId} --from save --id again`);
  expect((await json("run load --id again")).output).toBe(2);
  const { stdout } = await dacapo("show again");
  expect(stdout).toContain(`fork of    ${runId}`);
  expect(stdout).toMatch(/wait +more .*\n.* forked .*\n.* step +save /);
});

it("lists, pauses, resumes and triggers schedules", async () => {
  const { cwd, dacapo, json } = project({ "workflows.ts": ORDER });
  const store = new SqliteEventStore(`${cwd}/.dacapo/runs.db`);
  onTestFinished(() => store.close());
  await setSchedule(store, "weekly", {
    workflow: workflow("order", async () => {}),
    cron: "0 9 * * MON",
    timezone: "Europe/Paris",
  });
  await dacapo("schedule pause weekly");
  expect((await dacapo("schedules")).stdout).toMatch(/weekly +order +0 9 \* \* MON \(Europe\/Paris\) +paused\n/);
  await dacapo("schedule resume weekly");
  const { runId } = await json("schedule trigger weekly");
  expect((await json("schedules")).schedules).toMatchObject([{ paused: false, lastRunId: runId }]);
  expect((await json("list")).runs).toMatchObject([{ runId }]);
  expect((await dacapo("export --out all.jsonl")).stdout).toBe("Exported 1 run to all.jsonl.\n");
  expect((await dacapo("check --histories all.jsonl")).status).toBe(0);
});
