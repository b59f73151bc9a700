import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "pg";
import { describe, expect, it } from "vitest";
import { describeWith, freshDatabase } from "../dev/servers/index.ts";
import { CHANGED_ORDER, ORDER, project } from "./fixtures/project.ts";

async function withRuns(files: Record<string, string> = {}) {
  const made = project({ "workflows.ts": ORDER, "src/changed.ts": CHANGED_ORDER, ...files });
  for (const id of ["o-1", "o-2", "done"]) await made.dacapo(`run order --id ${id}`);
  await made.dacapo("cancel done --force");
  return made;
}

describe("check", () => {
  it("passes unchanged code, and says what it cannot see", async () => {
    expect(await (await withRuns()).dacapo("check")).toEqual({
      status: 0,
      stdout:
        "✓ 2 unfinished runs replay on this code.\n" +
        "  Not checked: paths that no run has taken, and the inside of step and node bodies.\n",
      stderr: "",
    });
  });

  it("prints the report that the manual shows", async () => {
    const { status, stdout } = await (await withRuns()).dacapo("check --workflows src/changed.ts");
    expect(status).toBe(1);
    expect(readFileSync(new URL("../../docs/deploys.md", import.meta.url), "utf8")).toContain(stdout);
    expect(stdout).toContain("src/changed.ts:4");
  });

  it("annotates the line under GitHub Actions, and keeps JSON apart from that", async () => {
    const { dacapo, cwd } = await withRuns();
    const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd };
    const annotation =
      /^::error file=src\/changed.ts,line=4,title=This would break 2 runs::.*%0Aif \(ctx.patched.*\}$/m;
    expect((await dacapo("check --workflows src/changed.ts", { env })).stdout).toMatch(annotation);
    const { stdout, stderr } = await dacapo("check --workflows src/changed.ts --json", { env });
    expect(JSON.parse(stdout)).toMatchObject({ ok: false, checked: 2, problems: [{ workflow: "order" }, {}] });
    expect(stderr).toMatch(annotation);
  });

  it("gives the line as written, below types that are compiled away and in a helper", async () => {
    const helper = `enum Level {
      Low,
      High,
    }
    interface Screening<Result> {
      result: Result;
    }
    export async function screen(ctx: any): Promise<Screening<Level>> {
      return ctx.step(
        "screen",
        () => ({ result: Level.Low }),
      );
    }`;
    const changed = `import { screen } from "./helper";\n${ORDER.replace("  await", "  await screen(ctx);\n  await")}`;
    const { json, cwd } = await withRuns({ "helper.ts": helper.replaceAll("\n", "\r\n"), "typed.ts": changed });
    expect((await json("check --workflows typed.ts")).causes).toMatchObject([
      { site: { file: join(cwd, "helper.ts"), line: 9 } },
    ]);
  });

  it("draws progress on a terminal, and takes it away again", async () => {
    const { stderr } = await (await withRuns()).dacapo("check", { isTTY: true, env: { NO_COLOR: "1" } });
    expect(stderr).toMatch(/^\r█{12}░{12} 1 run checked, 0 problems.*\r\x1b\[K$/s);
  });

  it("finds patches in helpers that no run has reached", async () => {
    const { json } = await withRuns({
      "helper.ts": 'export const wrap = (ctx: any) => ctx.patched("gift-wrap");\n// ctx.patched("long-gone")',
      "patched.ts": `import { wrap } from "./helper";\n${ORDER.replace("  return { input", "  wrap(ctx);\n  return { input")}`,
    });
    expect((await json("check --workflows patched.ts")).patches).toMatchObject([{ id: "gift-wrap", removable: true }]);
  });

  it("shows an input that fails its schema at the workflow's definition", async () => {
    const schema = '{ "~standard": { version: 1, validate: () => ({ issues: [{ message: "no currency" }] }) } }';
    const { dacapo } = await withRuns({ "strict.ts": ORDER.replace(/\}\);\n$/, `}, { input: ${schema} });`) });
    expect((await dacapo("check --workflows strict.ts")).stdout).toMatch(/no currency.*\n +at +strict.ts:3/);
  });

  it("gives the same report from an export as from the store", async () => {
    const { dacapo, json, write } = await withRuns();
    const expected = await json("check --workflows src/changed.ts");
    const { stdout } = await dacapo("export");
    await dacapo("export --unfinished --out runs.jsonl");
    write("saved/windows.jsonl", Buffer.from(`\uFEFF${stdout.replaceAll("\n", "\r\n\r\n")}`, "utf16le"));
    for (const path of ["runs.jsonl", "saved", "-"]) {
      expect(await json(`check --workflows src/changed.ts --histories ${path}`, { stdin: stdout })).toEqual(expected);
    }
  });

  it("never passes for want of runs, unless the export says that there are none", async () => {
    const { dacapo } = await withRuns({ "empty.jsonl": "\n", "other.jsonl": '{"name":"x"}', "folder/notes.txt": "" });
    for (const path of ["empty.jsonl", "other.jsonl", "missing.jsonl", "folder"]) {
      expect((await dacapo(`check --histories ${path}`)).status, path).toBe(2);
    }
    expect((await dacapo("check --only odrer")).status).toBe(2);
    await dacapo("export --workflow other --out none.jsonl");
    expect(await dacapo("check --histories none.jsonl")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("no unfinished runs"),
    });
  });
});

describe("import", () => {
  it("writes nothing when a line is bad", async () => {
    const { dacapo, write, cwd } = await withRuns();
    write("torn.jsonl", (await dacapo("export")).stdout.slice(0, -20));
    expect(await dacapo("import torn.jsonl --store sqlite:new.db")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Line 3"),
    });
    expect(readdirSync(cwd)).not.toContain("new.db");
  });

  it("can be repeated, and leaves a different run with the same id alone", async () => {
    const { dacapo, json } = await withRuns();
    const env = { DACAPO_STORE: "file:other" };
    await dacapo("export --out runs.jsonl");
    await dacapo("run order --id o-2 --input 2", { env });
    expect(await json("import runs.jsonl", { env })).toMatchObject({
      imported: 2,
      present: 0,
      conflicts: [{ runId: "o-2" }],
    });
    expect(await dacapo("import runs.jsonl", { env })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("2 runs were there"),
    });
    expect((await json("show o-2", { env })).input).toBe(2);
  });
});

for (const kind of ["postgres", "mysql", "redis"] as const) {
  describeWith(kind, `on ${kind}`, () => {
    it("runs arrive from SQLite in mid-wait, are checked, and go on", async () => {
      const { dacapo, json, cwd } = await withRuns();
      const env = { DACAPO_STORE: (await freshDatabase(kind)).url };
      expect(await dacapo("check", { env })).toMatchObject({ status: 2, stderr: expect.stringContaining("no store") });
      await dacapo("export --out runs.jsonl");
      expect(await json("import runs.jsonl", { env })).toEqual({ imported: 3, present: 0, conflicts: [] });
      const sorted = (text: string) => text.split("\n").sort();
      expect(sorted((await dacapo("export", { env })).stdout)).toEqual(
        sorted(readFileSync(join(cwd, "runs.jsonl"), "utf8")),
      );
      expect(await json("check --workflows src/changed.ts", { env })).toMatchObject({ ok: false, checked: 2 });
      await dacapo("send o-1 approved --if-waiting --payload true", { env });
      expect(await json("run order --id o-1", { env })).toMatchObject({ output: { answer: true } });
    });

    if (kind !== "postgres") return;
    it("a user who may only read can check, list, show and export", async () => {
      const { dacapo } = project({ "workflows.ts": ORDER, "changed.ts": CHANGED_ORDER });
      const url = new URL((await freshDatabase(kind)).url);
      await dacapo(`run order --id o-1 --store ${url.href}`);
      const admin = new Client(url.href);
      await admin.connect();
      const role = `reader_${url.pathname.replace(/\W/g, "")}`;
      await admin.query(`create role ${role} login password 'pw'; grant pg_read_all_data to ${role}`);
      try {
        await admin.query(`alter role ${role} set default_transaction_read_only = on`);
        Object.assign(url, { username: role, password: "pw" });
        const env = { DACAPO_STORE: url.href };
        for (const line of ["check", "list", "show o-1", "export"]) {
          expect(await dacapo(line, { env }), line).toMatchObject({ status: 0, stderr: "" });
        }
        expect((await dacapo("check --workflows changed.ts", { env })).status).toBe(1);
        expect((await dacapo("send o-1 approved", { env })).status).toBe(2);
      } finally {
        await admin.query(`drop role ${role}`);
        await admin.end();
      }
    });
  });
}
