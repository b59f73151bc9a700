import { randomUUID } from "node:crypto";
import { quote, refusal } from "../../core/errors.ts";
import { executeRun, type RunOutcome, startRun } from "../../dacapo/index.ts";
import { formatRelative } from "../../http/story/index.ts";
import { parseTagPairs } from "../../http/tag-pairs.ts";
import { loadCatalog, startOf } from "../catalog.ts";
import { parseTime } from "../filters.ts";
import { lookUpRun } from "../find-run.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { readJsonArgument } from "../json-argument.ts";
import { printResult } from "../output/answers.ts";
import { workflowLogger } from "../output/log.ts";
import { styled } from "../output/printer.ts";
import { statusText } from "../output/run-story.ts";
import { withStore } from "../stores.ts";

interface RunOptions {
  readonly name: string;
  readonly id: string | undefined;
  readonly input: string | undefined;
  readonly tag: readonly string[];
}

interface StartOptions extends RunOptions {
  readonly key: string | undefined;
  readonly at: string | undefined;
  readonly priority: number | undefined;
}

const newRunId = (name: string) => `${name.slice(0, 100)}-${randomUUID().slice(-12)}`;

export async function start(
  invocation: Invocation,
  { name, key, priority, ...options }: StartOptions,
): Promise<ExitStatus> {
  const given = await readJsonArgument("--input", options.input, invocation);
  const terms = {
    runId: options.id ?? newRunId(name),
    key,
    priority,
    tags: parseTagPairs(options.tag),
    startAt: parseTime(options.at, "--at", 1),
  };
  const what = await startOf(await loadCatalog(invocation), name, given);
  const result = await withStore(invocation, "create", (store) => startRun({ ...what, ...terms, store }));
  const when = terms.startAt === undefined ? "" : `, to start at ${new Date(terms.startAt).toISOString()}`;
  const id = quote(result.runId);
  const existing = what.workflow.options.debounce
    ? `Run ${id} has absorbed this start.`
    : `Run ${id} has this id or key already. Nothing was started.`;
  return printResult(invocation, result, result.created ? `Run ${id} is queued${when}.` : existing);
}

export async function run(invocation: Invocation, { name, id, ...options }: RunOptions): Promise<ExitStatus> {
  const { out, err, json } = invocation;
  const given = await readJsonArgument("--input", options.input, invocation);
  const tags = parseTagPairs(options.tag);
  const catalog = await loadCatalog(invocation);
  const { workflow, input } = await startOf(catalog, name, given);

  return withStore(invocation, "create", async (store) => {
    const existing = id === undefined ? null : await lookUpRun(store, id);
    if (existing && existing.workflow !== name) {
      const detail = `Run ${quote(existing.runId)} belongs to the workflow ${quote(existing.workflow)}.`;
      throw refusal("conflict", `${detail} Name that one, or choose another --id.`);
    }
    if (existing && input !== undefined)
      err.line(styled("yellow", "The run exists, so it keeps the input that it has."));
    const runId = existing?.runId ?? id ?? newRunId(name);
    const start = existing ? { create: false } : { input, tags, key: catalog.graphs.has(name) ? id : undefined };
    const logger = workflowLogger(err, json);
    const outcome = await executeRun({ workflow, runId, store, logger, ...start });
    if (json) out.json({ runId, ...outcome });
    else printOutcome(invocation, name, runId, outcome);
    return outcome.status === "failed" ? EXIT.bad : EXIT.done;
  });
}

function printOutcome({ out, hint }: Invocation, name: string, runId: string, outcome: RunOutcome): void {
  const head = [styled("bold", runId), "  ", statusText(outcome.status)];
  const wake = outcome.wakeAt && `${outcome.wakeAt} (${formatRelative(Date.parse(outcome.wakeAt), Date.now())})`;
  const suggest = (text: string) => out.line(styled("dim", `  ${text}`));
  switch (outcome.status) {
    case "completed":
      out.line(...head);
      for (const line of JSON.stringify(outcome.output, undefined, 2).split("\n")) out.line(line);
      return;
    case "failed":
      out.line(...head, ": ", outcome.error.detail);
      return suggest(hint("show", runId));
    case "cancelled":
      return out.line(...head, outcome.reason ? `: ${outcome.reason}` : "");
    case "running":
      return out.line(...head, ` in another process, whose lease ends at ${wake}`);
    case "waiting":
      out.line(...head, ` for ${quote(outcome.eventName)}`, wake ? `, until ${wake}` : "");
      if (outcome.eventName.startsWith("child:")) return suggest(hint("worker"));
      suggest(hint("send", runId, outcome.eventName, "--payload", "JSON"));
      break;
    default:
      out.line(...head, ` until ${wake}`);
  }
  suggest(`${hint("run", name, "--id", runId)}   # goes on, as a worker would`);
}
