import { type Instant, parseInstant } from "../../dacapo/index.ts";
import { copy } from "../storing/changes.ts";
import type { Codec } from "./codec.ts";
import { checkName, checkOptions, misuse, show } from "../errors.ts";
import { defineFields } from "./events.ts";
import { type Fields, type StoredWait, TOOL_RESULTS } from "../storing/wire.ts";

export const InterruptType = { WaitForEvent: "wait_for_event", SleepUntil: "sleep_until" } as const;
export type InterruptType = (typeof InterruptType)[keyof typeof InterruptType];

type Terms = Pick<StoredWait, "kind" | "eventName" | "until">;

const TERMS = Symbol.for("dacapo.graph.request");

export const termsOf = (request: unknown): Terms | undefined => (Object(request) as { [TERMS]?: Terms })[TERMS];

const setTerms = (request: object, value: Terms) =>
  Object.defineProperty(request, TERMS, { value, configurable: true });

function deadlineOf(request: InterruptRequest): Date | null {
  const until = termsOf(request)?.until ?? null;
  return until === null ? null : new Date(until);
}

/** Says what a paused node waits for. Subclass `WaitForEventRequest` or `SleepUntilRequest` to say more. */
export abstract class InterruptRequest {
  type(): InterruptType {
    return termsOf(this)?.kind === "sleep" ? InterruptType.SleepUntil : InterruptType.WaitForEvent;
  }

  /** From 1 in each run. Null on the object that the node made: the run hands out a copy. */
  getId(): number | null {
    return null;
  }

  /** The innermost branch that paused. Null outside one, and on the object that the node made. */
  getBranchId(): string | null {
    return null;
  }

  /** JSON that is stored with the request, and shown to whoever answers it. */
  protected metadata(): object {
    return {};
  }

  toJSON(): Record<string, unknown> {
    const deadline = deadlineOf(this)?.toISOString() ?? null;
    const fixed = {
      interruptId: this.getId(),
      type: this.type(),
      ...(this.type() === InterruptType.SleepUntil
        ? { wakeAt: deadline }
        : { eventName: termsOf(this)?.eventName, expiresAt: deadline }),
    };
    return { ...fixed, ...this.metadata(), ...fixed };
  }

  [Symbol.for("nodejs.util.inspect.custom")](): object {
    return this.toJSON();
  }
}

export class WaitForEventRequest extends InterruptRequest {
  constructor(eventName: string, expiresAt?: Instant | null) {
    super();
    checkName(eventName, "name of the awaited event", 512);
    const until = expiresAt == null ? null : parseInstant(expiresAt, `deadline of ${show(eventName)},`);
    setTerms(this, { kind: "event", eventName, until });
  }

  get eventName(): string {
    return termsOf(this)?.eventName as string;
  }

  get expiresAt(): Date | null {
    return deadlineOf(this);
  }

  getEventName(): string {
    return this.eventName;
  }

  getExpiresAt(): Date | null {
    return this.expiresAt;
  }

  /** Throw to refuse an answer. The wait then stays open. */
  validate(_payload: unknown): void | Promise<void> {}
}

export class SleepUntilRequest extends InterruptRequest {
  constructor(wakeAt: Instant) {
    super();
    setTerms(this, { kind: "sleep", eventName: null, until: parseInstant(wakeAt, "time to wake") });
  }

  get wakeAt(): Date {
    return deadlineOf(this) as Date;
  }

  getWakeAt(): Date {
    return this.wakeAt;
  }
}

export type ActionDecision = "pending" | "approved" | "rejected";

const DECISIONS: readonly string[] = ["pending", "approved", "rejected"];
const ACTION_FIELDS = [
  "id",
  "name",
  "description",
  "decision",
  "feedback",
  "reason",
  "inputs",
  "inputSchema",
  "parsedInputs",
];

/** One thing that an `ApprovalRequest` asks about. */
export class Action {
  readonly id: string;
  readonly name: string;
  readonly description: string | null;
  readonly decision: ActionDecision;
  readonly feedback: string | null;
  /** Why approval is needed. */
  readonly reason: string | null;
  readonly inputs: Readonly<Record<string, unknown>>;
  /** The JSON Schema that `decideApproval` checks an edit of `inputs` against. */
  declare readonly inputSchema?: Readonly<Record<string, unknown>>;
  /** What a tool's schema makes of `inputs`, where that differs. An edit has the form of `inputs`. */
  declare readonly parsedInputs?: unknown;

  constructor(action: Pick<Action, "id" | "name"> & Partial<Action>) {
    checkOptions(action, ACTION_FIELDS, "an Action");
    this.id = checkName(action.id, "action's id", 512);
    this.name = action.name;
    this.description = action.description ?? null;
    this.decision = action.decision ?? "pending";
    this.feedback = action.feedback ?? null;
    this.reason = action.reason ?? null;
    this.inputs = action.inputs ?? {};
    if (action.inputSchema !== undefined) this.inputSchema = action.inputSchema;
    if (action.parsedInputs !== undefined) this.parsedInputs = action.parsedInputs;
    if (typeof this.name !== "string") throw misuse(`The action ${show(this.id)} has no name. Pass a string.`);
    if (!DECISIONS.includes(this.decision)) {
      throw misuse(`The decision of ${show(this.id)} is ${show(this.decision)}. Use ${DECISIONS.join(", ")}.`);
    }
  }
}

/** Waits for the event `approval`. The answer's shape is the application's own. */
export class ApprovalRequest extends WaitForEventRequest {
  readonly message: string;
  readonly actions: readonly Action[];

  constructor(message: string, actions: readonly Action[] = [], expiresAt?: Instant | null) {
    super("approval", expiresAt);
    setTerms(this, { ...(termsOf(this) as Terms), kind: "approval" });
    if (typeof message !== "string" || !Array.isArray(actions)) {
      throw misuse("An ApprovalRequest takes a message and an array of actions, as in (message, [new Action(…)]).");
    }
    const ids = new Set<string>();
    for (const { id } of actions) {
      if (ids.has(id)) throw misuse(`Two actions have the id ${show(id)}. Give each an id of its own.`);
      ids.add(id);
    }
    this.message = message;
    this.actions = Object.freeze([...actions]);
  }

  getMessage(): string {
    return this.message;
  }

  getActions(): readonly Action[] {
    return this.actions;
  }

  override toJSON(): Record<string, unknown> {
    return {
      ...super.toJSON(),
      message: this.message,
      actions: this.actions.map((action) => defineFields({}, action)),
    };
  }
}

/** Asks for the results of an agent's calls to tools that run elsewhere. */
export class ToolResultsRequest extends WaitForEventRequest {
  readonly calls: readonly { readonly id: string; readonly name: string; readonly input: unknown }[];

  constructor(calls: ToolResultsRequest["calls"]) {
    super(TOOL_RESULTS);
    this.calls = calls;
  }

  protected override metadata(): object {
    return { calls: this.calls };
  }
}

/** A sleep that says why it is needed. */
export class ExplainedSleepRequest extends SleepUntilRequest {
  readonly reason: string;

  constructor(wakeAt: Instant, reason: string) {
    super(wakeAt);
    this.reason = reason;
  }

  protected override metadata(): object {
    return { reason: this.reason };
  }
}

const BUILT_IN: readonly unknown[] = [
  ExplainedSleepRequest,
  WaitForEventRequest,
  SleepUntilRequest,
  ApprovalRequest,
  ToolResultsRequest,
];

export function storeRequest(request: InterruptRequest, key: string, { serializer }: Codec): StoredWait {
  const { interruptId: _, ...json } = request.toJSON();
  const object = BUILT_IN.includes(request.constructor) ? undefined : serializer?.serialize(request);
  return { key, ...(termsOf(request) as Terms), request: json, object };
}

type Stored = Omit<StoredWait, "key">;

function builtInFor({ kind, eventName, until, request }: Stored): InterruptRequest {
  if (kind === "sleep") return new SleepUntilRequest(until as number);
  const { message = "", actions = [] } = request as { message?: string; actions?: Action[] };
  if (kind === "event") return new WaitForEventRequest(eventName as string, until);
  const restored = actions.map((action) => defineFields(Object.create(Action.prototype) as Action, copy(action)));
  return new ApprovalRequest(message, restored, until);
}

/** Of the request's own class where the serializer knows it; otherwise of its base, with the metadata as fields. */
function restoreRequest(wait: Stored, { serializer }: Codec): InterruptRequest {
  const revived = wait.object === undefined ? undefined : serializer?.unserialize(wait.object);
  if (revived instanceof InterruptRequest) return setTerms(revived, wait) as InterruptRequest;
  const request = builtInFor(wait);
  const metadata = Object.entries(wait.request).filter(([key]) => !(key in request));
  return defineFields(request, copy(Object.fromEntries(metadata)));
}

/**
 * The request as a run shows it: with its id and its stored JSON, and closed to writes. A view rather than a clone,
 * because a clone would lose a subclass's private fields.
 */
export function boundRequest(wait: Stored, id: number, codec: Codec, made?: InterruptRequest): InterruptRequest {
  const source = made ?? restoreRequest(wait, codec);
  const shell = defineFields(Object.create(Object.getPrototypeOf(source) as object) as InterruptRequest, source);
  const { branch } = wait;
  const fixed: Fields = {
    getId: () => id,
    getBranchId: () => branch ?? null,
    toJSON: () => copy({ interruptId: id, ...(branch !== undefined && { branchId: branch }), ...wait.request }),
  };
  return new Proxy(Object.freeze(shell) as InterruptRequest, {
    get(_shell, key) {
      if (Object.hasOwn(fixed, key)) return fixed[key as string];
      if (Object.hasOwn(shell, key)) return Reflect.get(shell, key) as unknown;
      const value: unknown = Reflect.get(source, key);
      return typeof value === "function" && key !== "constructor" ? (value.bind(source) as unknown) : value;
    },
  });
}
