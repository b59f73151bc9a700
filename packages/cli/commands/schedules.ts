import { quote } from "../../core/errors.ts";
import { listSchedules, pauseSchedule, resumeSchedule, triggerSchedule } from "../../dacapo/index.ts";
import { describeTiming, formatRelative } from "../../http/story/index.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { printNextPage, printResult } from "../output/answers.ts";
import { styled } from "../output/printer.ts";
import { storeLabel, withStore } from "../stores.ts";

export async function schedules(
  invocation: Invocation,
  options: { limit: number | undefined; after: string | undefined },
): Promise<ExitStatus> {
  const { out, err, json } = invocation;
  const page = await withStore(invocation, "existing", (store) => listSchedules(store.readOnly(), options));
  if (json) return printResult(invocation, page, "");
  const rows = page.schedules.map((schedule) => {
    const { id, workflow, paused, nextAt, lastRunId, error } = schedule;
    const next = nextAt === null ? "" : `${nextAt} (${formatRelative(Date.parse(nextAt), Date.now())})`;
    const last = error === null ? (lastRunId ?? "") : styled("red", error);
    return [id, workflow, describeTiming(schedule), paused ? styled("yellow", "paused") : next, last, ""];
  });
  if (rows.length === 0) err.line(`No schedules found in ${storeLabel(invocation)}.`);
  else out.table(["ID", "WORKFLOW", "WHEN", "NEXT", "LAST RUN", ""], rows);
  printNextPage(invocation, page.next);
  return EXIT.done;
}

export function schedule(
  invocation: Invocation,
  { action, id }: { action: "pause" | "resume" | "trigger"; id: string },
): Promise<ExitStatus> {
  return withStore(invocation, "existing", async (store) => {
    if (action === "trigger") {
      const { runId } = await triggerSchedule(store, id);
      return printResult(invocation, { id, runId }, `Run ${quote(runId)} is queued.`);
    }
    const paused = action === "pause";
    await (paused ? pauseSchedule : resumeSchedule)(store, id);
    return printResult(
      invocation,
      { id, paused },
      `The schedule ${quote(id)} ${paused ? "is paused" : "goes on from its next tick"}.`,
    );
  });
}
