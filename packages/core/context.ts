import type { ProblemDetails } from "./errors.ts";
import type { Rate } from "./rate.ts";
import type { ScheduleOptions } from "./schedule/timing.ts";
import type { ConcurrencyLimit, SqlTransaction, Tags, TransactionSource } from "./store/contract.ts";
import type { Duration, Instant } from "./time.ts";
import type { Jsonified } from "./values/json-type.ts";
import type { Schema, SchemaInput, SchemaOutput } from "./values/schema-type.ts";

// The types that a workflow is written against. They are one file because they refer to each other: a context starts
// a workflow, whose function takes a context.

/** `Input` is what callers pass; `Output` is what they get back, after JSON. */
export interface WorkflowDefinition<Input = never, Output = unknown> {
  readonly name: string;
  readonly run: (ctx: WorkflowContext, input: never) => Promise<unknown>;
  readonly options: WorkflowOptions;
  /** Carries the types, and is never set. */
  readonly "~types"?: (input: Input) => Output;
}

/** An `input` argument that may be left out when the workflow takes none. */
export type InputArgument<Input, Rest extends unknown[] = []> = undefined extends Input
  ? [input?: NoInfer<Input>, ...Rest]
  : [input: NoInfer<Input>, ...Rest];

/** `Payload` is what a wait returns; `Sent` is what a sender passes. */
export interface EventDefinition<Payload = unknown, Sent = never> {
  readonly name: string;
  readonly schema: Schema | undefined;
  /** Carries the types, and is never set. */
  readonly "~types"?: (sent: Sent) => Payload;
}

/** `Input` is what the workflow's function is given, and `Sent` what callers pass. */
export interface WorkflowOptions<Input = unknown, Sent = never> {
  /** The budget of the whole run, counted from its start. A run past it is cancelled and ends `failed`. */
  readonly timeout?: Duration;
  /** Validates the input, and brings its types back on every replay. */
  readonly input?: Schema;
  /** How long a completed or cancelled run is kept. Default: for ever. */
  readonly retention?: Duration;
  /** Keeps the run's key after completion or cancellation, until the run is deleted. */
  readonly holdKey?: boolean;
  /** Names the run's group, such as its tenant. Groups take turns. */
  readonly group?: (input: Input) => string | undefined;
  /** How many runs workers may hold at once, across processes. Runs with no group are one group. */
  readonly concurrency?: ConcurrencyLimit;
  /** A whole number. Higher goes first. Default 0. */
  readonly priority?: number | ((input: Input) => number);
  /** Folds the starts that come close together into one run, which gets the last input. */
  readonly debounce?: DebounceOptions<Input>;
  /** Starts a run at these times, while a `Scheduler` has this workflow. */
  readonly schedule?: ScheduleOptions<Sent>;
  /** What `listRuns` can find the run by. */
  readonly tags?: (input: Input) => Tags;
  /** Workflow code that runs once for each failure, in a run of the workflow `NAME:onFailure`. */
  readonly onFailure?: (ctx: WorkflowContext, failure: RunFailure<Input>) => Promise<unknown>;
}

export interface DebounceOptions<Input = unknown> {
  /** Starts are folded together if this is the same for them. */
  readonly by: (input: Input) => string;
  /** The run begins this long after the last start. */
  readonly period: Duration;
  /** It begins no later than this after the first start. Default: no limit. */
  readonly max?: Duration;
}

export interface RunFailure<Input = unknown> {
  /** The run that failed. */
  readonly runId: string;
  readonly input: Input;
  readonly error: ProblemDetails;
}

/** What a step's body, or a compensation, is given. */
export interface StepContext {
  /** Aborted at the step's timeout, when it loses a race, and when the run ends, is handed over or is taken over. */
  readonly signal: AbortSignal;
  /** From 1. A crash does not raise it. */
  readonly attempt: number;
  /** A UUID that is the same for every attempt of this step, and different for every other step. */
  readonly idempotencyKey: string;
  /** Runs `compute` once and commits its value. When the body runs again, the value is found by `name`. */
  readonly memo: <Value>(name: string, compute: () => Value | PromiseLike<Value>) => Promise<Jsonified<Value>>;
  /** A committed memo's value, or `undefined`. Runs nothing. */
  readonly recall: (name: string) => unknown;
  /** Appends to the run's stream. The value is durable before the step's result, so the promise need not be awaited. */
  readonly write: (value: unknown) => Promise<void>;
}

export interface RetryOptions {
  /** Further attempts after the first. Default 0. */
  readonly retries?: number;
  /**
   * The pause before the first retry, kept in the log. Default 0. A function sets each pause by itself, for example
   * from a Retry-After header, and `backoff` does not apply.
   */
  readonly retryDelay?: Duration | ((failure: { readonly error: unknown; readonly attempt: number }) => Duration);
  /** What each pause is multiplied by for the next. Default 1. */
  readonly backoff?: number;
  readonly maxRetryDelay?: Duration;
  /** For each attempt. */
  readonly timeout?: Duration;
  /** From `defineRate`. Each attempt waits for its place, which spends no retry and none of its `timeout`. */
  readonly rate?: Rate;
}

/** Undoes a step. `result` is `undefined` when none was recorded, in which case the effect may still have happened. */
export type Compensation<Result> = (result: Result | undefined, step: StepContext) => unknown;

export interface StepOptions<Result = unknown> extends RetryOptions {
  /** Runs if the run fails or is cancelled. A bare function is retried by the step's options, counted afresh. */
  readonly compensate?: Compensation<Result> | (RetryOptions & { readonly run: Compensation<Result> });
  /** Steps with the same `memoKey` share their memos. */
  readonly memoKey?: string;
  /** For a body with no side effect: it may start before earlier results are durable, and so run again after a crash. */
  readonly pipelined?: boolean;
}

export interface WaitOptions {
  /** Give `timeout` or `until`, not both. */
  readonly timeout?: Duration;
  readonly until?: Instant;
  /** Events that arrived before this instant are passed over, and stay for other waits. */
  readonly since?: Instant;
  /** JSON that `getRun` shows beside the open wait. */
  readonly meta?: unknown;
}

/** A promise, or a function that is given a `ctx` of its own. */
export type RaceArm = PromiseLike<unknown> | ((ctx: WorkflowContext) => unknown);

type ValueOf<Arm> = Arm extends (ctx: WorkflowContext) => infer Value ? Awaited<Value> : Awaited<Arm>;

export type RaceResult<Arms> = {
  [Key in keyof Arms]: { readonly key: Key; readonly value: ValueOf<Arms[Key]> };
}[keyof Arms];

/** What the body of `ctx.transaction` is given. */
export interface StepTransaction extends SqlTransaction {
  /** With `rowMode: "array"`, each row is its columns in order, so that two of one name stay apart. */
  query<Row extends unknown[] = unknown[]>(
    text: string,
    params: readonly unknown[] | undefined,
    options: { readonly rowMode: "array" },
  ): Promise<{ readonly rows: Row[]; readonly rowCount: number }>;
  query<Row = Record<string, unknown>>(
    text: string,
    params?: readonly unknown[],
    options?: { readonly rowMode?: "array" | undefined },
  ): Promise<{ readonly rows: Row[]; readonly rowCount: number }>;
}

type TransactionOptions<Value> = Omit<StepOptions<Jsonified<Value>>, "memoKey" | "pipelined">;

type Log = (message: string, fields?: Readonly<Record<string, unknown>>) => void;

/** Logs at `info` when called. Silent during replay. */
export type WorkflowLog = Log & { readonly debug: Log; readonly info: Log; readonly warn: Log; readonly error: Log };

type Body<Value> = (step: StepContext) => Value | PromiseLike<Value>;
type NoDeadline = WaitOptions & { readonly timeout?: undefined; readonly until?: undefined };

/** Facts about the run, which are the same on every replay. */
export interface RunInfo {
  readonly workflow: string;
  readonly key: string | null;
  /** The run id of the parent. */
  readonly parent: string | null;
  /** How many times the run has continued as new. */
  readonly generation: number;
  /** When this generation was created, as ISO text. */
  readonly startedAt: string;
  /** The schedule's tick or the `startAt` that the run was started for, as ISO text. */
  readonly scheduledAt: string | null;
}

/** A workflow's only way to the outside world. Await nothing else in workflow code. */
export interface WorkflowContext {
  readonly runId: string;
  readonly info: RunInfo;
  readonly log: WorkflowLog;

  /** Runs `body` until it has a recorded result, and returns that result. With a schema, its types survive. */
  step<S extends Schema>(
    name: string,
    body: Body<SchemaInput<S>>,
    options: StepOptions<SchemaOutput<S>> & { readonly schema: S },
  ): Promise<SchemaOutput<S>>;
  step<Value>(name: string, body: Body<Value>, options?: StepOptions<Jsonified<Value>>): Promise<Jsonified<Value>>;

  /**
   * A step whose writes to the store's database commit together with its record. SQL stores only. With `using`, the
   * body is given the transaction of the application's own client.
   */
  transaction<Value, Trx = StepTransaction>(
    name: string,
    body: (tx: Trx) => Value | PromiseLike<Value>,
    options?: TransactionOptions<Value> & { readonly using?: TransactionSource<Trx> },
  ): Promise<Jsonified<Value>>;

  sleep(duration: Duration): Promise<void>;
  sleepUntil(instant: Instant): Promise<void>;

  /** The payload of the next event of this name, or `undefined` at the deadline. */
  waitForEvent<Payload = unknown>(event: string | EventDefinition<Payload>, options?: NoDeadline): Promise<Payload>;
  waitForEvent<Payload = unknown>(
    event: string | EventDefinition<Payload>,
    options: WaitOptions | undefined,
  ): Promise<Payload | undefined>;

  /** Epoch milliseconds, recorded. */
  now(): Promise<number>;
  random(): Promise<number>;
  uuid(): Promise<string>;

  /**
   * The first arm to settle. Losers that are ctx calls are closed and never settle: waits take nothing, steps are
   * signalled, children are cancelled. So is all that a function began through its own ctx. Any other promise goes
   * on, as under `Promise.race`.
   */
  race<Arms extends Readonly<Record<string, RaceArm>>>(arms: Arms): Promise<RaceResult<Arms>>;

  /**
   * Runs the compensations of the steps that have ended or lost a race, last first, and resolves to those that failed
   * for good. No step is undone twice. The ctx of a race's arm undoes only the steps of that arm.
   */
  compensate(): Promise<{ readonly step: string; readonly message: string }[]>;

  /** Sets what `getRun` shows as `state`: JSON of at most 64 KiB. Adding or removing the call breaks no replay. */
  setState(state: unknown): void;
  /** Merges these into the run's tags, and removes those that are `null`. Adding the call breaks no replay. */
  setTags(tags: Readonly<Record<string, string | null | undefined>>): void;

  /** False for runs that passed this point before the patch was deployed. */
  patched(id: string): boolean;

  /** Starts another run and returns its output. Its failure or cancellation is a `StepError`. */
  child<Input, Output>(
    workflow: WorkflowDefinition<Input, Output>,
    ...rest: InputArgument<Input, [options?: { readonly runId?: string }]>
  ): Promise<Output>;

  /** Return this to start the function again with a fresh history. Unconsumed events carry over. */
  continueAsNew(input?: unknown): Promise<never>;
}
