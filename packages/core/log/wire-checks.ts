// Generated from wire.ts by `pnpm spec`. Do not edit it.

/** Gives the path of the first member that is missing or malformed. */
type Checker = (event: object) => string | undefined;

const PATTERN_0 = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/u;
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);

export interface RecordedError { readonly name: string; readonly message: string; readonly stack?: string; readonly fields?: { readonly [name: string]: unknown }; readonly cause?: RecordedError; readonly errors?: ReadonlyArray<RecordedError> }

const isRecordedError = (value: any): boolean => (isObject(value) && typeof value.name === "string" && typeof value.message === "string" && (value.stack === undefined || typeof value.stack === "string") && (value.fields === undefined || (isObject(value.fields))) && (value.cause === undefined || isRecordedError(value.cause)) && (value.errors === undefined || (Array.isArray(value.errors) && value.errors.every((item: any) => isRecordedError(item)))));

export type CursorEvent =
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "run-started"; readonly data: { readonly workflow: string; readonly input: unknown; readonly revive?: ReadonlyArray<readonly [ReadonlyArray<string | number>, string]>; readonly codec?: string; readonly nonce: string; readonly generation: number; readonly key?: string; readonly parent?: { readonly runId: string; readonly nonce: string; readonly heard?: number }; readonly timeoutMs?: number; readonly deadline?: string; readonly retentionMs?: number; readonly holdKey?: true; readonly inbox?: { readonly from: number; readonly carried: ReadonlyArray<readonly [number, number]> }; readonly traceparent?: string; readonly startAt?: string; readonly scheduledAt?: string; readonly group?: string; readonly priority?: number; readonly tags?: { readonly [name: string]: string }; readonly debounce?: { readonly periodMs: number; readonly maxMs?: number }; readonly forkedFrom?: { readonly runId: string; readonly seq: number; readonly length: number } } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "feature-required"; readonly name: string; readonly data: {} }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "patch-marked"; readonly name: string; readonly data: {} }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "step-started"; readonly name: string; readonly data: { readonly n: number; readonly transaction?: true } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "step-completed"; readonly name: string; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly result: unknown; readonly revive?: ReadonlyArray<readonly [ReadonlyArray<string | number>, string]>; readonly codec?: string; readonly attempt?: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "step-failed"; readonly name: string; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly attempt: number; readonly error: RecordedError; readonly retryAt?: string } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "memo-recorded"; readonly name: string; readonly data: { readonly scope: string; readonly value: unknown; readonly revive?: ReadonlyArray<readonly [ReadonlyArray<string | number>, string]>; readonly codec?: string } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "sleep-started"; readonly data: { readonly n: number; readonly until: string; readonly ms?: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "sleep-ended"; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly inbox?: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "event-waiting"; readonly name: string; readonly data: { readonly n: number; readonly until?: string; readonly ms?: number; readonly since?: string; readonly meta?: unknown } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "event-consumed"; readonly name: string; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly inbox: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "event-timed-out"; readonly name: string; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "event-rejected"; readonly name: string; readonly data: { readonly n: number; readonly inbox: number; readonly reason: string } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "child-started"; readonly name: string; readonly data: { readonly n: number; readonly runId: string } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "child-restarted"; readonly name: string; readonly data: { readonly n: number; readonly runId: string; readonly nonce: string; readonly inbox: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "child-completed"; readonly name: string; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly inbox: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "child-failed"; readonly name: string; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly inbox?: number; readonly error: RecordedError } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "compensate-requested"; readonly data: { readonly n: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "compensate-ended"; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly failed: ReadonlyArray<{ readonly step: string; readonly n: number; readonly error: RecordedError }> } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "now"; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly value: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "random"; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly value: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "uuid"; readonly data: { readonly n: number; readonly late?: true; readonly kept?: number; readonly value: string } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "race-lost"; readonly data: { readonly kind: "step" | "sleep" | "wait" | "child"; readonly n: number }; readonly name?: string }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "run-ending"; readonly data: { readonly status: "completed" | "continued" | "failed" | "cancelled"; readonly failure?: { readonly error: RecordedError; readonly problem: { readonly type: string; readonly title: string; readonly status: number; readonly detail: string }; readonly retryFrom: number }; readonly timedOut?: true; readonly reason?: string | null } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "compensation-started"; readonly name: string; readonly data: { readonly n: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "compensation-completed"; readonly name: string; readonly data: { readonly n: number; readonly attempt?: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "compensation-failed"; readonly name: string; readonly data: { readonly n: number; readonly attempt: number; readonly error: RecordedError; readonly retryAt?: string } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "run-retried"; readonly data: { readonly inbox: number; readonly from?: number; readonly compensations?: ReadonlyArray<{ readonly step: string; readonly n: number }> } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "run-continued"; readonly data: {} }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "run-completed"; readonly data: { readonly output: unknown; readonly revive?: ReadonlyArray<readonly [ReadonlyArray<string | number>, string]>; readonly codec?: string; readonly unconsumed: ReadonlyArray<number>; readonly failedCompensations?: ReadonlyArray<{ readonly step: string; readonly n: number; readonly error: RecordedError }> } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "run-failed"; readonly data: { readonly error: RecordedError; readonly problem: { readonly type: string; readonly title: string; readonly status: number; readonly detail: string }; readonly retryFrom: number; readonly unconsumed: ReadonlyArray<number>; readonly failedCompensations?: ReadonlyArray<{ readonly step: string; readonly n: number; readonly error: RecordedError }> } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "run-cancelled"; readonly data: { readonly reason: string | null; readonly forced?: true; readonly unconsumed: ReadonlyArray<number>; readonly failedCompensations?: ReadonlyArray<{ readonly step: string; readonly n: number; readonly error: RecordedError }> } };

export const cursorCheckers: ReadonlyMap<string, Checker> = new Map<string, Checker>([
  ["run-started", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "run-started"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!(typeof e.data.workflow === "string")) return "data.workflow";
    if (!(e.data.input !== undefined)) return "data.input";
    if (!((e.data.revive === undefined || (Array.isArray(e.data.revive) && e.data.revive.every((item: any) => (Array.isArray(item) && item.length === 2 && (Array.isArray(item[0]) && item[0].every((item: any) => (typeof item === "string" || (Number.isSafeInteger(item) && item >= 0)))) && typeof item[1] === "string")))))) return "data.revive";
    if (!((e.data.codec === undefined || typeof e.data.codec === "string"))) return "data.codec";
    if (!(typeof e.data.nonce === "string")) return "data.nonce";
    if (!((Number.isSafeInteger(e.data.generation) && e.data.generation >= 0))) return "data.generation";
    if (!((e.data.key === undefined || typeof e.data.key === "string"))) return "data.key";
    if (!((e.data.parent === undefined || (isObject(e.data.parent) && typeof e.data.parent.runId === "string" && typeof e.data.parent.nonce === "string" && (e.data.parent.heard === undefined || (Number.isSafeInteger(e.data.parent.heard) && e.data.parent.heard >= 0)))))) return "data.parent";
    if (!((e.data.timeoutMs === undefined || (Number.isSafeInteger(e.data.timeoutMs) && e.data.timeoutMs >= 0)))) return "data.timeoutMs";
    if (!((e.data.deadline === undefined || (typeof e.data.deadline === "string" && PATTERN_0.test(e.data.deadline))))) return "data.deadline";
    if (!((e.data.retentionMs === undefined || (Number.isSafeInteger(e.data.retentionMs) && e.data.retentionMs >= 0)))) return "data.retentionMs";
    if (!((e.data.holdKey === undefined || (e.data.holdKey === true)))) return "data.holdKey";
    if (!((e.data.inbox === undefined || (isObject(e.data.inbox) && (Number.isSafeInteger(e.data.inbox.from) && e.data.inbox.from >= 0) && (Array.isArray(e.data.inbox.carried) && e.data.inbox.carried.every((item: any) => (Array.isArray(item) && item.length === 2 && (Number.isSafeInteger(item[0]) && item[0] >= 0) && (Number.isSafeInteger(item[1]) && item[1] >= 0)))))))) return "data.inbox";
    if (!((e.data.traceparent === undefined || typeof e.data.traceparent === "string"))) return "data.traceparent";
    if (!((e.data.startAt === undefined || (typeof e.data.startAt === "string" && PATTERN_0.test(e.data.startAt))))) return "data.startAt";
    if (!((e.data.scheduledAt === undefined || (typeof e.data.scheduledAt === "string" && PATTERN_0.test(e.data.scheduledAt))))) return "data.scheduledAt";
    if (!((e.data.group === undefined || typeof e.data.group === "string"))) return "data.group";
    if (!((e.data.priority === undefined || Number.isSafeInteger(e.data.priority)))) return "data.priority";
    if (!((e.data.tags === undefined || (isObject(e.data.tags) && Object.values(e.data.tags).every((item: any) => typeof item === "string"))))) return "data.tags";
    if (!((e.data.debounce === undefined || (isObject(e.data.debounce) && (Number.isSafeInteger(e.data.debounce.periodMs) && e.data.debounce.periodMs >= 0) && (e.data.debounce.maxMs === undefined || (Number.isSafeInteger(e.data.debounce.maxMs) && e.data.debounce.maxMs >= 0)))))) return "data.debounce";
    if (!((e.data.forkedFrom === undefined || (isObject(e.data.forkedFrom) && typeof e.data.forkedFrom.runId === "string" && (Number.isSafeInteger(e.data.forkedFrom.seq) && e.data.forkedFrom.seq >= 0) && (Number.isSafeInteger(e.data.forkedFrom.length) && e.data.forkedFrom.length >= 0))))) return "data.forkedFrom";
    return undefined;
  }],
  ["feature-required", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "feature-required"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(e.data != null)) return "data";
    return undefined;
  }],
  ["patch-marked", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "patch-marked"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(e.data != null)) return "data";
    return undefined;
  }],
  ["step-started", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "step-started"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.transaction === undefined || (e.data.transaction === true)))) return "data.transaction";
    return undefined;
  }],
  ["step-completed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "step-completed"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!(e.data.result !== undefined)) return "data.result";
    if (!((e.data.revive === undefined || (Array.isArray(e.data.revive) && e.data.revive.every((item: any) => (Array.isArray(item) && item.length === 2 && (Array.isArray(item[0]) && item[0].every((item: any) => (typeof item === "string" || (Number.isSafeInteger(item) && item >= 0)))) && typeof item[1] === "string")))))) return "data.revive";
    if (!((e.data.codec === undefined || typeof e.data.codec === "string"))) return "data.codec";
    if (!((e.data.attempt === undefined || (Number.isSafeInteger(e.data.attempt) && e.data.attempt >= 0)))) return "data.attempt";
    return undefined;
  }],
  ["step-failed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "step-failed"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!((Number.isSafeInteger(e.data.attempt) && e.data.attempt >= 0))) return "data.attempt";
    if (!(isRecordedError(e.data.error))) return "data.error";
    if (!((e.data.retryAt === undefined || (typeof e.data.retryAt === "string" && PATTERN_0.test(e.data.retryAt))))) return "data.retryAt";
    return undefined;
  }],
  ["memo-recorded", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "memo-recorded"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!(typeof e.data.scope === "string")) return "data.scope";
    if (!(e.data.value !== undefined)) return "data.value";
    if (!((e.data.revive === undefined || (Array.isArray(e.data.revive) && e.data.revive.every((item: any) => (Array.isArray(item) && item.length === 2 && (Array.isArray(item[0]) && item[0].every((item: any) => (typeof item === "string" || (Number.isSafeInteger(item) && item >= 0)))) && typeof item[1] === "string")))))) return "data.revive";
    if (!((e.data.codec === undefined || typeof e.data.codec === "string"))) return "data.codec";
    return undefined;
  }],
  ["sleep-started", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "sleep-started"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((typeof e.data.until === "string" && PATTERN_0.test(e.data.until)))) return "data.until";
    if (!((e.data.ms === undefined || (Number.isSafeInteger(e.data.ms) && e.data.ms >= 0)))) return "data.ms";
    return undefined;
  }],
  ["sleep-ended", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "sleep-ended"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!((e.data.inbox === undefined || (Number.isSafeInteger(e.data.inbox) && e.data.inbox >= 0)))) return "data.inbox";
    return undefined;
  }],
  ["event-waiting", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "event-waiting"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.until === undefined || (typeof e.data.until === "string" && PATTERN_0.test(e.data.until))))) return "data.until";
    if (!((e.data.ms === undefined || (Number.isSafeInteger(e.data.ms) && e.data.ms >= 0)))) return "data.ms";
    if (!((e.data.since === undefined || (typeof e.data.since === "string" && PATTERN_0.test(e.data.since))))) return "data.since";
    return undefined;
  }],
  ["event-consumed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "event-consumed"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!((Number.isSafeInteger(e.data.inbox) && e.data.inbox >= 0))) return "data.inbox";
    return undefined;
  }],
  ["event-timed-out", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "event-timed-out"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    return undefined;
  }],
  ["event-rejected", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "event-rejected"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((Number.isSafeInteger(e.data.inbox) && e.data.inbox >= 0))) return "data.inbox";
    if (!(typeof e.data.reason === "string")) return "data.reason";
    return undefined;
  }],
  ["child-started", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "child-started"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!(typeof e.data.runId === "string")) return "data.runId";
    return undefined;
  }],
  ["child-restarted", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "child-restarted"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!(typeof e.data.runId === "string")) return "data.runId";
    if (!(typeof e.data.nonce === "string")) return "data.nonce";
    if (!((Number.isSafeInteger(e.data.inbox) && e.data.inbox >= 0))) return "data.inbox";
    return undefined;
  }],
  ["child-completed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "child-completed"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!((Number.isSafeInteger(e.data.inbox) && e.data.inbox >= 0))) return "data.inbox";
    return undefined;
  }],
  ["child-failed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "child-failed"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!((e.data.inbox === undefined || (Number.isSafeInteger(e.data.inbox) && e.data.inbox >= 0)))) return "data.inbox";
    if (!(isRecordedError(e.data.error))) return "data.error";
    return undefined;
  }],
  ["compensate-requested", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "compensate-requested"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    return undefined;
  }],
  ["compensate-ended", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "compensate-ended"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!((Array.isArray(e.data.failed) && e.data.failed.every((item: any) => (isObject(item) && typeof item.step === "string" && (Number.isSafeInteger(item.n) && item.n >= 0) && isRecordedError(item.error)))))) return "data.failed";
    return undefined;
  }],
  ["now", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "now"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!(Number.isFinite(e.data.value))) return "data.value";
    return undefined;
  }],
  ["random", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "random"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!(Number.isFinite(e.data.value))) return "data.value";
    return undefined;
  }],
  ["uuid", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "uuid"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.late === undefined || (e.data.late === true)))) return "data.late";
    if (!((e.data.kept === undefined || (Number.isSafeInteger(e.data.kept) && e.data.kept >= 0)))) return "data.kept";
    if (!(typeof e.data.value === "string")) return "data.value";
    return undefined;
  }],
  ["race-lost", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "race-lost"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((e.data.kind === "step" || e.data.kind === "sleep" || e.data.kind === "wait" || e.data.kind === "child"))) return "data.kind";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.name === undefined || typeof e.name === "string"))) return "name";
    return undefined;
  }],
  ["run-ending", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "run-ending"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((e.data.status === "completed" || e.data.status === "continued" || e.data.status === "failed" || e.data.status === "cancelled"))) return "data.status";
    if (!((e.data.failure === undefined || (isObject(e.data.failure) && isRecordedError(e.data.failure.error) && (isObject(e.data.failure.problem) && typeof e.data.failure.problem.type === "string" && typeof e.data.failure.problem.title === "string" && Number.isSafeInteger(e.data.failure.problem.status) && typeof e.data.failure.problem.detail === "string") && (Number.isSafeInteger(e.data.failure.retryFrom) && e.data.failure.retryFrom >= 0))))) return "data.failure";
    if (!((e.data.timedOut === undefined || (e.data.timedOut === true)))) return "data.timedOut";
    if (!((e.data.reason === undefined || (typeof e.data.reason === "string" || e.data.reason === null)))) return "data.reason";
    return undefined;
  }],
  ["compensation-started", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "compensation-started"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    return undefined;
  }],
  ["compensation-completed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "compensation-completed"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((e.data.attempt === undefined || (Number.isSafeInteger(e.data.attempt) && e.data.attempt >= 0)))) return "data.attempt";
    return undefined;
  }],
  ["compensation-failed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "compensation-failed"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.n) && e.data.n >= 0))) return "data.n";
    if (!((Number.isSafeInteger(e.data.attempt) && e.data.attempt >= 0))) return "data.attempt";
    if (!(isRecordedError(e.data.error))) return "data.error";
    if (!((e.data.retryAt === undefined || (typeof e.data.retryAt === "string" && PATTERN_0.test(e.data.retryAt))))) return "data.retryAt";
    return undefined;
  }],
  ["run-retried", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "run-retried"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.inbox) && e.data.inbox >= 0))) return "data.inbox";
    if (!((e.data.from === undefined || (Number.isSafeInteger(e.data.from) && e.data.from >= 0)))) return "data.from";
    if (!((e.data.compensations === undefined || (Array.isArray(e.data.compensations) && e.data.compensations.every((item: any) => (isObject(item) && typeof item.step === "string" && (Number.isSafeInteger(item.n) && item.n >= 0))))))) return "data.compensations";
    return undefined;
  }],
  ["run-continued", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "run-continued"))) return "type";
    if (!(e.data != null)) return "data";
    return undefined;
  }],
  ["run-completed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "run-completed"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!(e.data.output !== undefined)) return "data.output";
    if (!((e.data.revive === undefined || (Array.isArray(e.data.revive) && e.data.revive.every((item: any) => (Array.isArray(item) && item.length === 2 && (Array.isArray(item[0]) && item[0].every((item: any) => (typeof item === "string" || (Number.isSafeInteger(item) && item >= 0)))) && typeof item[1] === "string")))))) return "data.revive";
    if (!((e.data.codec === undefined || typeof e.data.codec === "string"))) return "data.codec";
    if (!((Array.isArray(e.data.unconsumed) && e.data.unconsumed.every((item: any) => (Number.isSafeInteger(item) && item >= 0))))) return "data.unconsumed";
    if (!((e.data.failedCompensations === undefined || (Array.isArray(e.data.failedCompensations) && e.data.failedCompensations.every((item: any) => (isObject(item) && typeof item.step === "string" && (Number.isSafeInteger(item.n) && item.n >= 0) && isRecordedError(item.error))))))) return "data.failedCompensations";
    return undefined;
  }],
  ["run-failed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "run-failed"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!(isRecordedError(e.data.error))) return "data.error";
    if (!((isObject(e.data.problem) && typeof e.data.problem.type === "string" && typeof e.data.problem.title === "string" && Number.isSafeInteger(e.data.problem.status) && typeof e.data.problem.detail === "string"))) return "data.problem";
    if (!((Number.isSafeInteger(e.data.retryFrom) && e.data.retryFrom >= 0))) return "data.retryFrom";
    if (!((Array.isArray(e.data.unconsumed) && e.data.unconsumed.every((item: any) => (Number.isSafeInteger(item) && item >= 0))))) return "data.unconsumed";
    if (!((e.data.failedCompensations === undefined || (Array.isArray(e.data.failedCompensations) && e.data.failedCompensations.every((item: any) => (isObject(item) && typeof item.step === "string" && (Number.isSafeInteger(item.n) && item.n >= 0) && isRecordedError(item.error))))))) return "data.failedCompensations";
    return undefined;
  }],
  ["run-cancelled", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "run-cancelled"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((typeof e.data.reason === "string" || e.data.reason === null))) return "data.reason";
    if (!((e.data.forced === undefined || (e.data.forced === true)))) return "data.forced";
    if (!((Array.isArray(e.data.unconsumed) && e.data.unconsumed.every((item: any) => (Number.isSafeInteger(item) && item >= 0))))) return "data.unconsumed";
    if (!((e.data.failedCompensations === undefined || (Array.isArray(e.data.failedCompensations) && e.data.failedCompensations.every((item: any) => (isObject(item) && typeof item.step === "string" && (Number.isSafeInteger(item.n) && item.n >= 0) && isRecordedError(item.error))))))) return "data.failedCompensations";
    return undefined;
  }],
]);

export type ExternalEvent =
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "event-received"; readonly name: string; readonly data: { readonly payload: unknown; readonly revive?: ReadonlyArray<readonly [ReadonlyArray<string | number>, string]>; readonly codec?: string; readonly id?: string; readonly by?: string; readonly wait?: string; readonly start?: unknown } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "successor-required"; readonly data: {} }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "start-folded"; readonly data: { readonly runId: string; readonly input: unknown; readonly revive?: ReadonlyArray<readonly [ReadonlyArray<string | number>, string]>; readonly codec?: string; readonly tags?: { readonly [name: string]: string } } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "child-confirmed"; readonly data: { readonly createdAt: number } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "retry-withdrawn"; readonly data: {} }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "sleep-completed"; readonly data: { readonly sleep: string } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "cancel-requested"; readonly data: { readonly reason: string | null; readonly force?: true } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "retry-requested"; readonly data: { readonly after?: number; readonly from?: number; readonly compensations?: ReadonlyArray<{ readonly step: string; readonly n: number }> } }
  | { readonly v: 2; readonly seq: number; readonly at: string; readonly type: "child-finished"; readonly data: { readonly runId: string; readonly nonce: string; readonly status: "completed" | "failed" | "cancelled"; readonly finalSeq: number; readonly output?: unknown; readonly revive?: ReadonlyArray<readonly [ReadonlyArray<string | number>, string]>; readonly codec?: string; readonly error?: RecordedError } };

export const externalCheckers: ReadonlyMap<string, Checker> = new Map<string, Checker>([
  ["event-received", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "event-received"))) return "type";
    if (!(typeof e.name === "string")) return "name";
    if (!(isObject(e.data))) return "data";
    if (!(e.data.payload !== undefined)) return "data.payload";
    if (!((e.data.revive === undefined || (Array.isArray(e.data.revive) && e.data.revive.every((item: any) => (Array.isArray(item) && item.length === 2 && (Array.isArray(item[0]) && item[0].every((item: any) => (typeof item === "string" || (Number.isSafeInteger(item) && item >= 0)))) && typeof item[1] === "string")))))) return "data.revive";
    if (!((e.data.codec === undefined || typeof e.data.codec === "string"))) return "data.codec";
    if (!((e.data.id === undefined || typeof e.data.id === "string"))) return "data.id";
    if (!((e.data.by === undefined || typeof e.data.by === "string"))) return "data.by";
    if (!((e.data.wait === undefined || typeof e.data.wait === "string"))) return "data.wait";
    return undefined;
  }],
  ["successor-required", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "successor-required"))) return "type";
    if (!(e.data != null)) return "data";
    return undefined;
  }],
  ["start-folded", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "start-folded"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!(typeof e.data.runId === "string")) return "data.runId";
    if (!(e.data.input !== undefined)) return "data.input";
    if (!((e.data.revive === undefined || (Array.isArray(e.data.revive) && e.data.revive.every((item: any) => (Array.isArray(item) && item.length === 2 && (Array.isArray(item[0]) && item[0].every((item: any) => (typeof item === "string" || (Number.isSafeInteger(item) && item >= 0)))) && typeof item[1] === "string")))))) return "data.revive";
    if (!((e.data.codec === undefined || typeof e.data.codec === "string"))) return "data.codec";
    if (!((e.data.tags === undefined || (isObject(e.data.tags) && Object.values(e.data.tags).every((item: any) => typeof item === "string"))))) return "data.tags";
    return undefined;
  }],
  ["child-confirmed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "child-confirmed"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((Number.isSafeInteger(e.data.createdAt) && e.data.createdAt >= 0))) return "data.createdAt";
    return undefined;
  }],
  ["retry-withdrawn", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "retry-withdrawn"))) return "type";
    if (!(e.data != null)) return "data";
    return undefined;
  }],
  ["sleep-completed", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "sleep-completed"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!(typeof e.data.sleep === "string")) return "data.sleep";
    return undefined;
  }],
  ["cancel-requested", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "cancel-requested"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((typeof e.data.reason === "string" || e.data.reason === null))) return "data.reason";
    if (!((e.data.force === undefined || (e.data.force === true)))) return "data.force";
    return undefined;
  }],
  ["retry-requested", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "retry-requested"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!((e.data.after === undefined || (Number.isSafeInteger(e.data.after) && e.data.after >= 0)))) return "data.after";
    if (!((e.data.from === undefined || (Number.isSafeInteger(e.data.from) && e.data.from >= 0)))) return "data.from";
    if (!((e.data.compensations === undefined || (Array.isArray(e.data.compensations) && e.data.compensations.every((item: any) => (isObject(item) && typeof item.step === "string" && (Number.isSafeInteger(item.n) && item.n >= 0))))))) return "data.compensations";
    return undefined;
  }],
  ["child-finished", (e: any) => {
    if (!((e.v === 2))) return "v";
    if (!((Number.isSafeInteger(e.seq) && e.seq >= 0))) return "seq";
    if (!((typeof e.at === "string" && PATTERN_0.test(e.at)))) return "at";
    if (!((e.type === "child-finished"))) return "type";
    if (!(isObject(e.data))) return "data";
    if (!(typeof e.data.runId === "string")) return "data.runId";
    if (!(typeof e.data.nonce === "string")) return "data.nonce";
    if (!((e.data.status === "completed" || e.data.status === "failed" || e.data.status === "cancelled"))) return "data.status";
    if (!((Number.isSafeInteger(e.data.finalSeq) && e.data.finalSeq >= 0))) return "data.finalSeq";
    if (!((e.data.revive === undefined || (Array.isArray(e.data.revive) && e.data.revive.every((item: any) => (Array.isArray(item) && item.length === 2 && (Array.isArray(item[0]) && item[0].every((item: any) => (typeof item === "string" || (Number.isSafeInteger(item) && item >= 0)))) && typeof item[1] === "string")))))) return "data.revive";
    if (!((e.data.codec === undefined || typeof e.data.codec === "string"))) return "data.codec";
    if (!((e.data.error === undefined || isRecordedError(e.data.error)))) return "data.error";
    return undefined;
  }],
]);
