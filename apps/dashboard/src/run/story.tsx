import { type Mismatch, type OperationRef, type RunView, revealInvisible } from "../shared.ts";
import { Icon } from "../ui/icon.tsx";

/** Why the run is where it is, and what to do. */
export function Story({ view: { run, story, stage, thrown } }: { readonly view: RunView }) {
  const { blocked } = run;
  const calm = stage === "completed" ? "check" : stage === "cancelled" ? "info" : "clock";
  return (
    <section class={`story tone-${story.tone} is-${stage}`} aria-label="Where it stands">
      <Icon name={story.tone === "fine" ? calm : story.action === "approve" ? "wait" : "alert"} />
      <div>
        <p class="sentence">{revealInvisible(story.sentence)}</p>
        {story.advice && <p class="advice">{story.advice}</p>}
        {blocked?.mismatch && <Difference mismatch={blocked.mismatch} thrown={thrown} />}
        {blocked && (
          <details>
            <summary>The worker's message</summary>
            <p>{blocked.message}</p>
          </details>
        )}
      </div>
    </section>
  );
}

function Difference({ mismatch, thrown }: { readonly mismatch: Mismatch; readonly thrown: string | undefined }) {
  const { reason, recorded, asked, after } = mismatch;
  // With nothing on either side, the two differ in how the run ended, which the worker's message says.
  if ((reason !== "operations" && reason !== "ended") || recorded.length + asked.length === 0) return null;
  return (
    <div class="mismatch" role="group" aria-label="Mismatch">
      <Side title="Both agree up to" operations={after ? [after] : []} otherwise="the start of the run" />
      <Side title="Then the log recorded" operations={recorded} otherwise="nothing more" />
      <Side
        title={thrown ? "But the code threw" : "But the code asked for"}
        operations={asked}
        otherwise={thrown ?? (reason === "ended" ? "nothing: it returned" : "nothing")}
      />
    </div>
  );
}

function Side(props: { title: string; operations: readonly OperationRef[]; otherwise: string }) {
  return (
    <div>
      <h3>{props.title}</h3>
      {props.operations.length === 0 && <p class="hint">{props.otherwise}</p>}
      {props.operations.map(({ kind, name, n }) => (
        <p>
          <span class="hint">{kind}</span> <code>{name}</code> {n > 0 && <span class="hint">call {n + 1}</span>}
        </p>
      ))}
    </div>
  );
}
