import { runLink } from "../route.ts";
import { useLoaded, view } from "../server.ts";
import { formatDuration, labelOf, type Row, type RunRecord, type RunValues, type Span, stateShown } from "../shared.ts";
import { Fact, Problem, Status, Time } from "../ui/elements.tsx";
import { Icon, iconOf } from "../ui/icon.tsx";
import { ErrorChain, Value } from "../ui/value.tsx";
import { Fork } from "./fork.tsx";

interface Props {
  readonly run: RunRecord;
  readonly row: Row | undefined;
  readonly onClear: () => void;
}

/** The values of the selected row, or else of the run. */
export function Inspector({ run, row, onClear }: Props) {
  return (
    <section class="card inspector" aria-label="Details">
      <div class="toolbar">
        {row && <Icon name={iconOf(row)} />}
        <h2>{row ? labelOf(row) : "Run"}</h2>
        {row && (
          <button type="button" class="plain small" onClick={onClear}>
            Show the run
          </button>
        )}
      </div>
      <div class="body" tabIndex={0}>
        {row ? <SpanDetails key={row.id} run={run} row={row} /> : <RunDetails run={run} />}
      </div>
    </section>
  );
}

function RunDetails({ run: { runId, generation, finishedAt, createdAt } }: { readonly run: RunRecord }) {
  const key = JSON.stringify([createdAt, generation, finishedAt]);
  const { data, error } = useLoaded(key, (signal) => view<RunValues>("values", { run: runId }, signal));
  return (
    <>
      <Problem error={error} />
      {data?.error && <ErrorChain error={data.error} />}
      <Value title="Output" value={data?.output} />
      <Value title="Input" value={data?.input} />
    </>
  );
}

const VALUE_TITLES: Partial<Record<Span["kind"], string>> = { wait: "Payload", delivery: "Payload", child: "Output" };
const ATTEMPTS_LISTED_MAX = 50;

function SpanDetails({ run: { runId, owner }, row }: { readonly run: RunRecord; readonly row: Row }) {
  const query = { run: runId, span: String(row.id) };
  const { data: span, error } = useLoaded(JSON.stringify(row), (signal) => view<Span>("span", query, signal));
  const { kind, startedAt, endedAt, until } = row;
  const untilName = kind === "sleep" ? "Until" : kind === "wait" ? "Deadline" : "Next attempt";
  return (
    <>
      <dl class="pairs">
        <Fact name="State">
          <Status value={stateShown(row, owner !== null)} />
        </Fact>
        <Fact name="Started">
          <Time at={startedAt} exact />
        </Fact>
        <Fact name="Took">{endedAt !== null && endedAt > startedAt && formatDuration(endedAt - startedAt)}</Fact>
        <Fact name={untilName}>{until !== undefined && <Time at={until} exact />}</Fact>
        <Fact name="Child run">
          {span?.childRunId && (
            <a class="child-run" href={runLink(span.childRunId)}>
              {span.childRunId}
            </a>
          )}
        </Fact>
        <Fact name="Sent by">{span?.by}</Fact>
        <Fact name="Note">{span?.note}</Fact>
      </dl>
      {kind === "step" && <Fork runId={runId} row={row} />}
      <Problem error={error} />
      {span?.error && <ErrorChain error={span.error} />}
      <Value title={VALUE_TITLES[kind] ?? "Result"} value={span?.value} />
      {span?.attempts && span.attempts.length > 1 && <Attempts attempts={span.attempts} />}
      <Value title="Meta" value={span?.meta} />
      <Value
        title="Memos"
        value={span?.memos && Object.fromEntries(span.memos.map(({ name, value }) => [name, value]))}
      />
    </>
  );
}

function Attempts({ attempts }: { readonly attempts: NonNullable<Span["attempts"]> }) {
  const skipped = Math.max(0, attempts.length - ATTEMPTS_LISTED_MAX);
  return (
    <section class="value" aria-label="Attempts">
      <header>
        <h3>Attempts</h3>
      </header>
      <ol class="attempts">
        {attempts.slice(skipped).map(({ startedAt, endedAt, error }, index) => (
          <li class={error ? "is-failed" : endedAt === null ? "is-pending" : "is-completed"}>
            <span class="number">{skipped + index + 1}</span>
            <span>{error ? error.message : endedAt === null ? "Not finished" : "Finished"}</span>
            <span class="hint">{endedAt !== null && formatDuration(endedAt - startedAt)}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}
