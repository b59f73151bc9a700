import { cell } from "../cell.ts";
import { token } from "../server.ts";
import type { Approval } from "../shared.ts";

export type Verb = "approve" | "edit" | "reject";

/** A decision in the making. It holds the approval as it was shown, so that no refresh changes what is being decided. */
export interface Draft {
  readonly approval: Approval;
  readonly verb: Verb;
  /** The edit or the reason, as typed. */
  readonly text: string;
}

const KEY = "dacapo.draft";

/** The tab keeps it, so it outlasts a reload too. */
export const draft = cell<Draft | null>(null);
try {
  draft.set(JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Draft | null);
} catch {}
draft.subscribe(() => {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft.get()));
  } catch {}
});

/** An edit that a worker refuses is asked again under a new id, and should not have to be typed again. */
export const sentEdits = new Map<string, string>();
export const subjectOf = ({ runId, asker, title, input }: Approval): string =>
  JSON.stringify([runId, asker, title, input]);

token.subscribe(() => {
  if (token.get()) return;
  draft.set(null);
  sentEdits.clear();
});
