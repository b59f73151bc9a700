import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ExecutionRequest, MermaidExporter } from "dacapo/graph";
import { SqliteEventStore } from "dacapo/sqlite";
import { review } from "./review.ts";

const usage = `Commands:
  (none)            a tour: one process submits an article, and another edits it
  submit ID TEXT    runs the checks, and waits for an editor if they find fault
  show ID           what the editor is asked
  edit ID TEXT      answers with a new text, which is checked again
  withdraw ID
  diagram           the graph, for Mermaid`;

function requestFor(command: string, text: string): ExecutionRequest | undefined {
  if (command === "submit" && text !== "") return undefined;
  if (command === "show") return ExecutionRequest.resume();
  if (command === "edit") return ExecutionRequest.signal("edited", { text });
  if (command === "withdraw") return ExecutionRequest.signal("edited", { withdraw: true });
  throw new Error(usage);
}

async function perform(command: string, id: string, text: string): Promise<void> {
  const request = requestFor(command, text);
  mkdirSync(".dacapo", { recursive: true });
  const store = new SqliteEventStore(".dacapo/runs.db");
  try {
    const stream = review.for(id).setPersistence(store).setState({ text }).events(request);
    for await (const item of stream) if (typeof item === "string") console.log(`  ${item}`);
    const state = await stream.state;
    const findings = state.getInterruptRequest()?.toJSON().findings as string[] | undefined;
    if (findings) console.log(`${id} waits for an editor: ${findings.join("; ")}`);
    else console.log(`${id} is ${state.get("verdict")} (edits: ${state.get("earlier").length}): ${state.get("text")}`);
  } finally {
    await store.close();
  }
}

function tour(): void {
  const cwd = mkdtempSync(join(tmpdir(), "content-review-"));
  const inNewProcess = (...args: string[]) => {
    console.log(`$ node main.ts ${args.join(" ")}`);
    execFileSync(process.execPath, [import.meta.filename, ...args], { cwd, stdio: "inherit" });
  };
  try {
    inNewProcess("submit", "launch", "Our revolutionary kettle is out: http://example.com/kettle");
    inNewProcess("edit", "launch", "Our new kettle is out: https://example.com/kettle");
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const [command, id, ...words] = process.argv.slice(2);
try {
  if (command === undefined) tour();
  else if (command === "diagram") console.log(review.export(new MermaidExporter()));
  else if (id === undefined) throw new Error(usage);
  else await perform(command, id, words.join(" "));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
