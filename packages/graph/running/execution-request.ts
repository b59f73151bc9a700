import { checkCount, checkName, checkOptions, misuse, show } from "../errors.ts";
import { type Event, specOf } from "../authoring/events.ts";

export interface StartOptions {
  /** Reserves the run's id. A repeat of such a start is refused while the run is stored. */
  readonly runId?: string | null;
  /** Recovers a failed run instead of replacing it; with `runId`, a dead one as well. */
  readonly recoverFailed?: boolean;
}

/** What a caller last saw of the run. The call is refused if that no longer holds. */
export interface Fence {
  readonly expectedRunId?: string | null;
  readonly expectedExecutionAttempt?: number | null;
}

export interface StartRequest extends StartOptions {
  readonly kind: "start";
  readonly event: Event | undefined;
}

export interface ResumeRequest extends Fence {
  readonly kind: "resume";
  /** Undefined for no input. */
  readonly payload: unknown;
  readonly signal: string | undefined;
}

const ORDER = Symbol.for("dacapo.graph.order");
const RESERVED_RUN_ID = /^[A-Za-z0-9][\w-]{0,127}$/;

export function checkFence(fence: Fence, of: string): Fence {
  checkOptions(fence, ["expectedRunId", "expectedExecutionAttempt"], of);
  if (fence.expectedRunId != null) checkName(fence.expectedRunId, "expected run id", 512);
  if (fence.expectedExecutionAttempt != null) checkCount(fence.expectedExecutionAttempt, "The expected attempt");
  return fence;
}

/** What `run()` or `events()` is to do. It is a value: making one does nothing. */
export class ExecutionRequest {
  private constructor(order: StartRequest | ResumeRequest) {
    Object.freeze(Object.defineProperty(this, ORDER, { value: Object.freeze(order) }));
  }

  /** Keeps other objects from passing for a request. */
  declare protected readonly isRequest: true;

  /** A new run, from `event` or the workflow's own start event. */
  static start(event?: Event | null, options: StartOptions = {}): ExecutionRequest {
    checkOptions(options, ["runId", "recoverFailed"], "ExecutionRequest.start");
    if (event != null && !specOf(event)) throw misuse(`The start event is ${show(event)}. Make one with new.`);
    const { runId } = options;
    if (runId != null && (typeof runId !== "string" || !RESERVED_RUN_ID.test(runId))) {
      throw misuse(
        `The run id is ${show(runId)}. Use 1 to 128 letters, digits, _ and -, with a letter or digit first.`,
      );
    }
    return new ExecutionRequest({ kind: "start", event: event ?? undefined, ...options });
  }

  /** Answers the current request. With no payload: recovers the run, handles a due deadline, or reads the outcome. */
  static resume(payload?: unknown, fence: Fence = {}): ExecutionRequest {
    checkFence(fence, "ExecutionRequest.resume");
    return new ExecutionRequest({ kind: "resume", payload: payload ?? undefined, signal: undefined, ...fence });
  }

  /** Answers the current request, if it waits for this event. */
  static signal(name: string, payload?: unknown, fence: Fence = {}): ExecutionRequest {
    checkName(name, "signal's name", 512);
    checkFence(fence, "ExecutionRequest.signal");
    return new ExecutionRequest({ kind: "resume", payload: payload ?? {}, signal: name, ...fence });
  }
}

export function orderOf(request: ExecutionRequest | undefined): StartRequest | ResumeRequest {
  if (request === undefined) return { kind: "start", event: undefined, recoverFailed: true };
  const order = (Object(request) as { [ORDER]?: StartRequest | ResumeRequest })[ORDER];
  if (order) return order;
  throw misuse(`The request is ${show(request)}. Pass ExecutionRequest.start(event), resume(payload) or signal(name).`);
}
