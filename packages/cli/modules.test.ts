import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ORDER, project } from "./fixtures/project.ts";

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
const named = (name: string) => `workflow("${name}", async () => "${name}")`;

describe("modules as people write them", () => {
  it("enums, parameter properties, decorators, extensionless and .js imports, aliases and top-level await", async () => {
    const { json } = project({
      "package.json": '{ "type": "commonjs" }',
      "base.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
      "tsconfig.json": '\uFEFF{ // comment\r\n "extends": "./base.json", }',
      "src/lib/tier.ts": "export enum Tier { Gold = 3 }",
      "src/lib/index.ts":
        "const keep = (c: any) => c; @keep export class Price { constructor(readonly cents: number) {} }",
      "src/rate.ts": "export const rate: number = await Promise.resolve(2);",
      "src/fees.json": '{ "fee": 1 }',
      "src/workflows.ts": `import { type WorkflowContext, workflow } from "dacapo";
        import { Tier } from "@/lib/tier";
        import { Price } from "./lib";
        import { rate } from "./rate.js";
        import fees from "./fees.json";
        export default workflow("price", async (_: WorkflowContext) => new Price(Tier.Gold * rate + fees.fee));`,
    });
    expect(await json("run price")).toMatchObject({ status: "completed", output: { cents: 7 } });
  });

  it.each([
    ["a byte order mark and CRLF", "w.ts", `\uFEFF${ORDER.replaceAll("\n", "\r\n")}`],
    ["UTF-16", "w.ts", utf16(ORDER)],
    ["JavaScript", "w.mjs", ORDER.replace(": any", "")],
    [
      "CommonJS",
      "w.cjs",
      ORDER.replace(": any", "")
        .replace(/import.*/, 'const { workflow } = require("dacapo");')
        .replace("export const ", "exports."),
    ],
    ["a default array", "w.ts", `${ORDER}\nexport default [order];`],
    ["an object", "w.ts", `${ORDER.replace("export ", "")}\nexport const all = { order };`],
  ])("%s", async (_, file, source) => {
    expect(await project({ [file]: source }).json(`run order --workflows ${file}`)).toMatchObject({
      status: "waiting",
    });
  });

  it("JSX in .tsx files, beside angle-bracket types in .ts files", async () => {
    const { json } = project({
      "node_modules/react/jsx-runtime.js": "exports.jsx = (tag, { children }) => tag + children;",
      "mail.tsx": "export const mail = () => <p>hi</p>;",
      "workflows.ts": `import { workflow } from "dacapo";
        import { mail } from "./mail";
        const same = <T>(value: T) => <T>value;
        export const send = workflow("send", async () => same(mail()));`,
    });
    expect(await json("run send")).toMatchObject({ output: "phi" });
  });

  it("a folder gives every module in it but tests", async () => {
    const { dacapo } = project({
      "workflows/a.ts": `import { workflow } from "dacapo";\nexport const a = ${named("a")};`,
      "workflows/more/b.ts": `import { workflow } from "dacapo";\nexport { a } from "../a";\nexport const b = ${named("b")};`,
      "workflows/a.test.ts": "throw new Error()",
    });
    expect((await dacapo("run c")).stderr).toContain('The module exports "a", "b".');
  });
});

describe("JSON files as people save them", () => {
  const text = '{\r\n  "name": "Zoë 🎉"\r\n}\r\n\r\n';
  it.each([
    ["UTF-8 with a mark", Buffer.from(`\uFEFF${text}`)],
    ["UTF-16LE", utf16(text)],
    ["UTF-16BE", utf16(text).swap16()],
  ])("%s", async (_, bytes) => {
    const { dacapo, json } = project({ "workflows.ts": ORDER, "value.json": bytes });
    await dacapo("run order --id o-1 --input @value.json");
    await dacapo("send o-1 approved --payload @value.json");
    const value = { name: "Zoë 🎉" };
    expect((await json("run order --id o-1")).output).toEqual({ input: value, answer: value });
  });

  it("one that is over a limit is refused before it is parsed", async () => {
    const { dacapo } = project({ "workflows.ts": ORDER, big: `[${"1,".repeat(5_000_000)}`, deep: "[".repeat(300) });
    expect((await dacapo("run order --input @big")).stderr).toContain(
      '"big" is larger than the limit of 8388608 bytes',
    );
    expect((await dacapo("send o-1 approved --payload @deep")).stderr).toContain('"deep" is nested too deeply');
  });

  it("@- is standard input", async () => {
    const { dacapo, json } = project();
    await dacapo("run order --id o-1 --input @-", { stdin: "[1]\n" });
    expect((await json("show o-1")).input).toEqual([1]);
  });
});

describe("make:workflow", () => {
  it.each([
    "send-invoice",
    "DataProcessingWorkflow",
    "workflow",
    "delete",
    "index",
    "x.test",
    "größe --dir app/flows",
    "review --graph",
  ])("%s runs by the command that it prints", async (args) => {
    const { json } = project({});
    const { command } = await json(`make:workflow ${args}`);
    const outcome = await json(command.replace("dacapo ", "").replaceAll("'", ""));
    expect(outcome).toMatchObject({ status: "completed", output: { greeting: "Hello, world!" } });
  });

  it("overwrites nothing", async () => {
    const { dacapo, cwd } = project({ "workflows/order.ts": "mine" });
    expect(await dacapo("make:workflow order")).toMatchObject({ status: 2, stderr: expect.stringContaining("exists") });
    expect(readFileSync(join(cwd, "workflows/order.ts"), "utf8")).toBe("mine");
  });
});

describe("graphs", () => {
  const REVIEW = `import { ApprovalRequest, Event, node, StartEvent, StopEvent, Workflow } from "dacapo/graph";
    class Drafted extends Event("drafted") {}
    const draft = node("draft", { on: StartEvent, emits: [Drafted] }, async () => new Drafted());
    const approve = node("approve", { on: Drafted, emits: [StopEvent] }, async (_, { state, interrupt }) => {
      state.set("answer", await interrupt(new ApprovalRequest("Publish?", [])));
      return new StopEvent();
    });
    export const review = Workflow.make({ name: "review" }).addNodes([draft, approve]);`;

  it("are drawn, run, answered and checked", async () => {
    const { dacapo, json } = project({
      "workflows.ts": REVIEW,
      "changed.ts": REVIEW.replace('node("draft"', 'node("write"'),
    });
    expect((await dacapo("diagram")).stdout).toMatch(/^(graph|flowchart) TD\n[^]*draft[^]*approve/);
    expect(await json('run review --id post-1 --input {"topic":"tea"}')).toMatchObject({ eventName: "approval" });
    expect((await dacapo("show post-1")).stdout).toContain("Waiting for approval");

    expect(await json("check")).toMatchObject({ ok: true, checked: 1 });
    const { ok, causes } = await json("check --workflows changed.ts");
    expect([ok, causes]).toMatchObject([
      false,
      [{ workflow: "review", snippet: null, site: { file: expect.stringContaining("changed.ts") } }],
    ]);
    expect(causes[0].summary).toMatch(/"write".*"draft"|"draft".*"write"/);

    expect((await dacapo("send post-1 other")).status).toBe(2);
    await dacapo('send post-1 approval --payload {"approved":true}');
    expect((await json("run review --id post-1")).output).toEqual({ topic: "tea", answer: { approved: true } });
  });
});
