import type { ApprovalMeta } from "./storing/records.ts";
import type { Earlier, Transcript } from "./storing/transcript.ts";

export interface Attempt {
  readonly signal: AbortSignal;
  readonly attempt: number;
  readonly idempotencyKey: string;
}

export type Body<Value> = (attempt: Attempt) => Promise<Value>;
export type Outcome<Value> = { readonly value: Value } | { readonly error: string };

/** What the loop needs of its host: a workflow's ctx, or a graph node's memos and interrupts. Values are JSON. */
export interface AgentHost {
  /** A model turn: retried as the settings say, and thrown if it fails for good. */
  turn<Value>(name: string, body: Body<Value>): Promise<Value>;
  /** Runs once. A failure is recorded as the outcome. */
  once<Value>(name: string, body: Body<Value>): Promise<Outcome<Value>>;
  /** Holds the round's event name while `review` runs. */
  round(round: number, review: () => Promise<void>): Promise<void>;
  now(round: number): Promise<number>;
  /** The next delivery, or `undefined` at the deadline. */
  ask(meta: ApprovalMeta, until: number | undefined): Promise<unknown>;
  /** Tells the sender of a malformed decision how to write one. */
  readonly form: string;
  /** Conversations that the prompt may continue. */
  readonly earlier: readonly Earlier[];
  transcript(id: string): Transcript;
}
