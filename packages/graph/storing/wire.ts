import { createHash } from "node:crypto";

// What a graph keeps in a core run: its input, and the results of its steps.

/** A graph's shape, by the names of its events and nodes. */
export interface GraphDescription {
  readonly start: string;
  readonly nodes: readonly { readonly name: string; readonly on: string; readonly emits: readonly string[] }[];
  /** Each parallel event, and the events that its branches are known to begin with. */
  readonly forks: readonly { readonly event: string; readonly branches: readonly string[] }[];
}

export const START = "start";
export const STOP = "stop";
/** What an agent's node waits for, when its tools run elsewhere. */
export const TOOL_RESULTS = "tool_results";

export interface StoredEvent {
  readonly name: string;
  /** A `StopEvent`'s result, or any other event's fields. */
  readonly data?: unknown;
  /** Set when the event's schema wrote `data`. */
  readonly typed?: true;
  readonly branches?: readonly (readonly [name: string, first: StoredEvent])[];
  /** The branch runner's choice is recorded, so that changing it does not disturb a fork that is under way. */
  readonly concurrent?: true;
}

export type Fields = Readonly<Record<string, unknown>>;

/** What a node did to the state, or to an object in it. */
export interface Change {
  readonly set?: Fields;
  readonly append?: Readonly<Record<string, readonly unknown[]>>;
  readonly edit?: Readonly<Record<string, Change>>;
  readonly delete?: readonly string[];
}

export interface StoredWait {
  /** Which of the node's waits: the memos around it, then its ordinal there, joined by `/`. */
  readonly key: string;
  readonly kind: "approval" | "event" | "sleep";
  readonly eventName: string | null;
  readonly until: number | null;
  /** The request's JSON, without an id. */
  readonly request: Fields;
  /** The request as the graph's serializer wrote it. */
  readonly object?: string;
  /** The innermost branch, where the node is in one. */
  readonly branch?: string;
  /** Why the request refused its answer. The same interruption is open again. */
  readonly rejected?: string;
}

export type VisitResult =
  | { readonly event: StoredEvent; readonly state?: Change }
  /** `state` is shown while the run is suspended, and dropped when the node runs again. */
  | { readonly wait: StoredWait; readonly state?: Change }
  | { readonly failed: string };

export interface WaitMeta {
  readonly source: "graph";
  readonly kind: StoredWait["kind"];
  readonly node: string;
  readonly branch: string | null;
  readonly request: Fields & { readonly interruptId: number };
}

export interface Identity {
  readonly workflowId: string;
  readonly runId: string;
}

export interface Seed {
  readonly event: StoredEvent;
  readonly state: Fields;
  /** The run's values are a serializer's text. */
  readonly serialized?: true;
}

/** The input of a run that a `Workflow` started. Any other input is data for the initial state. */
export interface GraphInput {
  readonly "~graph": Identity & Seed;
}

export function envelopeOf(input: unknown): (Identity & Seed) | undefined {
  return typeof input === "object" && input !== null ? (input as Partial<GraphInput>)["~graph"] : undefined;
}

/** No visit has this name, because no branch's name is empty. */
export const START_STEP = "/start";

export interface StartResult {
  readonly graph: GraphDescription;
  /** Unique to the run. The memos' idempotency keys derive from it. */
  readonly nonce: string;
  /** Only where the input holds none. */
  readonly seed?: Seed;
}

export const coreRunIdOf = ({ workflowId, runId }: Identity): string => `${workflowId}:${runId}`;

export function runIdOf(workflowId: string, coreRunId: string): string {
  return coreRunId.startsWith(`${workflowId}:`) ? coreRunId.slice(workflowId.length + 1) : coreRunId;
}

export const escapePart = (part: string): string => part.replaceAll("%", "%25").replaceAll("/", "%2F");

export const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

/** Leaves room for a visit's number within the core's limit on names. */
const STEP_NAME_CHARS_MAX = 490;

/** Holds the branch path, so that each path counts its own visits however the branches interleave. */
export function stepNameOf(branches: readonly string[], node: string): string {
  const name = [...branches, node].map(escapePart).join("/");
  return name.length <= STEP_NAME_CHARS_MAX ? name : `${sha256(name).slice(0, 32)}/${escapePart(node)}`;
}

export const isInBranch = (stepName: string): boolean => stepName.includes("/");
