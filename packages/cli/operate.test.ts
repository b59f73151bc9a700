import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CHANGED_ORDER, ORDER, project } from "./fixtures/project.ts";

describe("a run's life", () => {
  it("run, list, show, send and run again", async () => {
    const { dacapo, json } = project();
    const started = await dacapo('run order --id o-1 --input {"total":40}');
    expect(started).toMatchObject({ status: 0, stderr: "" });
    expect(started.stdout).toContain('o-1  waiting for "approved"\n  dacapo send o-1 approved --payload JSON');

    expect((await dacapo("list")).stdout).toMatch(/^ID +WORKFLOW +STATUS.*\no-1 +order +waiting .*event "approved"/);
    const { stdout } = await dacapo("show o-1");
    expect(stdout).toContain('Waiting for the event "approved", with no deadline.');
    expect(stdout).toMatch(/step +charge +completed .*\{"charged":40\}\n.*wait +approved +waiting/);

    expect(await json('send o-1 approved --payload "yes" --id e1')).toEqual({ runId: "o-1", status: "accepted" });
    expect(await json('send o-1 approved --payload "no" --id e1')).toEqual({ runId: "o-1", status: "duplicate" });
    const output = { input: { total: 40 }, answer: "yes" };
    expect(await json("run order --id o-1")).toEqual({ runId: "o-1", status: "completed", output });
    expect(await json("show o-1")).toMatchObject({ status: "completed", input: { total: 40 }, output });
  });

  it("the commands that it suggests act on the same store and code", async () => {
    const { dacapo } = project({ "app.ts": ORDER });
    const { stdout } = await dacapo("run order --workflows app.ts --store file:runs");
    const [send = "", run = ""] = [...stdout.matchAll(/dacapo ([^#\n]*)/g)].map((match) => match[1]);
    await dacapo(send.replace("JSON", "1"));
    expect((await dacapo(run)).stdout).toContain('"answer": 1');
  });

  it("a failure is exit 1, and retry goes on from it", async () => {
    const { dacapo, json } = project({
      "workflows.ts": ORDER,
      "fixed.ts": ORDER.replace("input?.declined)", "false)"),
    });
    const failed = await dacapo('run order --id o-1 --input {"declined":"expired"}');
    expect(failed).toMatchObject({ status: 1, stdout: expect.stringContaining('Step "charge" failed: expired') });
    expect((await dacapo("show o-1")).stdout).toContain("dacapo retry o-1");
    expect((await dacapo("retry o-1")).status).toBe(0);
    expect(await json("run order --id o-1 --workflows fixed.ts")).toMatchObject({ status: "waiting" });
  });

  it("cancel waits for a pass, unless it is forced; purge deletes only what has finished", async () => {
    const { dacapo, json } = project();
    for (const id of ["a", "b", "c"]) await dacapo(`run order --id ${id}`);
    expect(await json("cancel a --reason left")).toEqual({ runId: "a", status: "cancelling" });
    expect(await json("run order --id a")).toMatchObject({ status: "cancelled", reason: "left" });
    expect(await json("cancel b --force")).toEqual({ runId: "b", status: "cancelled" });
    expect(await json("purge --older-than 1h")).toEqual({ deleted: 0 });
    expect(await json("purge --before 9000-01-01T00:00:00Z")).toEqual({ deleted: 2 });
    expect(await json("list")).toMatchObject({ runs: [{ runId: "c" }], next: null });
  });

  it("list filters and pages", async () => {
    const { dacapo, json } = project();
    for (const id of ["a-1", "a-2", "b-1"]) await dacapo(`run order --id ${id}`);
    await dacapo("cancel a-2 --force");
    const ids = async (flags: string): Promise<string[]> =>
      ((await json(`list ${flags}`)).runs as { runId: string }[]).map(({ runId }) => runId).sort();
    expect(await ids("--status cancelled,failed")).toEqual(["a-2"]);
    expect(await ids("--search a- --waiting-for approved")).toEqual(["a-1"]);
    expect(await ids("--workflow other")).toEqual([]);
    const { next } = await json("list --limit 2");
    expect([...(await ids("--limit 2")), ...(await ids(`--after ${next}`))].sort()).toEqual(["a-1", "a-2", "b-1"]);
  });

  it("send says when the run waits for another event, and checks an exported event's schema", async () => {
    const schema = '{ "~standard": { version: 1, validate: () => ({ issues: [{ message: "not a verdict" }] }) } }';
    const events = `import { defineEvent } from "dacapo";\nexport const approved = defineEvent("approved", ${schema});`;
    const { dacapo } = project({ "workflows.ts": ORDER, "events.ts": events });
    await dacapo("run order --id o-1");
    expect(await dacapo("send o-1 aproved")).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('waits for "approved"'),
    });
    expect((await dacapo("send o-1 aproved --if-waiting")).status).toBe(2);
    expect(await dacapo("send o-1 approved --workflows workflows.ts --workflows events.ts")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not a verdict"),
    });
  });

  it("show says why a run is blocked", async () => {
    const { dacapo, json, start } = project({ "workflows.ts": ORDER, "changed.ts": CHANGED_ORDER });
    await dacapo("run order --id o-1");
    await dacapo("send o-1 approved");
    const worker = start("worker --workflows changed.ts");
    await expect.poll(async () => (await json("show o-1")).status, { timeout: 30_000 }).toBe("blocked");
    expect(await worker.stop()).toMatchObject({ status: 0, stdout: expect.stringContaining("fraud-check") });
    expect((await dacapo("show o-1")).stdout).toContain(
      'recorded step "charge", but the code asked for step "fraud-check"',
    );
  });

  it("dev works on runs and serves the dashboard", async () => {
    const { dacapo, json, start } = project();
    const dev = start("dev --port 0 --interval 20ms");
    await expect.poll(() => dev.printed.stdout, { timeout: 30_000 }).toContain("Worker started");
    await dacapo("run order --id o-1");
    await dacapo("send o-1 approved");
    await expect.poll(async () => (await json("show o-1")).status, { timeout: 30_000 }).toBe("completed");
    const url = /url=(\S+)/.exec(dev.printed.stdout)?.[1];
    expect(await (await fetch(new URL("api/runs", url))).json()).toMatchObject({ runs: [{ runId: "o-1" }] });
    expect((await dev.stop()).status).toBe(0);
  });
});

describe("stores", () => {
  it("come from the flag, then the environment, then the default", async () => {
    const { dacapo, cwd } = project();
    const env = { DACAPO_STORE: "file:from-env" };
    await dacapo("--store sqlite:from-flag.db migrate", { env });
    expect(["from-flag.db", "from-env"].map((path) => existsSync(join(cwd, path)))).toEqual([true, false]);
    await dacapo("run order --id o-1", { env });
    expect((await dacapo("show o-1", { env })).status).toBe(0);
    expect(await dacapo("list")).toEqual({
      status: 0,
      stdout: "",
      stderr: "No runs found in sqlite:.dacapo/runs.db.\n",
    });
    expect(existsSync(join(cwd, ".dacapo"))).toBe(false);
  });

  it.each([
    "list",
    "show x",
    "send x e",
    "cancel x",
    "retry x",
    "purge --older-than 1d",
    "export",
    "check",
    "dashboard",
  ])("%s does not create one", async (command) => {
    const { dacapo, cwd } = project();
    for (const scheme of ["sqlite", "file"]) {
      const { status, stderr } = await dacapo(`${command} --store ${scheme}:typo/runs`);
      expect([status, stderr]).toEqual([2, `dacapo: There is no store at ${scheme}:typo/runs. Check --store.\n`]);
    }
    expect(existsSync(join(cwd, "typo"))).toBe(false);
  });
});

describe("a mistake is one line and exit 2", () => {
  it.each([
    ["lst", "Did you mean list?"],
    ["list --statu failed", "--status"],
    ["list --status stuck", "stuck"],
    ["list --limit many", "many"],
    ["list --limit 0", "--limit is 0"],
    ["show", "ID"],
    ["show o", 'Unknown run "o". Did you mean "o-1"?'],
    ["run odrer", 'no workflow named "odrer". The module exports "order"'],
    ["run order --input {total:1}", "--input is not JSON"],
    ["run order --input @nothing.json", "no such file"],
    ["run order --input @.", "it is a folder"],
    ["run order --input 12345678901234567890", "would lose digits"],
    ["run order --workflows nothing.ts", 'no module at "nothing.ts"'],
    ["run order --workflows empty.ts", "exports no workflow"],
    ["run order --workflows syntax.ts", "syntax.ts:2"],
    ["run order --workflows throws.ts", "no API key (at throws.ts:2)"],
    ["run order --workflows imports.ts", "./gone"],
    ["list --store runs.db", "Write sqlite:PATH"],
    ["list --store=", "--store is empty"],
    ["purge", "--older-than"],
    ["purge --older-than 30", "has no unit"],
    ["retry o-1", "o-1"],
    ["worker --concurrency 0", "--concurrency is 0"],
    ["dashboard --port 70000", "--port is 70000"],
    ["dashboard --host 0.0.0.0", "token"],
    ["diagram order", "not a graph"],
    ["make:workflow ../up", "cannot name"],
  ])("%s", async (line, cause) => {
    const { dacapo } = project({
      "workflows.ts": ORDER,
      "empty.ts": "export const settings = { retries: 1 };",
      "syntax.ts": "\nexport const = 1;",
      "throws.ts": '\nthrow new Error("no API key");',
      "imports.ts": 'import "./gone";',
    });
    await dacapo("run order --id o-1");
    const { status, stdout, stderr } = await dacapo(line);
    expect(stderr).toMatch(/^dacapo: .*\n$/);
    expect(stderr).toContain(cause);
    expect([status, stdout]).toEqual([2, ""]);
  });

  it("and under --json, problem details too", async () => {
    expect(await project().json("show x")).toMatchObject({
      error: { status: 404, detail: expect.stringContaining("no store") },
    });
  });
});

describe("what is printed", () => {
  const hostile = "\x1b]0;title\x07\x1b[2J\x9b31m\r\n\u202e";

  it("stored text cannot steer the terminal, and JSON keeps it exactly", async () => {
    const { dacapo } = project({ "workflows.ts": ORDER, "changed.ts": CHANGED_ORDER });
    const [failed, waiting] = [`failed${hostile}`, `waiting${hostile}`];
    const lines = [
      ["run", "order", "--id", failed, "--input", JSON.stringify({ declined: hostile })],
      ["run", "order", "--id", waiting],
      ["send", waiting, hostile, "--by", hostile, "--payload", JSON.stringify(hostile)],
      ["list"],
      ["show", failed],
      ["show", waiting],
      ["show", hostile],
      ["check", "--workflows", "changed.ts"],
      ["export"],
      [hostile],
    ];
    for (const line of [...lines, ...lines.map((each) => [...each, "--json"])]) {
      const { stdout, stderr } = await dacapo(line, { env: { GITHUB_ACTIONS: "true" } });
      expect(stdout + stderr, line[0]).toMatch(/^[^\0-\t\v-\x1f\x7f-\x9f\u202e]+$/);
    }
    expect(JSON.parse((await dacapo(["show", failed, "--json"])).stdout).input).toEqual({ declined: hostile });
  });

  it.each([
    ["list", "--store", "mongodb://app:hunter2@127.0.0.1/db"],
    ["list", "--store", "postgres://app:hunter2#/@127.0.0.1:bad/db"],
    ["list", "--store", "app:hunter2@127.0.0.1/db"],
    ["list", "postgres://app:hunter2 x@127.0.0.1/db"],
    ["list", "--stor=postgres://127.0.0.1/db?password=hunter2"],
    ["check", "--workflows", "redis://:hunter2@127.0.0.1"],
    ["import", "mysql://app:hunter2@127.0.0.1/db"],
    ["run", "order", "--input", '{"declined":"cannot reach postgres://app:hunter2@db/shop"}'],
  ])("holds no password: %s %s", async (...line) => {
    const { status, stdout, stderr } = await project().dacapo(line);
    expect(status).not.toBe(0);
    expect(stdout + stderr).not.toContain("hunter2");
  });

  it("has colour only on a terminal, where it fits the width", async () => {
    const { dacapo } = project();
    await dacapo(`run order --input {"declined":"${"long".repeat(40)}"}`);
    expect((await dacapo("list", { isTTY: true })).stdout).toContain("\x1b[31mfailed");
    const { stdout } = await dacapo("list", { isTTY: true, env: { NO_COLOR: "1" } });
    expect(stdout).toMatch(/^([^\x1b\n]{1,100}\n){2}$/);
    expect((await dacapo("list")).stdout).toContain("long".repeat(40));
  });

  it("every command has help with an example that parses", async () => {
    const { dacapo } = project({});
    const commands = [...(await dacapo("")).stdout.matchAll(/^ {2}([a-z:]+) {2,}[A-Z]/gm)].map((match) => match[1]);
    expect(commands).toHaveLength(27);
    for (const command of commands) {
      const { status, stdout } = await dacapo(`${command} --help`);
      const examples = [...stdout.split("EXAMPLES")[1]!.matchAll(/^ +dacapo (.*?)( >.*)?$/gm)];
      expect([status, examples.length > 0]).toEqual([0, true]);
      for (const [, example = ""] of examples) {
        const words = example.replace(/ --store \S+/, "").match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
        expect((await dacapo([...words, "--store", "none"])).stderr, example).not.toContain("--help");
      }
    }
  });
});
