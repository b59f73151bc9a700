import type { WorkflowDefinition } from "../core/definition.ts";
import { problem, quote, refusal, show } from "../core/errors.ts";
import { deriveUuid } from "../core/ids.ts";
import { EXTERNAL_SEQ_BASE, WIRE_VERSION } from "../core/log/events.ts";
import { after, INSTANT_MAX, parseDuration, toIso } from "../core/time.ts";
import { isRecord } from "../core/values/json.ts";

// Version 1 is the log of @neutron-build/workflow. It ran one operation at a time, recorded no step's start, and paired
// waits with arrivals by counting. This writes down what its replay would have decided.

interface OldEvent {
  readonly seq: number;
  readonly type: string;
  readonly at: string;
  readonly name: string;
  readonly data: Readonly<Record<string, unknown>>;
}

const NAMED = new Set(["step-completed", "step-failed", "event-waiting", "event-received"]);
const CURSOR = new Set(["step-completed", "step-failed", "now", "random", "sleep-started", "event-waiting"]);
const TERMINAL = new Set(["run-completed", "run-failed", "run-cancelled"]);
const OTHER = new Set(["run-started", "sleep-completed", "event-received"]);

export const isVersion1 = (events: readonly unknown[]): boolean => isRecord(events[0]) && events[0].v === 1;

/** The same history in today's format, not yet checked. Version 1 kept a run's timeout in its workflow's code. */
export function fromVersion1(
  runId: string,
  events: readonly unknown[],
  workflows?: ReadonlyMap<string, WorkflowDefinition>,
): unknown[] {
  return new Conversion(runId, events).run(workflows);
}

class Conversion {
  readonly #runId: string;
  readonly #old: readonly OldEvent[];
  readonly #log: object[] = [];
  readonly #counts = new Map<string, number>();
  /** Deliveries that no wait has taken, by name, last first. */
  readonly #untaken = new Map<string, { seq: number; at: string }[]>();
  #at = "";
  #lastTurn = 1;

  constructor(runId: string, events: readonly unknown[]) {
    this.#runId = runId;
    const read = events.map((event) => this.#read(event));
    const starts = new Set(read.filter(({ type }) => type === "run-started").map(({ data }) => JSON.stringify(data)));
    if (starts.size > 1) throw this.#refuse("holds the events of several runs. Give each event its runId");
    // Of two events with one seq, the one that was appended first counts.
    this.#old = read.sort((a, b) => a.seq - b.seq).filter(({ seq }, index) => read[index - 1]?.seq !== seq);
  }

  run(workflows: ReadonlyMap<string, WorkflowDefinition> | undefined): unknown[] {
    const ofType = (type: string) => this.#old.filter((event) => event.type === type);
    this.#start(workflows);
    const inbox = ofType("event-received").map(({ at, name, data }, index) => {
      const seq = EXTERNAL_SEQ_BASE + index;
      return { v: WIRE_VERSION, seq, type: "event-received", at, name, data: { payload: data.payload ?? null } };
    });
    for (const entry of inbox.toReversed()) {
      if (!this.#untaken.has(entry.name)) this.#untaken.set(entry.name, []);
      this.#untaken.get(entry.name)?.push(entry);
    }

    const terminal = this.#old.find(({ type }) => TERMINAL.has(type));
    const cursor = this.#old.filter(({ type }) => CURSOR.has(type));
    const wakes = ofType("sleep-completed");
    let retrying: number | undefined;
    for (const [index, event] of cursor.entries()) {
      const next = cursor[index + 1];
      if (event.type.startsWith("step-")) retrying = this.#attempt(event, retrying, next ?? terminal);
      else if (event.type === "now" || event.type === "random") {
        this.#settle(event.type, event.at, "", { n: this.#count(event.type), value: event.data.value });
      } else if (!(event.type === "sleep-started" ? this.#sleep(event, wakes) : this.#wait(event)) && next) {
        throw this.#refuse(`goes on after the ${event.type} at seq ${event.seq}, which nothing ended`);
      }
    }
    if (terminal) this.#finish(terminal);
    return [...this.#log, ...inbox];
  }

  #start(workflows: ReadonlyMap<string, WorkflowDefinition> | undefined): void {
    const [first] = this.#old;
    if (first?.type !== "run-started" || first.seq !== 0) throw this.#refuse("does not begin with run-started");
    const gap = this.#old.findIndex(({ seq }, index) => seq < EXTERNAL_SEQ_BASE && seq !== index);
    if (gap !== -1) throw this.#refuse(`has no event at seq ${gap}`);
    const { workflow, input = null } = first.data;
    const { timeout, retention } = workflows?.get(workflow as string)?.options ?? {};
    const timeoutMs = timeout === undefined ? undefined : parseDuration(timeout);
    this.#add("run-started", first.at, "", {
      workflow,
      input,
      // Derived, so that a second import knows the run again.
      nonce: deriveUuid("version 1", this.#runId, first.at),
      generation: 0,
      ...(timeoutMs !== undefined && { timeoutMs, deadline: toIso(after(Date.parse(first.at), timeoutMs)) }),
      ...(retention !== undefined && { retentionMs: parseDuration(retention) }),
    });
  }

  /** Returns the step's count if another attempt follows. The log does not say so: what comes next does. */
  #attempt({ type, at, name, data }: OldEvent, retrying: number | undefined, next: OldEvent | undefined) {
    const n = retrying ?? this.#count("step", name);
    if (retrying === undefined) this.#add("step-started", at, name, { n });
    if (type === "step-completed") return void this.#settle(type, at, name, { n, result: data.result ?? null });

    const failure = { n, attempt: data.attempt, error: errorOf(data) };
    const isNextAttempt =
      next?.name === name &&
      (next.type === "step-completed" || (next.type === type && next.data.attempt === Number(data.attempt) + 1));
    if (next && !isNextAttempt) return void this.#settle(type, at, name, failure);
    this.#add(type, at, name, { ...failure, retryAt: at });
    return n;
  }

  #sleep({ at, data }: OldEvent, wakes: readonly OldEvent[]): boolean {
    const n = this.#count("sleep");
    this.#add("sleep-started", at, "", { n, until: this.#time(data.until, "a sleep's end") });
    const wake = wakes[n];
    if (wake) this.#settle("sleep-ended", wake.at, "", { n });
    return wake !== undefined;
  }

  #wait({ at, name }: OldEvent): boolean {
    const n = this.#count("wait", name);
    this.#add("event-waiting", at, name, { n });
    const entry = this.#untaken.get(name)?.pop();
    if (entry) this.#settle("event-consumed", entry.at, name, { n, inbox: entry.seq });
    return entry !== undefined;
  }

  #finish({ type, at, data }: OldEvent): void {
    const unconsumed = [...this.#untaken.values()].flatMap((entries) => entries.map(({ seq }) => seq));
    unconsumed.sort((a, b) => a - b);
    if (type === "run-completed") return this.#add(type, at, "", { output: data.output ?? null, unconsumed });
    if (type === "run-cancelled") return this.#add(type, at, "", { reason: data.reason ?? null, unconsumed });
    const error = errorOf(data);
    const details = problem("workflow-failed", error.message);
    this.#add(type, at, "", { error, problem: details, retryFrom: this.#lastTurn, unconsumed });
  }

  #settle(type: string, at: string, name: string, data: object): void {
    this.#lastTurn = this.#log.length;
    this.#add(type, at, name, data);
  }

  #add(type: string, at: string, name: string, data: object): void {
    if (at > this.#at) this.#at = at;
    this.#log.push({ v: WIRE_VERSION, seq: this.#log.length, type, at: this.#at, ...(name && { name }), data });
  }

  #count(kind: string, name = ""): number {
    const n = this.#counts.get(`${kind}:${name}`) ?? 0;
    this.#counts.set(`${kind}:${name}`, n + 1);
    return n;
  }

  #read(event: unknown): OldEvent {
    if (!isRecord(event) || event.v !== 1) throw this.#refuse("holds something that is no version 1 event");
    const { seq, type, name = "", data = {} } = event;
    if (typeof seq !== "number" || !Number.isSafeInteger(seq) || seq < 0)
      throw this.#refuse(`has the seq ${show(seq)}`);
    if (typeof type !== "string" || ![CURSOR, TERMINAL, OTHER].some((types) => types.has(type))) {
      throw this.#refuse(`has an event of the unknown type ${show(type)} at seq ${seq}`);
    }
    if (typeof name !== "string" || (NAMED.has(type) && name === "") || !(data === null || isRecord(data))) {
      throw this.#refuse(`has a malformed ${type} event at seq ${seq}`);
    }
    return { seq, type, name, data: data ?? {}, at: this.#time(event.at, `the time of seq ${seq}`) };
  }

  #time(text: unknown, what: string): string {
    const ms = typeof text === "string" && /^\d{4}-.*(Z|[+-]\d\d(:?\d\d)?)$/.test(text) ? Date.parse(text) : Number.NaN;
    if (ms >= 0 && ms <= INSTANT_MAX) return toIso(ms);
    throw this.#refuse(`gives ${what} as ${show(text)}, which is not ISO text with an offset`);
  }

  #refuse(what: string): Error {
    return refusal("corrupt-log", `The version 1 log of run ${quote(this.#runId)} ${what}.`);
  }
}

function errorOf({ error }: OldEvent["data"]): { name: string; message: string } {
  return { name: "Error", message: isRecord(error) && typeof error.message === "string" ? error.message : "" };
}
