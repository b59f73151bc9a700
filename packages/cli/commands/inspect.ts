import { isProblem } from "../../core/errors.ts";
import { checkCount } from "../../core/limits.ts";
import { countRuns, getHistory, listRuns, type RunRecord } from "../../dacapo/index.ts";
import { explain, type Facts, factsOf, formatRelative, stageOf, timelineOf } from "../../http/story/index.ts";
import { type FilterFlags, filtersOf } from "../filters.ts";
import { findRun } from "../find-run.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { printNextPage } from "../output/answers.ts";
import { styled } from "../output/printer.ts";
import { printStory, statusText } from "../output/run-story.ts";
import { shorten } from "../output/safe-text.ts";
import { storeLabel, withStore } from "../stores.ts";

interface ListOptions extends FilterFlags {
  readonly limit: number | undefined;
  readonly after: string | undefined;
}

const PAGE_RUNS_MAX = 1000;
const DETAIL_CHARS_MAX = 200;

export async function list(invocation: Invocation, { limit = 50, after, ...flags }: ListOptions): Promise<ExitStatus> {
  const { out, err, json } = invocation;
  checkCount(limit, "--limit", 1);
  const query = filtersOf(flags);
  const runs: RunRecord[] = [];
  const facts: Facts[] = [];
  let next = after;
  try {
    await withStore(invocation, "existing", async (store) => {
      do {
        const size = Math.min(limit - runs.length, PAGE_RUNS_MAX);
        const page = await listRuns(store.readOnly(), { ...query, limit: size, after: next });
        runs.push(...page.runs);
        if (!json)
          facts.push(...(await Promise.all(page.runs.map((run) => factsOf(store.readOnly(), run, Date.now())))));
        next = page.next ?? undefined;
      } while (next !== undefined && runs.length < limit);
    });
  } catch (error) {
    // In a new project the default store is yet to be made.
    if (invocation.store !== undefined || !isProblem(error, "not-found")) throw error;
  }

  const now = Date.now();
  const row = (run: RunRecord, index: number) => [
    run.runId,
    run.workflow,
    statusText(stageOf(run, facts[index])),
    styled("dim", formatRelative(Date.parse(run.createdAt), now)),
    shorten(explain(run, now, facts[index]).sentence, DETAIL_CHARS_MAX),
  ];
  if (json) out.json({ runs, next: next ?? null });
  else if (runs.length === 0) err.line(`No runs found in ${storeLabel(invocation)}.`);
  else {
    out.table(["ID", "WORKFLOW", "STATUS", "STARTED", "DETAIL"], runs.map(row));
    printNextPage(invocation, next);
  }
  return EXIT.done;
}

export async function count(invocation: Invocation, flags: FilterFlags): Promise<ExitStatus> {
  const filters = filtersOf(flags);
  const counts = await withStore(invocation, "existing", (store) => countRuns(store.readOnly(), filters));
  const found = Object.entries(counts).filter(([, runs]) => runs > 0);
  const total = found.reduce((sum, [, runs]) => sum + runs, 0);
  const rows = [...found, ["total", total] as const].map(([status, runs]) => [statusText(status), `${runs}`]);
  if (invocation.json) invocation.out.json({ counts, total });
  else invocation.out.table(["STATUS", "RUNS"], rows);
  return EXIT.done;
}

export function show(invocation: Invocation, options: { run: string; all: boolean }): Promise<ExitStatus> {
  const { out, err, json } = invocation;
  return withStore(invocation, "existing", async (store) => {
    const run = await findRun(store.readOnly(), options.run);
    // A run whose log is damaged is the one that an operator most needs to see.
    const events = await getHistory(store.readOnly(), run.runId, { generations: "current" }).catch((error: unknown) => {
      if (!isProblem(error, "corrupt-log") && !isProblem(error, "unsupported")) throw error;
      return void err.line(styled("red", error.message));
    });
    const now = Date.now();
    const timeline = events && timelineOf(events);
    const explanation = explain(run, now, timeline ?? (await factsOf(store.readOnly(), run, now)));
    if (json) {
      const output = timeline?.end?.type === "run-completed" ? timeline.end.data.output : null;
      const { sentence, advice = null } = explanation;
      out.json({
        ...run,
        summary: sentence,
        advice,
        input: timeline?.start?.data.input ?? null,
        output,
        events: events ?? null,
      });
    } else printStory(invocation, { run, explanation, timeline, now }, options.all);
    return events ? EXIT.done : EXIT.bad;
  });
}
