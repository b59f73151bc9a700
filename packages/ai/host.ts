import type { UIMessageChunk } from "ai";
import type { WorkflowContext } from "../dacapo/index.ts";
import type { ApprovalMeta, CallRecord, ToolOutput } from "./storing/records.ts";
import type { Earlier, Transcript } from "./storing/transcript.ts";

export interface Attempt {
  readonly signal: AbortSignal;
  readonly attempt: number;
  readonly idempotencyKey: string;
  /** Streams a chunk. */
  readonly write: (chunk: UIMessageChunk) => Promise<void>;
}

export type Body<Value> = (attempt: Attempt) => Promise<Value>;
export type Outcome<Value> = { readonly value: Value } | { readonly error: string };

export interface Question {
  readonly meta: ApprovalMeta;
  /** Those of `meta`, as their turn recorded them. */
  readonly calls: readonly CallRecord[];
  readonly until: number | undefined;
  /** Why one of them could not run with this code. */
  readonly obstacle: string | undefined;
}

/** What the loop needs of its host: a workflow's ctx, or a graph node's memos and interrupts. Values are JSON. */
export interface AgentHost {
  /** A model turn: retried as the settings say, and thrown if it fails for good. */
  turn<Value>(name: string, body: Body<Value>): Promise<Value>;
  /**
   * A tool's work, which runs once. A failure is recorded as the outcome. With an `obstacle`, work that has no outcome
   * yet waits for code that can do it.
   */
  once<Value>(name: string, body: Body<Value>, obstacle: string | undefined): Promise<Outcome<Value>>;
  /** The loop's own work, whose failure is thrown. */
  record<Value>(name: string, body: Body<Value>): Promise<Value>;
  /** Runs a `workflowTool`. */
  inWorkflow(code: (ctx: WorkflowContext) => Promise<unknown>): Promise<unknown>;
  /** Holds the round's event name while `review` runs. */
  round(round: number, review: () => Promise<void>): Promise<void>;
  now(round: number): Promise<number>;
  /** The next delivery, or `undefined` at the deadline. */
  ask(question: Question): Promise<unknown>;
  /** Where the host waits for the results of tools that have no `execute`. */
  askForResults?(calls: readonly CallRecord[]): Promise<ReadonlyMap<CallRecord, ToolOutput>>;
  /** Tells the sender of a malformed decision how to write one. */
  readonly form: string;
  /** Conversations that the prompt may continue. Called in the first turn's body. */
  earlier(): readonly Earlier[];
  transcript(id: string): Transcript;
}

/** The pause of a call whose tool a deploy has removed, before it looks for the tool again. */
export const OBSTACLE_PAUSE = { firstMs: 10_000, maxMs: 600_000 } as const;
