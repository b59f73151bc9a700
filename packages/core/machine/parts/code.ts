import type { NondeterminismError } from "../../errors.ts";
import type { Operation } from "../operation.ts";
import { SmallSet } from "../../small.ts";

export interface Turn {
  /** The `seq` of the event that began it. */
  readonly seq: number;
  readonly cause: Operation | undefined;
  readonly isLive: boolean;
  /** Patches that the log holds for it. */
  readonly marked: ReadonlySet<string> | undefined;
  /** Which other patches are true: all, those of the turn that it repeats, or none. */
  readonly mayMark: ReadonlySet<string> | boolean;
  readonly newMarks: string[];
  readonly issued: Operation[];
  readonly lost: Operation[];
}

export type TurnOptions = Pick<Turn, "seq" | "isLive" | "marked" | "mayMark">;

export type CodeResult = { readonly returned: unknown } | { readonly threw: unknown };

/** What the workflow's function is doing, and how it ended. */
export class Code {
  turn: Turn | undefined;
  lastTurn: Turn | undefined;
  /** How many operations have settled for it. */
  turns = 0;
  result: CodeResult | undefined;
  continuation: { readonly input: unknown } | undefined;
  fault: NondeterminismError | undefined;
  /** Patches that were false somewhere in the replay: the run still needs their old side. */
  readonly unpatched: SmallSet<string> = new SmallSet();
  /** The `seq` of the failure behind each `StepError`. */
  #failureSeqs: WeakMap<object, number> | undefined;

  beginTurn(cause: Operation | undefined, { seq, isLive, marked, mayMark }: TurnOptions): Turn {
    if (cause) cause.turn = ++this.turns;
    return (this.turn = this.lastTurn = { seq, cause, isLive, marked, mayMark, newMarks: [], issued: [], lost: [] });
  }

  endTurn(): void {
    this.turn = undefined;
  }

  patched(turn: Turn, id: string): boolean {
    if (turn.marked?.has(id) || turn.newMarks.includes(id)) return true;
    const isPatched = typeof turn.mayMark === "boolean" ? turn.mayMark : turn.mayMark.has(id);
    if (isPatched) turn.newMarks.push(id);
    else this.unpatched.add(id);
    return isPatched;
  }

  noteFailure(error: object, seq: number): void {
    (this.#failureSeqs ??= new WeakMap()).set(error, seq);
  }

  seqOfFailure(error: object): number | undefined {
    return this.#failureSeqs?.get(error);
  }

  continueWith(input: unknown): void {
    this.continuation = { input };
  }

  end(result: CodeResult): void {
    this.result = result;
  }

  noteFault(fault: NondeterminismError): void {
    this.fault ??= fault;
  }
}
