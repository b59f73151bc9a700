import { useEffect, useMemo, useState } from "preact/hooks";
import { postQuietly, type Query, type Refusal, refresh, view } from "../server.ts";
import type { SelectionView } from "../shared.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { formatCount, Problem } from "../ui/elements.tsx";
import { announce } from "../ui/toast.tsx";

const AT_ONCE = 4;
const WORDS = {
  retry: {
    verb: "Retry",
    done: "retried",
    effect: "What failed is tried afresh. Steps that finished keep their results.",
  },
  cancel: {
    verb: "Cancel",
    done: "asked to cancel",
    effect: "Workers run their compensations. This cannot be undone.",
  },
};

const runs = (count: number) => `${formatCount(count)} ${count === 1 ? "run" : "runs"}`;

interface Props {
  readonly action: keyof typeof WORDS;
  readonly filters: Query;
  readonly onClose: () => void;
}

/** The runs are fixed when it opens, so it acts on just as many as it said. Closing it stops it. */
export function BulkDialog({ action, filters, onClose }: Props) {
  const [selection, setSelection] = useState<SelectionView | Refusal>();
  const closed = useMemo(() => new AbortController(), []);
  const outcomes = useMemo(() => new Map<string, "changed" | "skipped">(), []);
  const [done, setDone] = useState<number>();
  useEffect(() => {
    view<SelectionView>("selection", { ...filters, action }, closed.signal).then(setSelection, setSelection);
    return () => closed.abort();
  }, []);
  const found = selection instanceof Error ? undefined : selection;
  const { verb, effect } = WORDS[action];

  const apply = async (field: (name: string) => string) => {
    const body = action === "cancel" ? { reason: field("reason").trim() || undefined } : {};
    const left = (found?.runIds ?? []).filter((runId) => !outcomes.has(runId)).values();
    let failure: Refusal | undefined;
    const lane = async () => {
      for (const runId of left) {
        if (closed.signal.aborted || failure) return;
        await postQuietly(["runs", runId, action], body).then(
          () => outcomes.set(runId, "changed"),
          (error: Refusal) =>
            error.status === 404 || error.status === 409 ? outcomes.set(runId, "skipped") : (failure = error),
        );
        setDone(outcomes.size);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
    refresh();
    if (failure) throw new Error(`${failure.message} Press the button again to go on with the rest.`);
    const skipped = [...outcomes.values()].filter((outcome) => outcome === "skipped").length;
    const rest = skipped > 0 ? ` ${runs(skipped)} could not be, and stayed as before.` : "";
    announce(`${runs(outcomes.size - skipped)} ${WORDS[action].done}.${rest}`);
  };

  return (
    <FormDialog
      title={`${verb} every run that matches?`}
      submit={found ? `${verb} ${runs(found.runIds.length)}` : verb}
      isDisabled={!found?.runIds.length}
      isDangerous={action === "cancel"}
      onSubmit={apply}
      onClose={onClose}
    >
      {selection instanceof Error && <Problem error={selection} />}
      {!selection && <p class="hint">Counting…</p>}
      {found && <p>{`${found.isMore ? "The newest " : ""}${runs(found.runIds.length)}. ${effect}`}</p>}
      {found?.isMore && (
        <p class="hint">
          More match. Repeat this, or give the same filters to <code>dacapo {action}</code>, which has no limit.
        </p>
      )}
      {action === "cancel" && (
        <label>
          Reason
          <input name="reason" placeholder="Optional" />
        </label>
      )}
      {found && done !== undefined && (
        <label>
          {`${formatCount(done)} of ${formatCount(found.runIds.length)}`}
          <progress value={done} max={found.runIds.length} />
        </label>
      )}
    </FormDialog>
  );
}
