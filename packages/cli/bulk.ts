import { refusal } from "../core/errors.ts";
import type { EventStore, RunStatus } from "../core/store/contract.ts";
import { decodeText } from "../core/values/text.ts";
import { type BulkResult, countRuns, listRuns, type RunFilters } from "../dacapo/index.ts";
import { splitLines } from "../transfer/text.ts";
import { type FilterFlags, filtersOf } from "./filters.ts";
import type { ExitStatus, Invocation } from "./invocation.ts";
import { printResult } from "./output/answers.ts";
import { Progress } from "./output/progress.ts";
import { count } from "./output/safe-text.ts";
import { withStore } from "./stores.ts";

export interface BulkFlags extends FilterFlags {
  readonly yes: boolean;
}

interface Action {
  readonly verb: string;
  readonly done: string;
  /** Those that it acts on, unless `--status` is given. */
  readonly statuses: readonly RunStatus[];
}

/** Where no line can be redrawn, as in a log, progress is a new line for each so many runs. */
const RUNS_A_LINE = 1000;

const hasFilter = (filters: RunFilters) => Object.values(filters).some((filter) => filter !== undefined);

export function checkOneRun(flags: FilterFlags): void {
  if (hasFilter(filtersOf(flags))) throw refusal("bad-request", "Give either a run's id or filters, not both.");
}

async function isConfirmed({ shell }: Invocation, question: string): Promise<boolean> {
  if (!shell.stdin.isTTY) throw refusal("bad-request", "There is no terminal to ask on. Add --yes to go ahead.");
  shell.stderr.write(`${question} [y/N] `);
  for await (const line of splitLines(decodeText(shell.stdin, "The answer"))) return /^\s*y(es)?\s*$/i.test(line);
  return false;
}

/** Says how many runs match, asks, and shows its progress. */
export function inBulk(
  invocation: Invocation,
  flags: BulkFlags,
  { verb, done, statuses }: Action,
  change: (store: EventStore, filters: RunFilters, onProgress: (sofar: BulkResult) => void) => Promise<BulkResult>,
): Promise<ExitStatus> {
  const { err } = invocation;
  const given = filtersOf(flags);
  if (!hasFilter(given))
    throw refusal("bad-request", "Give a run's id, or a filter such as --workflow NAME or --status STATUS.");
  return withStore(invocation, "existing", async (store) => {
    const filters = { ...given, status: given.status ?? statuses };
    // Runs that are started while the question is on the screen were not counted, and so are left alone.
    const [newest] = (await listRuns(store, { ...filters, limit: 1 })).runs;
    if (newest && store.features?.search) filters.createdBefore = Date.parse(newest.createdAt) + 1;
    const counts = Object.entries(newest ? await countRuns(store, filters) : {}).filter(([, runs]) => runs > 0);
    const matched = counts.reduce((sum, [, runs]) => sum + runs, 0);
    const untouched = { matched, changed: 0, skipped: 0 };
    if (matched === 0) return printResult(invocation, untouched, "No run matches.");

    const byStatus = counts.map(([status, runs]) => count(runs, status, status)).join(", ");
    err.line(`${count(matched, "run matches", "runs match")}: ${byStatus}.`);
    if (!flags.yes && !(await isConfirmed(invocation, `${verb} ${count(matched, "run")}?`))) {
      return printResult(invocation, untouched, "Nothing was changed.");
    }

    const progress = new Progress(err);
    let lines = 0;
    const result = await change(store, filters, ({ changed, skipped }) => {
      const label = () => `${(changed + skipped).toLocaleString("en-US")} of ${count(matched, "run")}`;
      progress.show(changed + skipped, matched, label);
      if (!err.isTerminal && lines < (lines = Math.floor((changed + skipped) / RUNS_A_LINE))) err.line(label());
    }).finally(() => progress.clear());
    const rest = result.skipped > 0 ? ` ${count(result.skipped, "run")} could not be, and stayed as before.` : "";
    return printResult(
      invocation,
      { matched, ...result },
      `${count(result.changed, "run is", "runs are")} ${done}.${rest}`,
    );
  });
}
