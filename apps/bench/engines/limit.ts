import pg from "pg";
import { type OpenEngine, perform } from "../engine.ts";

const EVENT_PADDING = "x".repeat(200);

const APPEND = `with held as (select run_id from runs where run_id = any ($1::int4[]) and token = 1 for share)
  insert into events select e.* from unnest($1::int4[], $2::int4[], $3::text[]) e (run_id) join held using (run_id)`;

/** No engine: one fenced insert a step, in groups, by the plain driver. Starting and finishing a run cost nothing. */
export const limit: OpenEngine = async (url) => {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`create table runs (run_id int4 primary key, token int4);
    insert into runs select generate_series(1, 20000), 1;
    create table events (run_id int4, seq int4, body text, primary key (run_id, seq))`);

  let runs = 0;
  let group: { columns: [number[], number[], string[]]; done: Promise<unknown> } | undefined;
  let last: Promise<unknown> = Promise.resolve();
  const append = async (runId: number, n: number) => {
    if (!group) {
      const columns: [number[], number[], string[]] = [[], [], []];
      const send = () => ((group = undefined), client.query({ name: "append", text: APPEND, values: columns }));
      group = { columns, done: (last = last.then(() => new Promise(setImmediate)).then(send)) };
    }
    group.columns[0].push(runId);
    group.columns[1].push(n);
    group.columns[2].push(`[${n},"${EVENT_PADDING}"]`);
    await group.done;
    return n;
  };
  const run = (runId: number, job: Parameters<typeof perform>[0]) => perform(job, (n) => append(runId, n));

  return {
    run: (job) => run(++runs, job),
    async record(steps) {
      const runId = ++runs;
      await run(runId, { steps, parallel: true });
      return async () => {
        const { rows } = await client.query<{ body: string }>(
          "select body from events where run_id = $1 order by seq",
          [runId],
        );
        return { output: rows.reduce((sum, { body }) => sum + (JSON.parse(body) as [number])[0], 0) };
      };
    },
    close: () => client.end(),
  };
};
