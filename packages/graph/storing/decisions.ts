import { actionAnswerOf, fieldsOf, pendingActionsOf } from "../../approvals/wire.ts";
import type { StoredWait } from "./wire.ts";

/**
 * A node takes one answer for a whole request, and reviewers decide its actions one at a time. So their decisions are
 * gathered until none is missing, until someone answers the whole request, or until its deadline.
 */
export class GatheredDecisions {
  readonly #wait: StoredWait;
  readonly #interruptId: number;
  readonly #decided = new Map<string, unknown>();
  #deliveries = 0;

  constructor(wait: StoredWait, interruptId: number) {
    this.#wait = wait;
    this.#interruptId = interruptId;
  }

  /** What the open wait adds to its `meta`, so that the actions that are left keep their approvals' ids. */
  get meta(): { readonly decided?: string[]; readonly waitsAgo?: number } {
    return this.#deliveries === 0 ? {} : { decided: [...this.#decided.keys()], waitsAgo: this.#deliveries };
  }

  /** The node's answer, or `undefined` while it has to wait on. The payload is null at the deadline. */
  add(payload: unknown): { readonly answer: unknown } | undefined {
    const one = this.#wait.kind === "approval" ? actionAnswerOf(payload) : undefined;
    if (!one) {
      // A decision that was accepted stands, whatever comes after it.
      const decided = Object.fromEntries(this.#decided);
      return { answer: this.#decided.size === 0 ? payload : { ...fieldsOf(payload), ...decided } };
    }
    this.#deliveries++;
    const ids = pendingActionsOf(this.#wait.request).map(({ id }) => id as string);
    const counts = one.interruptId === this.#interruptId && ids.includes(one.id) && !this.#decided.has(one.id);
    if (counts) this.#decided.set(one.id, one.answer);
    if (!counts || this.#decided.size < ids.length) return undefined;
    return { answer: Object.fromEntries(ids.map((id) => [id, this.#decided.get(id)])) };
  }
}
