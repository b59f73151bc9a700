import type { WorkflowDefinition, WorkflowOptions } from "../definition.ts";
import { chunkText, cursorText } from "../log/encode.ts";
import type { DataOf } from "../log/events.ts";
import type { NewRun } from "../store/contract.ts";
import { after, parseDuration, toIso } from "../time.ts";
import type { Encoded } from "../values/json.ts";
import { noteText } from "./note.ts";

/** What happens to a run once it has completed or been cancelled. */
export type Keeping = Pick<DataOf<"run-started">, "retentionMs" | "holdKey">;

export function keepingOf({ retention, holdKey }: WorkflowOptions): Keeping {
  return {
    retentionMs: retention === undefined ? undefined : parseDuration(retention),
    holdKey: holdKey ? true : undefined,
  };
}

export interface RunStart extends Pick<DataOf<"run-started">, "nonce" | "key" | "parent" | "traceparent"> {
  readonly runId: string;
  readonly input: Encoded;
  readonly now: number;
}

export function newRun({ name: workflow, options }: WorkflowDefinition, start: RunStart): NewRun {
  const { runId, input, nonce, key, parent, traceparent, now } = start;
  const timeoutMs = options.timeout === undefined ? undefined : parseDuration(options.timeout);
  const deadline = timeoutMs === undefined ? undefined : toIso(after(now, timeoutMs));
  const data = { workflow, input, nonce, generation: 0, key, parent, timeoutMs, deadline, traceparent };
  const text = chunkText([cursorText(0, now, "run-started", "", { ...data, ...keepingOf(options) })]);
  return { runId, workflow, nonce, key: key ?? null, note: noteText({ parent }), log: [{ start: 0, count: 1, text }] };
}
