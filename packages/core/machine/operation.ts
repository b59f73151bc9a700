import type { Compensation, RetryOptions, StepContext } from "../context.ts";
import type { WorkflowDefinition } from "../definition.ts";
import type { OperationRef } from "../errors.ts";
import type { CursorEvent, EventOf, RecordedError } from "../log/events.ts";
import type { Rate } from "../rate.ts";
import type { SqlTransaction, TransactionSource } from "../store/contract.ts";
import type { Encoded } from "../values/json.ts";
import type { Schema } from "../values/schema-type.ts";
import type { Scope } from "./scopes.ts";

export interface RetryPolicy {
  readonly retries: number;
  readonly delay: number | Extract<RetryOptions["retryDelay"], (failure: never) => unknown>;
  readonly backoff: number;
  readonly maxDelayMs: number;
  readonly timeoutMs: number | undefined;
  readonly rate: Rate | undefined;
}

/** The host's async context when the workflow's function began, and at a ctx call. */
export interface CallContext {
  readonly atStart: object;
  readonly atCall: object;
}

/** A step or a compensation: something with a body that is attempted. */
export interface Work {
  readonly kind: "step" | "compensation";
  readonly body: ((step: StepContext) => unknown) | undefined;
  readonly transaction?: ((tx: SqlTransaction) => unknown) | undefined;
  readonly using?: TransactionSource<unknown> | undefined;
  readonly policy: RetryPolicy;
  readonly obstacle?: string | undefined;
  readonly schema?: Schema | undefined;
  readonly isPipelined?: boolean;
  readonly memoKey?: string | undefined;
  readonly undo?: { readonly run: Compensation<unknown>; readonly policy: RetryPolicy } | undefined;
  /** The id of the step that a compensation undoes. */
  readonly undoes?: string;
  context?: CallContext | undefined;
  failedAttempts: number;
  /** An earlier pass may have run its body. */
  mayHaveRun?: boolean;
  /** Kept only where `undo` will need it. */
  result?: Encoded | undefined;
  error?: RecordedError | undefined;
}

export interface Sleep {
  readonly kind: "sleep";
  readonly ms: number | undefined;
  until: number | undefined;
}

export interface Wait {
  readonly kind: "wait";
  readonly ms: number | undefined;
  until: number | undefined;
  since: number | undefined;
  readonly schema: Schema | undefined;
  readonly obstacle: string | undefined;
  meta: Encoded | undefined;
  /** `listed`: the row shows it, so senders may answer it by id. `withdrawing`: the next commit takes it off. */
  listing: "unlisted" | "listed" | "withdrawing" | "withdrawn";
}

export interface Child {
  readonly kind: "child";
  readonly definition: WorkflowDefinition;
  readonly input: () => Promise<Encoded>;
  runId: string | undefined;
  nonce: string;
  /** An earlier holder of the claim was about to create it, and may yet, if it only froze. */
  mayStartLate?: true;
  /** The `seq` of its final event, if that was a failure that the parent set aside in order to retry it. */
  setAside?: number;
}

export interface Instant {
  readonly kind: "now" | "random" | "uuid";
}

/** A call of `ctx.compensate`. */
export interface Undo {
  readonly kind: "compensate";
  compensations: readonly Operation<Work>[];
}

export type Request = Work | Sleep | Wait | Child | Instant | Undo;
export type OperationKind = Request["kind"];

/** One ctx call. It is known by kind, name and `n`, never by its place in the log. */
export interface Operation<Of extends Request = Request> {
  readonly id: string;
  readonly name: string;
  readonly n: number;
  readonly request: Of;
  /** `lost` a race; `dropped` because the code ended. Neither ever settles for the code. */
  state: "open" | "settled" | "lost" | "dropped";
  /** The turn that issued it; once settled, the turn that it began. */
  turn: number;
  /** Its deadline or next attempt. */
  timer: Timer | undefined;
  /** The other arms of each `ctx.race` that it is in. */
  rivals: (readonly Operation[])[] | undefined;
  /** One of its races has an arm that is no ctx call. */
  racesCode: boolean;
  /** The function arm whose ctx made the call. */
  readonly scope: Scope<Operation> | undefined;
  readonly site: string | undefined;
  readonly resolve: (value: unknown) => void;
  readonly reject: (error: unknown) => void;
}

export interface Timer {
  readonly operation: Operation;
  readonly at: number;
  readonly order: number;
  /** The inbox's length when it was set. Entries from before then win a tie. */
  readonly inboxKnown: number;
}

/** It is out of play until it is added to the open ones. */
export function newOperation<Of extends Request>(
  request: Of,
  name: string,
  n: number,
  turn: number,
  { resolve, reject, site, scope }: Pick<Operation, "resolve" | "reject" | "site" | "scope">,
): Operation<Of> {
  const id = operationId(request.kind, name, n);
  return {
    id,
    name,
    n,
    request,
    state: "dropped",
    turn,
    timer: undefined,
    rivals: undefined,
    racesCode: false,
    scope,
    site,
    resolve,
    reject,
  };
}

export function is<Kind extends OperationKind>(
  operation: Operation,
  kind: Kind,
): operation is Operation<Request & { readonly kind: Kind }> {
  return operation.request.kind === kind;
}

export function isInstant(operation: Operation): operation is Operation<Instant> {
  const { kind } = operation.request;
  return kind === "now" || kind === "random" || kind === "uuid";
}

/** True for the kinds that losing a race stops, and whose loss is recorded. */
export function isStopped(operation: Operation): boolean {
  return !isInstant(operation) && !is(operation, "compensate");
}

export function operationId(kind: string, name: string, n: number): string {
  return `${kind}:${n}:${name}`;
}

/** The id by which senders know a wait or a sleep. */
export function publicId({ name, n }: Pick<Operation, "name" | "n">, generation: number): string {
  return generation === 0 ? `${name}#${n}` : `${name}#${n}.${generation}`;
}

export function defaultChildId(workflow: string, nonce: string): string {
  return `${workflow.slice(0, 100).toWellFormed()}:${nonce}`;
}

export function refOf({ request, name, n, site }: Operation): OperationRef {
  return { kind: request.kind, name, n, ...(site !== undefined && { site }) };
}

export type StartEvent = EventOf<
  "step-started" | "sleep-started" | "event-waiting" | "child-started" | "compensate-requested"
>;

export type Settlement = EventOf<
  | "step-completed"
  | "step-failed"
  | "sleep-ended"
  | "event-consumed"
  | "event-timed-out"
  | "child-completed"
  | "child-failed"
  | "compensate-ended"
  | "now"
  | "random"
  | "uuid"
>;

const STARTED_KIND = new Map<string, OperationKind>([
  ["step-started", "step"],
  ["sleep-started", "sleep"],
  ["event-waiting", "wait"],
  ["child-started", "child"],
  ["compensate-requested", "compensate"],
]);

const SETTLED_KIND = new Map<string, OperationKind>([
  ["step-completed", "step"],
  ["step-failed", "step"],
  ["sleep-ended", "sleep"],
  ["event-consumed", "wait"],
  ["event-timed-out", "wait"],
  ["child-completed", "child"],
  ["child-failed", "child"],
  ["compensate-ended", "compensate"],
  ["now", "now"],
  ["random", "random"],
  ["uuid", "uuid"],
]);

export function isStart(event: CursorEvent): event is StartEvent {
  return STARTED_KIND.has(event.type);
}

export function settles(event: CursorEvent): boolean {
  return SETTLED_KIND.has(event.type) && !(event.type === "step-failed" && event.data.retryAt !== undefined);
}

export function endsOperation(event: CursorEvent): event is Settlement | EventOf<"race-lost"> {
  return settles(event) || event.type === "race-lost";
}

export function beginsTurn(event: CursorEvent): boolean {
  return settles(event) && (event as Settlement).data.late !== true;
}

export function isFailure(event: CursorEvent): event is EventOf<"step-failed" | "child-failed"> {
  return event.type === "step-failed" || event.type === "child-failed";
}

type OperationEvent = StartEvent | Settlement | EventOf<"race-lost" | "child-restarted">;

const kindOf = (event: OperationEvent): string =>
  event.type === "race-lost"
    ? event.data.kind
    : (STARTED_KIND.get(event.type) ?? SETTLED_KIND.get(event.type) ?? "child");

const nameOf = (event: OperationEvent): string => (event as { name?: string }).name ?? "";

export function refOfEvent(event: OperationEvent): OperationRef {
  return { kind: kindOf(event), name: nameOf(event), n: event.data.n };
}

export function idOfEvent(event: OperationEvent): string {
  return operationId(kindOf(event), nameOf(event), event.data.n);
}
