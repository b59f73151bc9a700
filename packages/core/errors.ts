/** An error as RFC 9457 problem details. */
export interface ProblemDetails {
  readonly type: string;
  readonly title: string;
  readonly status: number;
  readonly detail: string;
}

const PROBLEMS = {
  "bad-request": [400, "Bad Request"],
  unauthorized: [401, "Unauthorized"],
  forbidden: [403, "Forbidden"],
  "not-found": [404, "Not Found"],
  "method-not-allowed": [405, "Method Not Allowed"],
  timeout: [408, "Timeout"],
  conflict: [409, "Conflict"],
  "workflow-nondeterminism": [409, "Workflow Nondeterminism"],
  "too-large": [413, "Content Too Large"],
  validation: [422, "Validation Failed"],
  internal: [500, "Internal Server Error"],
  "corrupt-log": [500, "Corrupt Log"],
  "store-refused": [500, "Store Refused"],
  "workflow-failed": [500, "Workflow Failed"],
  "workflow-step-failed": [500, "Step Failed"],
  unsupported: [501, "Not Supported"],
  "store-unavailable": [503, "Store Unavailable"],
  "workflow-timeout": [504, "Workflow Timed Out"],
} as const;

export type ProblemKind = keyof typeof PROBLEMS;

const PROBLEM_TYPE_PREFIX = "urn:dacapo:error:";

export function problem(kind: ProblemKind, detail: string): ProblemDetails {
  const [status, title] = PROBLEMS[kind];
  return { type: PROBLEM_TYPE_PREFIX + kind, title, status, detail };
}

/** Makes `instanceof` hold across two copies of the package. Subclasses without a brand keep the ordinary check. */
export function brand(target: abstract new (...args: never[]) => object, name: string): void {
  const mark = Symbol.for(`dacapo.${name}`);
  Object.defineProperty(target.prototype, mark, { value: true });
  Object.defineProperty(target, Symbol.hasInstance, {
    value(this: unknown, value: unknown): boolean {
      if (this !== target) return Function.prototype[Symbol.hasInstance].call(this, value);
      return typeof value === "object" && value !== null && mark in value;
    },
  });
}

/** Every error that dacapo raises. `problem` can be sent as an HTTP response as it is. */
export class WorkflowError extends Error {
  override name = "WorkflowError";
  readonly problem: ProblemDetails;

  constructor(given: ProblemDetails, options?: ErrorOptions) {
    // Untyped code may pass a message, as to any other error.
    const details = typeof given === "object" ? given : problem("workflow-failed", messageOf(given));
    super(details.detail, options);
    this.problem = details;
  }
}
brand(WorkflowError, "WorkflowError");

/** An operation as a mismatch names it: the `n`th call (from 0) of this kind and name. */
export interface OperationRef {
  readonly kind: string;
  readonly name: string;
  readonly n: number;
  /** The call's `file:line:column`, where the replay was asked to capture it. */
  readonly site?: string;
}

/** What a replay found, as data. */
export interface Mismatch {
  /**
   * - `operations`: a turn did not issue what it recorded.
   * - `ended`: the code returned or threw where the log goes on.
   * - `schema`: a recorded value fails its schema.
   * - `foreign-await`: the code awaited something that is no ctx call.
   * - `workflow`: the run belongs to another workflow.
   */
  readonly reason: "operations" | "ended" | "schema" | "foreign-await" | "workflow";
  /** Recorded, and not asked for. */
  readonly recorded: readonly OperationRef[];
  /** Asked for, and not recorded. */
  readonly asked: readonly OperationRef[];
  /** The `seq` of the event that began the turn. */
  readonly seq?: number;
  /** The operation whose settlement began the turn; absent in the first turn. */
  readonly after?: OperationRef;
}

/** The code does not do what the run's log recorded. Nothing is written, so matching code can still finish the run. */
export class NondeterminismError extends WorkflowError {
  override name = "NondeterminismError";
  readonly mismatch: Mismatch | undefined;

  constructor(detail: string, options?: ErrorOptions & { readonly mismatch?: Mismatch }) {
    super(problem("workflow-nondeterminism", detail), options);
    this.mismatch = options?.mismatch;
  }
}
brand(NondeterminismError, "NondeterminismError");

/** A step or a child failed for good. `cause` is the recorded copy of what it threw. */
export class StepError extends WorkflowError {
  override name = "StepError";
  readonly stepName: string;

  constructor(stepName: string, message: string, options?: ErrorOptions) {
    super(problem("workflow-step-failed", `Step ${quote(stepName)} failed: ${message}`), options);
    this.stepName = stepName;
  }
}
brand(StepError, "StepError");

/** Throw it from a step to fail that step at once, whatever retries are left. */
export class NonRetryableError extends Error {
  override name = "NonRetryableError";
}
brand(NonRetryableError, "NonRetryableError");

export function refusal(kind: ProblemKind, detail: string, cause?: unknown): WorkflowError {
  return new WorkflowError(problem(kind, detail), cause === undefined ? undefined : { cause });
}

export function isProblem(error: unknown, kind: ProblemKind): error is WorkflowError {
  return error instanceof WorkflowError && error.problem.type === PROBLEM_TYPE_PREFIX + kind;
}

const QUOTED_CHARS_MAX = 200;

/** Users' text for a message: quoted, shortened, and with control characters escaped. */
export function quote(text: string): string {
  const short = text.length > QUOTED_CHARS_MAX ? `${text.slice(0, QUOTED_CHARS_MAX)}…` : text;
  return JSON.stringify(short).replace(/\p{Cc}/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Any value for a message, without running its code. */
export function show(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
  return String(value);
}

export function messageOf(thrown: unknown): string {
  if (typeof thrown === "string") return thrown;
  if (typeof thrown !== "object" || thrown === null) return show(thrown);
  try {
    if ("message" in thrown && typeof thrown.message === "string") return thrown.message;
    return (JSON.stringify(thrown) as string | undefined) ?? show(thrown);
  } catch {
    return show(thrown);
  }
}
