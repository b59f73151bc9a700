import { checkOptions } from "../../core/arguments.ts";
import { messageOf } from "../../core/errors.ts";
import { noteOf } from "../../core/row/note.ts";
import type { RunRow, StoreReader } from "../../core/store/contract.ts";
import { type PageOptions, takePage } from "../verbs/inspect.ts";
import { isoOrNull } from "../verbs/record.ts";
import { pagesOf } from "../verbs/select.ts";
import { checkStore } from "../verbs/store.ts";
import { LISTING_KEY, SET_AT_RUN_TIME, stateOf } from "./row.ts";

export interface ScheduleRecord {
  readonly id: string;
  readonly workflow: string;
  /** Whether it is in its workflow's options, and not made by `setSchedule`. */
  readonly inCode: boolean;
  /** Either `cron` and `timezone` are set, or `everyMs` is. */
  readonly cron: string | null;
  readonly timezone: string | null;
  readonly everyMs: number | null;
  readonly overlap: "skip" | "allow";
  readonly catchUpMs: number | null;
  readonly input: unknown;
  readonly paused: boolean;
  /** ISO text, or null while paused. It is in the past while no worker takes the tick. */
  readonly nextAt: string | null;
  readonly lastRunId: string | null;
  /** Why the schedule cannot start its runs. */
  readonly error: string | null;
}

export interface SchedulePage {
  /** Newest first. */
  readonly schedules: ScheduleRecord[];
  readonly next: string | null;
}

const NOTHING_KNOWN = {
  workflow: "",
  cron: null,
  timezone: null,
  everyMs: null,
  overlap: "skip",
  catchUpMs: null,
  input: null,
  paused: false,
  nextAt: null,
  lastRunId: null,
} as const;

export function scheduleRecordOf(row: RunRow): ScheduleRecord {
  const inCode = row.workflow !== SET_AT_RUN_TIME;
  try {
    const state = stateOf(row);
    const { cron = null, timezone = null, everyMs = null, overlap, catchUpMs = null } = state.timings[0].timing;
    return {
      id: state.id,
      workflow: state.workflow,
      inCode,
      cron,
      timezone,
      everyMs,
      overlap,
      catchUpMs,
      input: JSON.parse(state.terms?.input.text ?? "null"),
      paused: state.isPaused === true,
      nextAt: isoOrNull(state.nextAt),
      lastRunId: state.lastRunId ?? null,
      error: noteOf(row).blocked?.message ?? null,
    };
  } catch (error) {
    // One that is damaged or sealed must not hide the others.
    return { id: row.runId, ...NOTHING_KNOWN, inCode, error: messageOf(error) };
  }
}

export async function listSchedules(store: StoreReader, options: PageOptions = {}): Promise<SchedulePage> {
  checkStore(store);
  checkOptions(options, ["limit", "after"], "listSchedules");
  const { rows, next } = await takePage(options, async function* (page) {
    for await (const batch of pagesOf(store, { key: LISTING_KEY, ...page }))
      yield batch.filter((row) => row.finishedAt === null);
  });
  return { schedules: rows.map(scheduleRecordOf), next };
}
