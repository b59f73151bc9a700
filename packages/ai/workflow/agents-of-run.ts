import type { WorkflowContext } from "../../dacapo/index.ts";
import { onScopeLost } from "../../core/machine/scopes.ts";
import type { Earlier, Transcript } from "../storing/transcript.ts";

const RECENT_MAX = 8;

/** What the agents of one run share. Replay builds it again, in the same order. */
class AgentsOfRun {
  /** The latest few agents to finish, newest first. */
  recent: readonly Earlier[] = [];
  readonly #started = new Map<string, number>();
  readonly #transcripts = new Map<string, Transcript>();
  /** By event name: the end of the latest round that used it. */
  readonly #rounds = new Map<string, Promise<void>>();

  nextId(name: string): string {
    const count = this.#started.get(name) ?? 0;
    this.#started.set(name, count + 1);
    return `${name}#${count}`;
  }

  remember(id: string, transcript: Transcript): void {
    this.#transcripts.set(id, transcript);
    this.recent = [{ id, transcript }, ...this.recent.slice(0, RECENT_MAX - 1)];
  }

  transcript(id: string): Transcript | undefined {
    return this.#transcripts.get(id);
  }

  /**
   * Agents of one name have the same event names, and some models use a call id again. So their rounds go one after
   * the other, and what is left over from one, such as a second click, is discarded before the next one asks.
   */
  holdEvent(ctx: WorkflowContext, event: string, review: () => Promise<void>): Promise<void> {
    const discardLeftovers = async () => {
      while ((await ctx.waitForEvent(event, { timeout: 0 })) !== undefined);
    };
    const before = this.#rounds.get(event);
    const held = before?.then(discardLeftovers, discardLeftovers).then(review) ?? review();
    // An agent that loses a race never ends its round, and must give up its place all the same.
    const lost = new Promise<void>((resolve) => onScopeLost(ctx, resolve));
    this.#rounds.set(event, Promise.race([held, lost.then(() => before)]));
    return held;
  }
}

/** By `ctx.info`, which all the scopes of a run share. */
const byRun = new WeakMap<object, AgentsOfRun>();

export function agentsOf(ctx: WorkflowContext): AgentsOfRun {
  const agents = byRun.get(ctx.info) ?? new AgentsOfRun();
  byRun.set(ctx.info, agents);
  return agents;
}
