import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { quote, refusal } from "../../core/errors.ts";
import { fileError } from "../../transfer/text.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { DEFAULT_MODULES, filesOfModule } from "../modules.ts";
import { styled } from "../output/printer.ts";
import { shellWord } from "../output/safe-text.ts";

const NAME = /^\p{L}[\p{L}\p{N}._-]{0,99}$/u;

/** The suffix keeps it clear of reserved words and of what the file imports. */
function identifierOf(name: string): string {
  const camel = name.replace(/[._-]+(.?)/gu, (_, next: string) => next.toUpperCase());
  const identifier = camel.replace(/^./u, (first) => first.toLowerCase());
  return /.Workflow$/.test(identifier) ? identifier : `${identifier}Workflow`;
}

const functionSource = (name: string) => `import { workflow } from "dacapo";

export const ${identifierOf(name)} = workflow("${name}", async (ctx, input: { name?: string } | null) => {
  // This function runs again from the top after every wait or crash, so all I/O belongs in steps.
  // A step's result is recorded, and the step does not run again.
  const greeting = await ctx.step("greet", () => \`Hello, \${input?.name ?? "world"}!\`, { retries: 3 });

  // A run that waits holds no process:
  //   await ctx.sleep("7d");
  //   const answer = await ctx.waitForEvent("approved", { timeout: "3d" });

  return { greeting };
});
`;

const graphSource = (name: string) => `import { Event, node, StartEvent, StopEvent, Workflow } from "dacapo/graph";

class Drafted extends Event("drafted")<{ text: string }> {}

// A node handles one kind of event and returns the next. Its result is recorded, and it does not run again.
const draft = node("draft", { on: StartEvent, emits: [Drafted] }, async () => new Drafted({ text: "Hello, world!" }));

const publish = node("publish", { on: Drafted, emits: [StopEvent] }, async (event, { state }) => {
  state.set("greeting", event.text);
  return new StopEvent();
});

export const ${identifierOf(name)} = Workflow.make({ name: "${name}" }).addNodes([draft, publish]);
`;

export async function makeWorkflow(
  { out, json, shell }: Invocation,
  { name, graph, dir }: { name: string; graph: boolean; dir: string | undefined },
): Promise<ExitStatus> {
  if (!NAME.test(name)) {
    const remedy = "Start with a letter, and use letters, digits, - and _, as in send-invoice. --dir sets the folder.";
    throw refusal("bad-request", `${quote(name)} cannot name a workflow's file. ${remedy}`);
  }
  const folder = dir ?? DEFAULT_MODULES.find((path) => existsSync(resolve(shell.cwd, path))) ?? "workflows";
  const file = join(folder, `${name}.ts`);
  const path = resolve(shell.cwd, file);
  try {
    await mkdir(resolve(shell.cwd, folder), { recursive: true });
    await writeFile(path, (graph ? graphSource : functionSource)(name), { flag: "wx" });
  } catch (error) {
    if (existsSync(path))
      throw refusal("conflict", `${quote(file)} exists, and was left as it is. Choose another name.`);
    throw fileError("write", file, error);
  }

  const isFound = DEFAULT_MODULES.some((module) => filesOfModule(resolve(shell.cwd, module)).includes(path));
  const command = `dacapo run ${name}${isFound ? "" : ` --workflows ${shellWord(file)}`}`;
  if (json) out.json({ name, file, command });
  else {
    out.line(`Wrote ${file}`);
    out.line(styled("cyan", `  ${command}`));
  }
  return EXIT.done;
}
