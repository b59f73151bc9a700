import { useState } from "preact/hooks";
import { go, runLink } from "../route.ts";
import { post, randomSuffix } from "../server.ts";
import { labelOf, type Row } from "../shared.ts";
import { FormDialog } from "../ui/dialog.tsx";

export function Fork({ runId, row }: { readonly runId: string; readonly row: Row }) {
  // Chosen when the dialog opens, so that sending again after a lost answer makes one fork.
  const [forkId, setForkId] = useState<string>();
  const fork = async () => {
    const made = await post<{ runId: string }>(["runs", runId, "fork"], { step: row.name, n: row.n, runId: forkId });
    go(runLink(made.runId));
  };
  return (
    <div>
      <button
        type="button"
        class="small"
        onClick={() => setForkId(`${runId.slice(0, 400).toWellFormed()}-fork-${randomSuffix().slice(-6)}`)}
      >
        Fork from here
      </button>
      {forkId !== undefined && (
        <FormDialog
          title={`Fork from ${labelOf(row)}?`}
          submit="Fork the run"
          onSubmit={fork}
          onClose={() => setForkId(undefined)}
        >
          <p>
            A new run keeps the results from before this step. It runs this step and all later ones again, with new
            idempotency keys, so their effects happen again. This run stays as it is.
          </p>
          <label>
            Id of the new run
            <input
              required
              spellcheck={false}
              value={forkId}
              onInput={(event) => setForkId(event.currentTarget.value)}
            />
          </label>
        </FormDialog>
      )}
    </div>
  );
}
