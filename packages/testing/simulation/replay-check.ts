import { quote } from "../../core/errors.ts";
import type { CursorEvent, ExternalEvent } from "../../core/log/events.ts";
import { isExternal } from "../../core/log/events.ts";
import { replay } from "../../core/machine/replay.ts";
import { getHistory } from "../../dacapo/index.ts";
import { createHost } from "../../runtime/pass/host.ts";
import type { Execution } from "./execution.ts";
import { type Catalogue, Instrumented } from "./instrument.ts";
import type { RunLedger, Stretch } from "./ledger.ts";
import { failureOf, newExecution } from "./worker.ts";
import type { World } from "./world.ts";

const ENTRY_CHARS_MAX = 300;

/**
 * Replays what each execution wrote, and holds the replay's trace against the one that wrote it: after that
 * execution's last event, or with `everyPrefix`, after each of them.
 */
export async function checkReplays(world: World, catalogue: Catalogue, everyPrefix: boolean): Promise<void> {
  for (const run of world.ledger.runs.values()) {
    if (!(await world.store.get(run.runId))) continue;
    const history = await getHistory(world.store, run.runId, { generations: "all" });
    // A request to retry would have the replay go past the log that it is given.
    const inbox = JSON.stringify(history.filter((event) => isExternal(event) && event.type !== "retry-requested"));
    for (const stretch of run.stretches) {
      for (let to = everyPrefix ? stretch.from + 1 : stretch.to; to <= stretch.to && !world.failure; to++) {
        const replayed = await replayUpTo(world, catalogue, run, stretch, to, inbox);
        const written = stretch.execution.trace;
        // A transaction's result is durable before the code sees it, so there the log may be ahead of its writer.
        const end = isTransactionResult(run, to - 1) ? written.length : undefined;
        if (replayed) compare(world, run, written, replayed.trace.slice(0, end));
      }
    }
  }
}

function isTransactionResult({ events }: RunLedger, seq: number): boolean {
  const result = events[seq];
  if (result?.type !== "step-completed") return false;
  const { name, data } = result;
  return events.some((e) => e.type === "step-started" && e.data.transaction && e.name === name && e.data.n === data.n);
}

export function checkStaleWaiters(world: World): void {
  for (const { stretches } of world.ledger.runs.values()) {
    // Only a generation's last execution knows whether the code came back for a race's loser.
    for (const { execution } of new Map(stretches.map((stretch) => [stretch.generationStart, stretch])).values()) {
      const message = execution.staleWaiters.complaint;
      if (message) world.fail({ kind: "stale-waiter", message });
    }
  }
}

async function replayUpTo(
  world: World,
  catalogue: Catalogue,
  run: RunLedger,
  { generationStart }: Stretch,
  to: number,
  inbox: string,
): Promise<Execution | undefined> {
  // A replay hands the history's own values to the code, which may change them.
  const cursor = JSON.parse(JSON.stringify(run.events.slice(generationStart, to))) as CursorEvent[];
  const [start] = cursor;
  const execution = newExecution(world, run, start?.type === "run-started" ? start.data.generation : 0);
  const workflows = new Instrumented(catalogue, (ctx, code) => execution.run(ctx, code));
  try {
    const history = { runId: run.runId, cursor, inbox: JSON.parse(inbox) as ExternalEvent[] };
    await replay(
      workflows.named(run.workflow),
      history,
      createHost({ limits: world.store.limits, now: () => world.time.now() }),
    );
    return execution;
  } catch (error) {
    world.fail(failureOf(error));
    return undefined;
  }
}

/** The writer may have gone further than its log, so the replay's trace need only be the beginning of its own. */
function compare(world: World, run: RunLedger, written: readonly string[], replayed: readonly string[]): void {
  const at = replayed.findIndex((entry, index) => entry !== written[index]);
  if (at < 0) return;
  const show = (entry = "did nothing more") =>
    entry.length > ENTRY_CHARS_MAX ? `${entry.slice(0, ENTRY_CHARS_MAX)}…` : entry;
  world.fail({
    kind: "replay",
    message:
      `A replay of ${quote(run.workflow)} went another way. ${at === 0 ? "At its start" : `After it ${show(written[at - 1])}`}, ` +
      `the code ${show(written[at])}; on replay it ${show(replayed[at])}.`,
  });
}
