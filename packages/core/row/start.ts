import type { WorkflowDefinition } from "../definition.ts";
import { chunkText, cursorText } from "../log/encode.ts";
import type { DataOf } from "../log/events.ts";
import type { Feature } from "../log/features.ts";
import type { NewRun, StoreFeatures } from "../store/contract.ts";
import { after, toIso } from "../time.ts";
import { charsToNote, noteText, type RunNote } from "./note.ts";
import { type RunTerms, type TermsRequest, termsOf } from "./terms.ts";

export { type Keeping, keepingOf } from "./terms.ts";

export interface RunStart extends Pick<DataOf<"run-started">, "nonce" | "key" | "parent" | "traceparent"> {
  readonly runId: string;
  readonly now: number;
  readonly features?: StoreFeatures | undefined;
  readonly startAt?: number | undefined;
  readonly scheduledAt?: number | undefined;
  /** Further members of the row's note. */
  readonly note?: object | undefined;
}

/** The texts of a generation's first events. A release that would run it wrongly is stopped by the later ones. */
export function openingEvents(
  seq: number,
  now: number,
  { hasFailureHandler, concurrency: _, ...terms }: RunTerms,
  data: Omit<DataOf<"run-started">, "workflow" | "input" | "generation">,
  required: readonly Feature[] = [],
): string[] {
  const features = hasFailureHandler ? [...required, "onFailure"] : required;
  return [
    cursorText(seq, now, "run-started", "", { ...terms, generation: 0, ...data }),
    ...features.map((feature, index) => cursorText(seq + 1 + index, now, "feature-required", feature, {})),
  ];
}

/** The part of a new run that parks it until an instant. */
export function heldUntil(dueAt: number, now: number, note: RunNote): Pick<NewRun, "note" | "restore"> {
  return {
    note: noteText({ ...note, parked: { status: "sleeping", wakeAt: toIso(dueAt) } }),
    restore: { inbox: [], state: { status: "sleeping" }, createdAt: now, dueAt },
  };
}

export function runFrom(terms: RunTerms, start: RunStart): NewRun {
  const { runId, nonce, key, parent, traceparent, now, features } = start;
  const { workflow, timeoutMs, group, priority, tags, concurrency } = terms;
  const startAt = start.startAt !== undefined && start.startAt > now ? start.startAt : undefined;
  const deadline = timeoutMs === undefined ? undefined : after(startAt ?? now, timeoutMs);
  const iso = (ms: number | undefined) => (ms === undefined ? undefined : toIso(ms));
  const scheduledAt = iso(start.scheduledAt ?? start.startAt);
  const data = { nonce, key, parent, deadline: iso(deadline), traceparent, startAt: iso(startAt), scheduledAt };
  const events = openingEvents(0, now, terms, data, startAt === undefined ? [] : ["startAt"]);
  const note = { parent, concurrency, chars: charsToNote(terms.input.text.length), ...start.note };
  return {
    runId,
    workflow,
    nonce,
    key: key ?? null,
    log: [{ start: 0, count: events.length, text: chunkText(events) }],
    ...(startAt === undefined ? { note: noteText(note) } : heldUntil(startAt, now, { ...note, heldBy: "start" })),
    ...(group !== undefined && { group }),
    ...(priority !== undefined && { priority }),
    ...(tags && { tags }),
    ...(deadline !== undefined && features?.flow && { endsAt: deadline }),
  };
}

/** A run of this workflow, by its options. Rejects as `termsOf` does. */
export async function planRun(definition: WorkflowDefinition, start: RunStart & TermsRequest): Promise<NewRun> {
  return runFrom(await termsOf(definition, start), start);
}
