import { LIMITS, RATE_PER_MS, STARTS, TICK_MS } from "../plan.ts";
import { type Evidence, type Findings, ofType, type StoredRun } from "./facts.ts";

/** How long after its turn under the rate a body may note its time, on a busy machine. */
const LAG_MS = 100;

interface Span {
  readonly group: string | undefined;
  readonly from: number;
  readonly until: number;
}

/** When each claim surely held its slot: from the store's answer to its lease's end, or to the sending of its release. */
function spansOf({ notes, bounds }: Evidence): Span[] {
  const slotNotes = notes.filter((note) => note.type === "slot");
  const claims = [...Map.groupBy(slotNotes, ({ runId, token }) => `${runId} ${token}`).values()].flatMap((known) => {
    const { pid, group, from } = known.find((note) => note.from !== undefined) ?? {};
    const leasedUntil = Math.max(...known.map((note) => note.leasedUntil ?? 0));
    const releasedAt = Math.min(...known.map((note) => note.releasedAt ?? Infinity));
    return from === undefined ? [] : [{ pid, group, from, leasedUntil, releasedAt }];
  });
  const aliveUntil = new Map<number | undefined, number>();
  for (const { pid, from, releasedAt } of claims) {
    aliveUntil.set(pid, Math.max(aliveUntil.get(pid) ?? 0, from, Number.isFinite(releasedAt) ? releasedAt : 0));
  }
  return claims.flatMap(({ pid, group, from, leasedUntil, releasedAt }) => {
    const diedAt = bounds.endsLeasesOfTheDead && pid !== undefined ? (aliveUntil.get(pid) as number) : Infinity;
    const until = Math.min(leasedUntil, releasedAt, diedAt);
    return from < until ? [{ group, from, until }] : [];
  });
}

/** The most spans that share an instant. */
function peakOf(spans: readonly Span[]): number {
  const edges = spans.flatMap(({ from, until }) => [[from, 1] as const, [until, -1] as const]);
  let [open, peak] = [0, 0];
  for (const [, change] of edges.sort((a, b) => a[0] - b[0] || a[1] - b[1])) peak = Math.max(peak, (open += change));
  return peak;
}

export const mostSlotsAtOnce = (evidence: Evidence): number => peakOf(spansOf(evidence));

export function* checkLimits(evidence: Evidence): Findings {
  const spans = spansOf(evidence);
  if (peakOf(spans) > LIMITS.total) yield ["limit exceeded", `${peakOf(spans)} claims were held at once in all`];
  for (const [group, own] of Map.groupBy(spans, (span) => span.group)) {
    if (peakOf(own) > LIMITS.perGroup) yield ["limit exceeded", `${peakOf(own)} claims were held at once in ${group}`];
  }
  const { freeSlots = LIMITS.total } = evidence;
  if (freeSlots !== LIMITS.total) yield ["slot leaked", `${freeSlots} of ${LIMITS.total} slots were free at the end`];
}

export function* checkRate({ notes, bounds, thaws }: Evidence): Findings {
  const times = notes
    .flatMap((note) => (note.type === "effect" && note.step === "send" ? note.at : []))
    .sort((a, b) => a - b);
  for (const [first, from] of times.entries()) {
    const until = from + RATE_PER_MS - LAG_MS;
    // A freeze can fall between a worker's look at the clock and the body's first statement.
    const allowed = bounds.rate + thaws.filter((at) => at >= from - LAG_MS && at < until).length;
    if ((times[first + allowed] ?? until) < until) {
      return yield ["rate exceeded", `more than ${allowed} attempts began within a second of ${from}`];
    }
  }
}

/** A tick's one step is named for its time. */
const timeOf = ({ log }: StoredRun) => Date.parse(String(ofType(log, "step-started")[0]?.name));

export function* checkTicks({ runs, bounds }: Evidence): Findings {
  const ticks = runs.filter(({ workflow }) => workflow === "tick");
  const times = ticks.map(timeOf).sort((a, b) => a - b);
  if (bounds.hasSchedule && times.length < 2)
    yield ["tick not started once", `only ${times.length} ticks were started`];
  for (const run of ticks) {
    const earlyMs = timeOf(run) - run.createdAt;
    if (earlyMs > 1) yield ["wrong outcome", `${run.runId} was started ${earlyMs} ms before its time`];
  }
  for (const [n, time] of times.slice(1).entries()) {
    const gapMs = time - (times[n] as number);
    if (gapMs !== TICK_MS) yield ["tick not started once", `the tick of ${time} follows the last by ${gapMs} ms`];
  }
}

/** Each start is taken by a run that has its input or a later one, and no input is run twice. */
export function* checkDebounce({ plans, runs, notes }: Evidence): Findings {
  const inputs = new Map(
    runs.flatMap(({ runId, workflow, log }) =>
      workflow === "debounced"
        ? [[runId, ofType(log, "run-started").at(-1)?.data.input as { plan: string; n: number }] as const]
        : [],
    ),
  );
  const intos = new Map(
    notes.flatMap((note) => (note.type === "receipt" ? [[`${note.runId} ${note.subject}`, note.into] as const] : [])),
  );
  for (const { runId } of plans.filter(({ kind }) => kind === "debounced")) {
    for (let n = 0; n < STARTS; n++) {
      const input = inputs.get(intos.get(`${runId} start ${n}`) ?? "");
      if (input?.plan !== runId || input.n < n) {
        yield ["debounced input lost", `start ${n} of ${runId} went into a run with ${JSON.stringify(input)}`];
      }
    }
  }
  for (const [input, copies] of Map.groupBy(inputs.values(), (each) => JSON.stringify(each))) {
    if (copies.length > 1) yield ["wrong outcome", `the debounced input ${input} was run ${copies.length} times`];
  }
}
