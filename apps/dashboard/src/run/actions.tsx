import { useState } from "preact/hooks";
import { useKeys } from "../keys.ts";
import { deliver, deliveryId, post, view as load } from "../server.ts";
import type { DeliveryView, RunView } from "../shared.ts";
import { FormDialog, parseField } from "../ui/dialog.tsx";
import { announce } from "../ui/toast.tsx";

interface Props {
  readonly view: RunView;
  readonly onClose: () => void;
}

export function Actions({ view }: { readonly view: RunView }) {
  const { run, story, stage, mayRetry } = view;
  const [open, setOpen] = useState<"send" | "cancel" | "retry">();
  const isLive = run.finishedAt === null;
  const send = isLive && stage !== "cancelling" && (() => setOpen("send"));
  const cancel = isLive && (() => setOpen("cancel"));
  const retry = mayRetry && (() => setOpen("retry"));
  useKeys({ s: send, c: cancel, r: retry });

  const props = { view, onClose: () => setOpen(undefined) };
  return (
    <div class="actions">
      {retry && (
        <button type="button" class={story.action === "retry" ? "primary" : ""} onClick={retry}>
          Retry
        </button>
      )}
      {send && (
        <button type="button" class={story.action === "send" ? "primary" : ""} onClick={send}>
          Send event
        </button>
      )}
      {cancel && (
        <button type="button" onClick={cancel}>
          {stage === "cancelling" ? "Force the cancel" : "Cancel run"}
        </button>
      )}
      {open === "send" && <Send {...props} />}
      {open === "cancel" && <Cancel {...props} />}
      {open === "retry" && <Retry {...props} />}
    </div>
  );
}

const VERDICT_MS_MAX = 3000;
const VERDICT_POLL_MS = 200;

/** Only a worker has the wait's schema, so it gets a moment to say whether the payload passes. */
async function verdictOn(run: string, id: string): Promise<DeliveryView> {
  for (const end = performance.now() + VERDICT_MS_MAX; ; ) {
    const signal = AbortSignal.timeout(VERDICT_MS_MAX);
    const verdict = await load<DeliveryView>("delivery", { run, id }, signal).catch((): DeliveryView => ({}));
    if (verdict.state !== "buffered" || performance.now() > end) return verdict;
    await new Promise((resolve) => setTimeout(resolve, VERDICT_POLL_MS));
  }
}

function Send({ view: { run }, onClose }: Props) {
  // Both are fixed when the dialog opens. So sending again after a lost answer delivers once, and an event meant for
  // a wait that has closed since is refused, where it would otherwise be kept for the next wait of that name.
  const [{ id, waits }, setFixed] = useState(() => ({ id: deliveryId(), waits: run.waits }));
  const [name, setName] = useState(waits[0]?.name ?? "");
  const wait = waits.find((each) => each.name === name);
  const send = async (field: (name: string) => string) => {
    const payload = field("payload").trim() === "" ? null : parseField(field("payload"), "payload");
    const isNew = await deliver(run.runId, { name, payload, id, ...(wait && { wait: wait.id }) });
    const { state, note } = wait ? await verdictOn(run.runId, id) : ({} as DeliveryView);
    if (state === "rejected") {
      setFixed({ id: deliveryId(), waits });
      throw new Error(`The run rejected it. ${note}`);
    }
    if (!isNew) announce("The earlier try had arrived, so nothing more was sent.");
    else if (state === "completed") announce(`Delivered ${name}.`);
    else announce(`Stored ${name} for the run. This page shows whether the run takes it.`);
  };
  return (
    <FormDialog title="Send an event" submit="Send" onSubmit={send} onClose={onClose}>
      <label>
        Event
        <input
          list="awaited"
          required
          spellcheck={false}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <datalist id="awaited">
        {[...new Set(waits.map((each) => each.name))].map((awaited) => (
          <option value={awaited} />
        ))}
      </datalist>
      {name !== "" && !wait && <p class="hint">The run is not waiting for this event. It keeps it until it does.</p>}
      <label>
        Payload, as JSON
        <textarea name="payload" rows={7} placeholder="null" spellcheck={false} autofocus={waits.length > 0} />
      </label>
    </FormDialog>
  );
}

function Cancel({ view: { run, stage }, onClose }: Props) {
  const cancel = async (field: (name: string) => string) => {
    const force = field("force") === "on";
    await post(["runs", run.runId, "cancel"], { reason: field("reason").trim() || undefined, force });
    announce(force ? "Cancelled." : "Cancellation requested.");
  };
  return (
    <FormDialog title="Cancel this run?" submit="Cancel the run" isDangerous onSubmit={cancel} onClose={onClose}>
      <p>A worker signals its running steps, cancels its children and runs its compensations. This cannot be undone.</p>
      <label>
        Reason
        <input name="reason" placeholder="Optional" />
      </label>
      <label class="check">
        <input type="checkbox" name="force" defaultChecked={stage === "cancelling"} />
        Force: end it now, without running its compensations
      </label>
      {run.status === "blocked" && <p class="hint">Without force, a blocked run ends only once it is unblocked.</p>}
    </FormDialog>
  );
}

function Retry({ view: { run, rows }, onClose }: Props) {
  const retry = async (field: (name: string) => string) => {
    await post(["runs", run.runId, "retry"], { step: field("step") || undefined });
    announce("Retry requested.");
  };
  const failed = rows.filter(({ kind, state }) => state === "failed" && (kind === "step" || kind === "child"));
  const isUndoing = run.failedCompensations.length > 0;
  return (
    <FormDialog title="Retry this run?" submit="Retry the run" onSubmit={retry} onClose={onClose}>
      {run.status === "blocked" && <p>A worker replays it again now. If the cause remains, it stays blocked.</p>}
      {isUndoing && <p>The compensations that failed run again. Nothing else does.</p>}
      {run.status === "failed" && !isUndoing && (
        <>
          <p>What failed is tried afresh. Steps that finished keep their results, and do not run again.</p>
          <label>
            Failed step to try afresh
            <select name="step">
              <option value="">The one that ended the run</option>
              {[...new Set(failed.map(({ name }) => name))].map((name) => (
                <option value={name}>{name}</option>
              ))}
            </select>
          </label>
        </>
      )}
    </FormDialog>
  );
}
