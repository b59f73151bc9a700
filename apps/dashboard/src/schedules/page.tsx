import { useState } from "preact/hooks";
import { runLink, runsLink, schedulesLink } from "../route.ts";
import { post, type Query, useLoaded, view } from "../server.ts";
import { describeTiming, type Schedule, type SchedulesView } from "../shared.ts";
import { FormDialog, useAction } from "../ui/dialog.tsx";
import { Empty, Fact, Pager, Problem, Status, Time } from "../ui/elements.tsx";
import { announce } from "../ui/toast.tsx";

export function SchedulesPage({ query: { after } }: { readonly query: Query }) {
  const { data, error } = useLoaded(after ?? "", (signal) => view<SchedulesView>("schedules", { after }, signal), 2000);
  const [triggering, setTriggering] = useState<Schedule>();
  return (
    <>
      <h1>Schedules</h1>
      <Problem error={error} />
      <div class="card">
        {data?.schedules.map((schedule) => (
          <Row key={schedule.id} schedule={schedule} now={data.now} onTrigger={() => setTriggering(schedule)} />
        ))}
        {data?.schedules.length === 0 && (
          <Empty title="No schedules">
            Give a workflow the option <code>schedule</code> and start a worker, or call <code>setSchedule()</code>.
          </Empty>
        )}
      </div>
      <Pager first={after && schedulesLink()} next={data?.next ? schedulesLink({ after: data.next }) : undefined} />
      {triggering && <Trigger schedule={triggering} onClose={() => setTriggering(undefined)} />}
    </>
  );
}

/** Workers poll, so a tick that is later than its time by less than this is not neglected yet. */
const OVERDUE_MS = 15_000;

function Row({ schedule, now, onTrigger }: { schedule: Schedule; now: number; onTrigger: () => void }) {
  const { id, workflow, paused, nextAt, lastRunId } = schedule;
  const { error, isBusy, run } = useAction();
  const toggle = async () => {
    await post(["schedules", id, paused ? "resume" : "pause"], {});
    announce(`${paused ? "Resumed" : "Paused"} ${id}.`);
  };
  return (
    <div class="schedule" role="group" aria-label={id}>
      <div>
        <h2>
          {id} {paused && <Status value="paused" />}
        </h2>
        <dl class="facts">
          <Fact name="Workflow">
            <a href={runsLink({ workflow })}>{workflow}</a>
          </Fact>
          <Fact name="When">
            <code>{describeTiming(schedule)}</code>
          </Fact>
          <Fact name="Next">
            {!paused && nextAt !== null && (
              <>
                <Time at={nextAt} />
                {now - Date.parse(nextAt) > OVERDUE_MS && ", and no worker has started it"}
              </>
            )}
          </Fact>
          <Fact name="Last run">{lastRunId !== null && <a href={runLink(lastRunId)}>{lastRunId}</a>}</Fact>
        </dl>
        <Problem error={error ?? schedule.error} />
      </div>
      <div class="actions">
        <button type="button" aria-disabled={isBusy} onClick={() => run(toggle)}>
          {paused ? "Resume" : "Pause"}
        </button>
        <button type="button" onClick={onTrigger}>
          Run now
        </button>
      </div>
    </div>
  );
}

function Trigger({ schedule: { id, workflow }, onClose }: { schedule: Schedule; onClose: () => void }) {
  const trigger = async () => {
    await post(["schedules", id, "trigger"], {});
    announce(`Triggered ${id}.`);
  };
  return (
    <FormDialog title={`Run ${id} now?`} submit="Start a run" onSubmit={trigger} onClose={onClose}>
      <p>
        This starts one more run of <code>{workflow}</code>. The schedule's own times stay as they are.
      </p>
    </FormDialog>
  );
}
