import { useState } from "preact/hooks";
import { go, overviewLink, runsLink } from "../route.ts";
import { BulkDialog } from "../runs/bulk.tsx";
import { type Query, serverNow, useLoaded, view } from "../server.ts";
import { type ActivityView, formatDuration, RANGES, type RunStatus, type WorkflowActivity } from "../shared.ts";
import { Empty, formatCount, Problem, Time } from "../ui/elements.tsx";
import { Chart } from "./chart.tsx";

const sum = (counts: readonly number[]) => counts.reduce((total, count) => total + count, 0);

export function OverviewPage({ query: { range = "24h" } }: { readonly query: Query }) {
  const { data, error, isStale } = useLoaded(
    range,
    (signal) => view<ActivityView>("activity", { range }, signal),
    5000,
  );
  const [retrying, setRetrying] = useState<Query>();
  return (
    <>
      <header class="heading">
        <h1>Overview</h1>
        <select
          aria-label="Range"
          value={range}
          onChange={(event) => go(overviewLink({ range: event.currentTarget.value }))}
        >
          {Object.entries(RANGES).map(([name, { label }]) => (
            <option value={name}>{label}</option>
          ))}
        </select>
      </header>
      <Problem error={error} />
      {!isStale &&
        data?.workflows.map((activity) => (
          <Workflow key={activity.workflow} activity={activity} view={data} onRetry={setRetrying} />
        ))}
      {data?.workflows.length === 0 && (
        <div class="card">
          <Empty title="No runs yet">Each workflow appears here with its first run.</Empty>
        </div>
      )}
      <p class="hint">Only runs that are still stored are counted, each by how it stands now.</p>
      {retrying && <BulkDialog action="retry" filters={retrying} onClose={() => setRetrying(undefined)} />}
    </>
  );
}

interface Props {
  readonly activity: WorkflowActivity;
  readonly view: ActivityView;
  readonly onRetry: (filters: Query) => void;
}

const SHOWN_STATUSES: readonly RunStatus[] = ["running", "waiting", "blocked", "failed"];

function Workflow({ activity, view: { from, bucketMs }, onRetry }: Props) {
  const { workflow, counts, backlog, completed, failed, causes, failuresRead } = activity;
  const ungrouped = (counts.failed ?? 0) - sum(causes.map(({ count }) => count));
  return (
    <section class="card workflow" aria-label={workflow}>
      <div class="summary">
        <div>
          <h2>
            <a href={runsLink({ workflow })}>{workflow}</a>
          </h2>
          <div class="figures">
            {backlog && (
              <div class="backlog" title="Runs that are due and have no worker">
                <span>Backlog</span> <strong>{formatCount(backlog.due)}</strong>{" "}
                {backlog.dueSince !== null && <span>oldest {formatDuration(serverNow() - backlog.dueSince)}</span>}
              </div>
            )}
            {SHOWN_STATUSES.map((status) => (
              <a href={runsLink({ workflow, status })} class={counts[status] ? `is-${status} has-runs` : ""}>
                <span>{status}</span> <strong>{formatCount(counts[status] ?? 0)}</strong>
              </a>
            ))}
          </div>
        </div>
        <Chart from={from} bucketMs={bucketMs} completed={completed} failed={failed} />
      </div>
      {causes.map(({ cause, count, lastAt }) => (
        <div class="failure" key={cause}>
          <strong>{formatCount(count)}</strong>
          <a href={runsLink({ workflow, status: "failed", cause })}>{cause}</a>
          <span class="hint">
            last <Time at={lastAt} />
          </span>
          <button type="button" class="small" onClick={() => onRetry({ workflow, status: "failed", cause })}>
            Retry all
          </button>
        </div>
      ))}
      {ungrouped > 0 && (
        <p class="failure hint">
          {`${formatCount(ungrouped)} more failed. These are the commonest causes among the newest ${formatCount(failuresRead)}.`}
        </p>
      )}
    </section>
  );
}
