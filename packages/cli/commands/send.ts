import { quote, refusal } from "../../core/errors.ts";
import { fromPlainJson } from "../../core/values/plain-json.ts";
import { getRun } from "../../dacapo/index.ts";
import { parseTagPairs } from "../../http/tag-pairs.ts";
import { deliver } from "../../runtime/verbs/deliver.ts";
import { publish as publishTo } from "../../runtime/verbs/publish.ts";
import { findRun, lookUpRun } from "../find-run.ts";
import type { ExitStatus, Invocation } from "../invocation.ts";
import { readJsonArgument } from "../json-argument.ts";
import { printResult } from "../output/answers.ts";
import { styled } from "../output/printer.ts";
import { count } from "../output/safe-text.ts";
import { withStore } from "../stores.ts";

interface EventOptions {
  readonly event: string;
  readonly payload: string | undefined;
  readonly id: string | undefined;
  readonly by: string | undefined;
}

interface SendOptions extends EventOptions {
  readonly run: string;
  readonly key: boolean;
  readonly ifWaiting: boolean;
  readonly start: string | undefined;
  readonly input: string | undefined;
}

/** The event, as its definition if the modules export one, and its payload. With `start`, also what to start. */
async function prepare(invocation: Invocation, options: EventOptions & Partial<SendOptions>) {
  const json = await readJsonArgument("--payload", options.payload, invocation);
  if (options.start === undefined && options.input !== undefined) {
    throw refusal("bad-request", "--input is for the run that --start makes. Pass the event's value as --payload.");
  }
  const input = await readJsonArgument("--input", options.input, invocation);
  if (invocation.workflows.length === 0 && options.start === undefined) return { event: options.event, payload: json };
  const { loadCatalog, startOf } = await import("../catalog.ts");
  const catalog = await loadCatalog(invocation);
  const event = catalog.events.get(options.event);
  const start = options.start === undefined ? undefined : await startOf(catalog, options.start, input);
  return { event: event ?? options.event, payload: await fromPlainJson(json, event?.schema), start };
}

export async function send(invocation: Invocation, options: SendOptions): Promise<ExitStatus> {
  const { event: name, id, by, key, ifWaiting } = options;
  const { event, payload, start } = await prepare(invocation, options);
  return withStore(invocation, start ? "create" : "existing", async (store) => {
    const run = await (key ? getRun(store, { key: options.run }) : (start ? lookUpRun : findRun)(store, options.run));
    const waits = run?.waits ?? [];
    // A graph takes only the answer that it is waiting for.
    const isGraph = waits.some(({ meta }) => (meta as { source?: unknown } | null)?.source === "graph");
    const wait = ifWaiting || (isGraph && !start) ? true : undefined;
    const to = key ? { key: options.run } : (run?.runId ?? options.run);
    const { status, runId = to as string } = await deliver(store, to, event, payload, { id, by, wait, start });
    if (status === "duplicate") {
      return printResult(
        invocation,
        { runId, status },
        `Run ${quote(runId)} has this delivery already. Nothing was sent.`,
      );
    }
    if (waits.length > 0 && !waits.some((each) => each.name === name)) {
      const awaited = [...new Set(waits.map((each) => quote(each.name)))].slice(0, 5).join(", ");
      invocation.err.line(
        styled("yellow", `The run waits for ${awaited}, so ${quote(name)} is kept for a later wait.`),
      );
    }
    const isNew = start && runId !== run?.runId;
    return printResult(
      invocation,
      { runId, status },
      `Sent ${quote(name)} to ${isNew ? "the new " : ""}run ${quote(runId)}.`,
    );
  });
}

export async function publish(
  invocation: Invocation,
  options: EventOptions & { readonly workflow: string | undefined; readonly tag: readonly string[] },
): Promise<ExitStatus> {
  const { id, by, workflow } = options;
  const tags = parseTagPairs(options.tag);
  const { event, payload } = await prepare(invocation, options);
  const result = await withStore(invocation, "existing", (store) =>
    publishTo(store, event, payload, { id, workflow, tags }, { by }),
  );
  return printResult(invocation, result, `Sent ${quote(options.event)} to ${count(result.delivered, "waiting run")}.`);
}
