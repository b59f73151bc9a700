import { createRequire } from "node:module";
import * as NodeChildProcessSpawner from "@effect/platform-node-shared/NodeChildProcessSpawner";
import * as NodeFileSystem from "@effect/platform-node-shared/NodeFileSystem";
import * as NodePath from "@effect/platform-node-shared/NodePath";
import * as NodeStdio from "@effect/platform-node-shared/NodeStdio";
import * as NodeTerminal from "@effect/platform-node-shared/NodeTerminal";
import * as CliConfig from "effect/cli/CliConfig";
import * as CliOutput from "effect/cli/CliOutput";
import * as Command from "effect/cli/Command";
import * as GlobalFlag from "effect/cli/GlobalFlag";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { messageOf, NondeterminismError, problem, WorkflowError } from "../core/errors.ts";
import { redactUrl } from "../stores/shared/url.ts";
import { createCommand, type Job } from "./grammar.ts";
import { EXIT, type ExitStatus, type Invocation, type SharedFlags, type Shell } from "./invocation.ts";
import { hintsFor } from "./output/hints.ts";
import { Printer, styled } from "./output/printer.ts";

const { version } = createRequire(import.meta.url)("dacapo/package.json") as { version: string };

const platform = Layer.provideMerge(
  NodeChildProcessSpawner.layer,
  Layer.mergeAll(NodeFileSystem.layer, NodePath.layer, NodeStdio.layer, NodeTerminal.layer),
);

/** Runs one command line, and never throws. */
export async function main(args: readonly string[], shell: Shell): Promise<ExitStatus> {
  const { env } = shell;
  const [out, err] = [new Printer(shell.stdout, env), new Printer(shell.stderr, env)];
  try {
    const parsed = await parse(args, shell, out.hasColor);
    if (!parsed) return EXIT.done;
    const { json, store = env.DACAPO_STORE || undefined, workflows } = parsed.flags;
    const modules = workflows.length === 0 && env.DACAPO_WORKFLOWS ? [env.DACAPO_WORKFLOWS] : workflows;
    const invocation: Invocation = { shell, out, err, hint: hintsFor(parsed.flags), json, store, workflows: modules };
    if (json) shell.divertConsole();
    return await parsed.job(invocation);
  } catch (error) {
    const detail = withoutSecrets(messageOf(error), [...args, env.DACAPO_STORE ?? ""]).replace(/\s*\n\s*/g, " ");
    err.line(styled("red", "dacapo: "), detail);
    if (env.DACAPO_DEBUG && error instanceof Error) {
      for (const frame of `${error.stack}\n${(error.cause as Error)?.stack ?? ""}`.split("\n")) err.line(frame);
    }
    const details = error instanceof WorkflowError ? error.problem : problem("internal", "");
    if (args.includes("--json")) out.json({ error: { ...details, detail } });
    return error instanceof NondeterminismError ? EXIT.bad : EXIT.unable;
  }
}

/** A URL in the wrong place is echoed by whatever refuses it, and its password may be too odd for a pattern to find. */
function withoutSecrets(message: string, args: readonly string[]): string {
  const urls = args.flatMap((arg) => /(?:[a-z][a-z\d+.-]*:\/\/|^[^\s{"=:/]+:(?=[^/]*@)).*/is.exec(arg)?.[0] ?? []);
  return urls
    .flatMap((url) => [url, JSON.stringify(url).slice(1, -1)].map((form) => [form, redactUrl(url)] as const))
    .reduce((text, [form, redacted]) => text.replaceAll(form, () => redacted), message);
}

/** The job that the arguments ask for, or nothing if they asked for help, the version or completions. */
async function parse(args: readonly string[], shell: Shell, colors: boolean) {
  let chosen: { job: Job; flags: SharedFlags } | undefined;
  let mistake: string | undefined;
  const formatter = CliOutput.defaultFormatter({ colors });
  const present = (event: CliOutput.Presenter.Event) => {
    if (event._tag === "Version") shell.stdout.write(`${event.version}\n`);
    else if (event._tag === "Help") shell.stdout.write(`${formatter.formatHelpDoc(event.helpDoc)}\n`);
    else mistake = `${asSentence(event.errors[0]?.message ?? "")} See "${event.commandPath.join(" ")} --help".`;
  };
  const services = Layer.mergeAll(
    platform,
    CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version, GlobalFlag.Completions] }),
    CliOutput.layerPresenter({ present: (event) => Effect.sync(() => present(event)) }),
  );
  const command = createCommand((job, flags) => (chosen = { job, flags }));
  await Command.runWith(command, { version })(args[0] === "help" ? [...args.slice(1), "--help"] : args).pipe(
    Effect.catchTag("ShowHelp", () => Effect.void),
    Effect.provide(services),
    Effect.runPromise,
  );
  if (mistake !== undefined) throw new WorkflowError(problem("bad-request", mistake));
  return chosen;
}

/** Effect puts its suggestions on lines of their own. */
function asSentence(message: string): string {
  const [cause = "", suggestions] = message.split(/\s*Did you mean this\?\s*/);
  const hint = suggestions === undefined ? "" : ` Did you mean ${suggestions.trim().split(/\s+/).join(" or ")}?`;
  return `${cause.replace(/\.$/, "")}.${hint}`;
}
