import type {
  Backlog,
  Chunk,
  CountQuery,
  RateRequest,
  ReaderFeatures,
  Reservation,
  StoreFeatures,
  StreamReader,
  StreamRef,
  StreamsFeature,
} from "../../core/store/contract.ts";
import { refusal } from "../../core/errors.ts";
import { batcher } from "../shared/batcher.ts";
import { isCallersFault, isContention } from "./errors.ts";
import { laneNamed, laneOf } from "./migrations/indexes.ts";
import type { Notices } from "./notices.ts";
import { countMatching, type ReadContext } from "./reader.ts";
import { dropIdleRates } from "./routines/rates.ts";

const NOW = "coalesce($1::bigint, floor(date_part('epoch', now()) * 1000)::bigint)";

export function readerFeatures(context: ReadContext): Required<ReaderFeatures> & { readonly streams: StreamReader } {
  const { schema, withSession, scans, givenNow, additions } = context;
  const select = async <Row>(text: string, params: unknown[]) =>
    (await scans.use(() => withSession((session) => session.query(text, params)))).rows as readonly Row[];

  const count = (query: CountQuery) => countMatching(context, query);

  async function backlog(workflows?: readonly string[]): Promise<readonly Backlog[]> {
    const names = new Set(workflows ?? (await count({})).map(({ workflow }) => workflow));
    const text = `select name as workflow, due.* from jsonb_array_elements_text($2::text::jsonb) name, lateral (
      select count(*)::float8 as due, min(due_at)::float8 as "dueSince" from ${schema}.dacapo_runs
      where workflow = name and due_at <= ${NOW} and token is null) due where due.due > 0`;
    return select<Backlog>(text, [givenNow(), JSON.stringify([...names])]);
  }

  async function slotsTaken(workflow: string, group: string | undefined) {
    const text = `select count(*)::float8 as total, (count(*) filter (where ${laneOf("r")} = ${laneNamed("$3::text")}))::float8 as group
      from (select run_group, due_at from ${schema}.dacapo_runs where workflow = $2 and slot_token is not null offset 0) r
      where due_at > ${NOW}`;
    const params = [givenNow(), workflow, group ?? null];
    const [taken] = (await additions()).features ? await select<{ total: number; group: number }>(text, params) : [];
    return taken ?? { total: 0, group: 0 };
  }

  const readStream = batcher<StreamRef & { readonly from?: number; readonly limit: number }, Chunk[]>({
    async send(requests) {
      const chunks = requests.map((): Chunk[] => []);
      if (!(await additions()).features) return chunks;
      const sql = `select * from ${schema}.dacapo_stream_read($1::text::jsonb)`;
      const rows = await withSession((session) => session.values(sql, [JSON.stringify(requests)]));
      for (const [n, start, count, text] of rows as [number, number, number, string][]) {
        chunks[n - 1]?.push({ start, count, text });
      }
      return chunks;
    },
    lanes: 2,
    splitOn: isCallersFault,
  });

  return {
    flow: { slotsTaken, backlog },
    search: { count },
    streams: {
      read: readStream,
      last: async ({ runId, nonce }) => (await readStream({ runId, nonce, limit: 1 }))[0] ?? null,
    },
  };
}

export interface WriteContext extends ReadContext {
  readonly where: string;
  readonly timeoutMs: number;
  /** On a channel of their own, which spares workers the hearing of them. */
  readonly streamHints: Notices | undefined;
}

type StreamAppend = Parameters<StreamsFeature["append"]>[0];
type Verdict = "appended" | "repeated" | "fenced" | "locked";

const LOCK_WAIT_MS = 250;

export function storeFeatures(context: WriteContext): StoreFeatures {
  const { schema, withSession, scans, givenNow, streamHints, where, timeoutMs } = context;
  const reading = readerFeatures(context);
  const call = async <Answer>(routine: string, calls: readonly unknown[], ...more: unknown[]) => {
    const text = `select ${schema}.${routine}::text`;
    const rows = await withSession((session) => session.values(text, [JSON.stringify(calls), givenNow(), ...more]));
    return JSON.parse(rows[0]?.[0] as string) as Answer[];
  };

  const reserve = batcher<RateRequest, Reservation>({
    async send(requests) {
      const answers = await call<[boolean, number, number]>("dacapo_reserve($1::text::jsonb, $2::bigint)", requests);
      return answers.map(([isReserved, at, now]) => ({ isReserved, at, now }));
    },
    splitOn: isCallersFault,
  });

  const sendAppends = (appends: readonly StreamAppend[], lockMs: number) =>
    call<Verdict>("dacapo_stream_append($1::text::jsonb, $2::bigint, $3::integer)", appends, lockMs);
  const together = batcher<StreamAppend, Verdict>({
    send: (appends) => sendAppends(appends, 0),
    lanes: 2,
    keyOf: ({ runId }) => runId,
    bytesOf: ({ chunk }) => chunk.text.length,
    splitOn: isCallersFault,
  });
  const alone = (request: StreamAppend) =>
    scans
      .use(() => sendAppends([request], LOCK_WAIT_MS))
      .catch((error: unknown): Verdict[] => {
        if (isContention((error as Error).cause)) return ["locked"];
        throw error;
      });

  async function append(request: StreamAppend): Promise<"appended" | "fenced"> {
    const deadline = performance.now() + timeoutMs;
    let verdict: Verdict | undefined = await together(request);
    while (verdict === "locked" && performance.now() < deadline) [verdict] = await alone(request);
    if (verdict === "locked") throw refusal("store-unavailable", `${where} has the run locked by an open transaction.`);
    if (verdict === "fenced") return verdict;
    streamHints?.announce({ kind: "due", runId: request.runId });
    return "appended";
  }

  const subscribe: StreamsFeature["subscribe"] =
    streamHints && ((listener) => streamHints.watch(({ kind, runId }) => kind === "due" && listener(runId)));

  return {
    ...reading,
    inboxBytes: true,
    eagerClaims: true,
    rates: { reserve },
    streams: { ...reading.streams, append, subscribe },
    // The routines remove a run's tags and stream with it, whichever release calls them.
    sweep: () => withSession(async (session) => void (await session.query(dropIdleRates(schema), [givenNow()]))),
  };
}
