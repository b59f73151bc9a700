import { useEffect, useMemo } from "preact/hooks";
import { ApprovalCard } from "../approvals/card.tsx";
import { replace, runLink, runsLink } from "../route.ts";
import { type Query, useLoaded } from "../server.ts";
import { formatDuration, type RunView } from "../shared.ts";
import { Copy, Empty, Fact, Problem, Status, Time } from "../ui/elements.tsx";
import { Json } from "../ui/value.tsx";
import { Actions } from "./actions.tsx";
import { Diagram } from "./diagram.tsx";
import { Inspector } from "./inspector.tsx";
import { loadRun } from "./load.ts";
import { Story } from "./story.tsx";
import { Stream } from "./stream.tsx";
import { Waterfall } from "./waterfall.tsx";

const showInspector = () => document.querySelector(".inspector")?.scrollIntoView({ block: "nearest" });

export function RunPage({ runId, query }: { readonly runId: string; readonly query: Query }) {
  const { data, error } = useLoaded<RunView>(runId, (signal, previous) => loadRun(runId, signal, previous), 1000);
  const selected = useMemo(() => data?.rows.find(({ id }) => String(id) === query.row), [data?.rows, query.row]);
  const select = (id: number | undefined) => replace(runLink(runId, { ...query, row: id?.toString() }));
  const reveal = (id: number) => {
    select(id);
    showInspector();
  };
  // A link to a row opens on that row's details, which on a narrow screen lie far below.
  useEffect(() => {
    if (selected) showInspector();
  }, [data === undefined]);

  if (error?.status === 404) {
    return (
      <Empty title={data ? "This run has just been deleted" : "No such run"}>
        There is no run <code>{runId}</code>. A finished run is deleted when its retention ends, which for a graph is at
        once unless it keeps its history. <a href={runsLink()}>Show all runs</a>
      </Empty>
    );
  }
  if (!data) return <Problem error={error} />;
  return (
    <>
      <Heading view={data} />
      <Problem error={error} />
      <Story view={data} />
      {data.approvals.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
      {(data.run.state != null || data.hasStream) && (
        <div class="progress">
          {data.run.state != null && (
            <section class="card state-card" aria-label="State">
              <div class="toolbar">
                <h2>State</h2>
              </div>
              <div class="body">
                {data.isStateSealed ? <p class="hint">It is sealed.</p> : <Json value={data.run.state} />}
              </div>
            </section>
          )}
          {data.hasStream && <Stream view={data} />}
        </div>
      )}
      {data.graph && <Diagram graph={data.graph} onSelect={reveal} />}
      <Problem error={data.logProblem} />
      {data.logProblem === null && (
        <div class="split">
          <Waterfall view={data} query={query} selected={selected} onSelect={select} />
          <Inspector run={data.run} row={selected} onClear={() => select(undefined)} />
        </div>
      )}
    </>
  );
}

function Heading({ view }: { readonly view: RunView }) {
  const { runId, workflow, key, parent, generation, group, priority, tags = {}, createdAt, finishedAt } = view.run;
  const took = view.stage !== "undoing" && finishedAt && formatDuration(Date.parse(finishedAt) - Date.parse(createdAt));
  return (
    <header class="heading">
      <div>
        <div class="title">
          <h1>{runId}</h1>
          <Copy what="run id" text={() => runId} />
          <Status value={view.stage} />
        </div>
        <dl class="facts">
          <Fact name="Workflow">
            <a href={runsLink({ workflow })}>{workflow}</a>
          </Fact>
          <Fact name="Key">{key}</Fact>
          <Fact name="Parent">{parent !== null && <a href={runLink(parent)}>{parent}</a>}</Fact>
          <Fact name="Forked from">{view.forkedFrom && <a href={runLink(view.forkedFrom)}>{view.forkedFrom}</a>}</Fact>
          <Fact name="Started">
            <Time at={createdAt} />
          </Fact>
          <Fact name="Took">{took}</Fact>
          <Fact name="Continued">{generation > 0 && (generation === 1 ? "once" : `${generation} times`)}</Fact>
          <Fact name="Group">{group}</Fact>
          <Fact name="Priority">{priority || null}</Fact>
          {Object.entries(tags).map(([name, value]) => (
            <Fact name={name}>
              <a href={runsLink({ tags: `${name}=${value}` })}>{value}</a>
            </Fact>
          ))}
          <Fact name="Children">
            {view.rows.some(({ kind }) => kind === "child") && <a href={runsLink({ parent: runId })}>list</a>}
          </Fact>
        </dl>
      </div>
      <Actions view={view} />
    </header>
  );
}
