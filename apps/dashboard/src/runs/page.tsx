import { useEffect, useState } from "preact/hooks";
import { moveFocus, useKeys } from "../keys.ts";
import { go, replace, runLink, runsLink } from "../route.ts";
import { type Query, useLoaded, view } from "../server.ts";
import type { CountsView, Overview, RunStatus, RunSummary, RunsView } from "../shared.ts";
import { Empty, formatCount, Pager, Problem, Status, Time } from "../ui/elements.tsx";
import { Search } from "../ui/search.tsx";
import { BulkDialog } from "./bulk.tsx";
import { Chips, filtersIn, MoreFilters } from "./filters.tsx";

/** What needs a person comes first. */
const STATUSES: readonly RunStatus[] = [
  "blocked",
  "failed",
  "waiting",
  "running",
  "retrying",
  "sleeping",
  "pending",
  "completed",
  "cancelled",
];

const FINISHED = ["completed", "failed", "cancelled"];
const TYPING_PAUSE_MS = 150;
const RUN_LINKS = ".runs a.run-id";

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

export function RunsPage({ query, overview }: { readonly query: Query; readonly overview: Overview | undefined }) {
  const { status, workflow, after } = query;
  const filters = filtersIn(query);
  const search = useSettled(query.search?.trim() ?? "");
  const asked = { ...filters, after, search };
  const [bulk, setBulk] = useState<"retry" | "cancel">();
  const counted = { ...filters, search, status: undefined, cause: undefined };
  const counts = useLoaded(JSON.stringify(counted), (signal) => view<CountsView>("counts", counted, signal), 3000);
  const isFiltered = Object.values(filters).some(Boolean);
  const { data, error, isStale } = useLoaded(
    JSON.stringify(asked),
    (signal) => view<RunsView>("runs", asked, signal),
    2000,
  );
  const workflows = [
    ...new Set([overview?.workflows ?? [], data?.runs.map((run) => run.workflow) ?? [], workflow ?? []].flat()),
  ];
  useKeys({ j: () => moveFocus(RUN_LINKS, 1), k: () => moveFocus(RUN_LINKS, -1) });

  return (
    <>
      <h1 class="unseen">Runs</h1>
      <Counts counts={counts.isStale ? undefined : counts.data?.counts} filters={filters} />
      <section class="card">
        <div class="toolbar">
          <Search
            label="Search by the start of an id or key"
            value={query.search ?? ""}
            onInput={(search) => replace(runsLink({ ...filters, search }))}
            onLeave={() => moveFocus(RUN_LINKS, 1)}
          />
          <select
            aria-label="Workflow"
            value={workflow ?? ""}
            onChange={(event) => go(runsLink({ ...filters, workflow: event.currentTarget.value }))}
          >
            <option value="">All workflows</option>
            {workflows.sort().map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
          <MoreFilters filters={filters} />
          {(status === "failed" || status === "blocked") && (
            <button type="button" onClick={() => setBulk("retry")}>
              Retry all
            </button>
          )}
          {isFiltered && !FINISHED.includes(status ?? "") && (
            <button type="button" onClick={() => setBulk("cancel")}>
              Cancel all
            </button>
          )}
        </div>
        <Chips filters={filters} />
        <Problem error={error} />
        {data && data.runs.length > 0 && <Table runs={data.runs} isStale={isStale} />}
        {data?.runs.length === 0 && data.next === null && <NoRuns isFiltered={Object.values(asked).some(Boolean)} />}
      </section>
      {bulk && (
        <BulkDialog
          action={bulk}
          filters={{ ...filters, search: query.search?.trim() }}
          onClose={() => setBulk(undefined)}
        />
      )}
      <Pager
        first={after && runsLink(filters)}
        next={data?.next ? runsLink({ ...filters, after: data.next }) : undefined}
      />
    </>
  );
}

function Counts({ counts, filters }: { readonly counts: CountsView["counts"] | undefined; readonly filters: Query }) {
  const total = counts && Object.values(counts).reduce((sum, count) => sum + count, 0);
  return (
    <nav class="counts" aria-label="Runs by status">
      {[undefined, ...STATUSES].map((status) => {
        const count = status ? counts && (counts[status] ?? 0) : total;
        return (
          <a
            href={runsLink({ ...filters, status, cause: undefined })}
            class={`is-${status ?? "all"} ${count ? "has-runs" : ""}`}
            aria-current={status === (filters.status || undefined) ? "true" : undefined}
          >
            <span>{status ?? "all"}</span> <strong>{count === undefined ? "–" : formatCount(count)}</strong>
          </a>
        );
      })}
    </nav>
  );
}

function Table({ runs, isStale }: { readonly runs: readonly RunSummary[]; readonly isStale: boolean }) {
  return (
    <table class="runs" aria-busy={isStale}>
      <thead>
        <tr>
          <th>Status</th>
          <th>Run</th>
          <th>Workflow</th>
          <th>Where it stands</th>
          <th>Started</th>
        </tr>
      </thead>
      <tbody>
        {runs.map(({ runId, key, workflow, status, stage, story, createdAt }) => (
          <tr key={runId} class={`tone-${story.tone} is-${status}`}>
            <td>
              <Status value={stage} />
            </td>
            <td>
              <a class="run-id" href={runLink(runId)} title={story.sentence}>
                {runId}
              </a>
              {key !== null && <span class="run-key">{key}</span>}
            </td>
            <td>{workflow}</td>
            <td class="sentence">{story.sentence}</td>
            <td>
              <Time at={createdAt} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function NoRuns({ isFiltered }: { readonly isFiltered: boolean }) {
  return isFiltered ? (
    <Empty title="No run matches">
      Search goes by the start of an id or key, and by case. <a href={runsLink()}>Show all runs</a>
    </Empty>
  ) : (
    <Empty title="No runs yet">
      Start one with <code>dacapo run NAME</code> or <code>startRun()</code>, and it appears here.
    </Empty>
  );
}
