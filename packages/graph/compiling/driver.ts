import { type StepContext, type WorkflowContext, type WorkflowDefinition, workflow } from "../../dacapo/index.ts";
import { itemsOf } from "../../approvals/wire.ts";
import { GatheredDecisions } from "../storing/decisions.ts";
import { applyChange, toMap } from "../storing/changes.ts";
import { messageOf, misuse, show } from "../errors.ts";
import {
  type Change,
  envelopeOf,
  type Fields,
  type Identity,
  type Seed,
  START_STEP,
  STOP,
  type StartResult,
  type StoredEvent,
  type StoredWait,
  stepNameOf,
  type VisitResult,
  type WaitMeta,
} from "../storing/wire.ts";
import type { Plan } from "./plan.ts";

// The graph as workflow code. It handles stored JSON only, so replay runs no user code but the choice of a node's rate.

/** How a wait ended. The payload is null at a deadline. */
export interface Answer {
  readonly key: string;
  readonly eventName: string | null;
  readonly payload: unknown;
  /** The request's JSON, as it was shown. */
  readonly request: Fields;
}

/** One run of a node. */
export interface Call {
  readonly node: string;
  readonly event: StoredEvent;
  /** For a join node: each branch's result. */
  readonly results: readonly (readonly [string, unknown])[];
  readonly state: ReadonlyMap<string, unknown>;
  readonly branches: readonly string[];
  /** The visit's place on its path, from 1. */
  readonly ordinal: number;
  /** Names the visit among those of all runs. */
  readonly visitId: string;
  /** The last one is being resumed. */
  readonly answers: readonly Answer[];
  /** How many of the run's interruptions are behind it. */
  readonly answered: number;
  readonly serialized: boolean;
  /** The ids of all that the run's requests have asked about. A node may add those that it is about to use. */
  readonly askedIds: Set<unknown>;
}

/** Where the code came to rest. Replay passes the earlier suspensions again, so only the last one reported counts. */
export type Rest = { readonly state: ReadonlyMap<string, unknown>; readonly answered: number } & (
  | { readonly status: "suspended"; readonly wait: StoredWait; readonly interruptId: number; readonly visitId: string }
  | { readonly status: "completed" }
  | { readonly status: "failed"; readonly error: unknown }
);

/** The user's side of a run. `start` and `visit` are called from step bodies only. */
export interface Host {
  start(input: unknown): Promise<Omit<StartResult, "nonce">>;
  visit(call: Call, step: StepContext): Promise<VisitResult>;
  rest(rest: Rest): void;
  /** Why the paused node could not go on under this code. Only the deploy check asks, after its replay. */
  obstacleTo?(call: Call, wait: StoredWait): Promise<string | undefined>;
}

/** Under the deploy check, ctx has a set of functions by this key, which the check calls for what a replay cannot show. */
const PROBES = Symbol.for("dacapo.check.probes");

export function compile(
  plan: Plan,
  hostFor: (identity: Identity, coreRunId: string) => Host,
): WorkflowDefinition<unknown, Record<string, unknown>> {
  const drive = async (ctx: WorkflowContext, input: unknown) => {
    const envelope = envelopeOf(input);
    const { workflowId, runId } = envelope ?? { workflowId: ctx.runId, runId: ctx.runId };
    const host = hostFor({ workflowId, runId }, ctx.runId);
    const started = await ctx.step<unknown>(START_STEP, async ({ idempotencyKey }) => ({
      ...(await host.start(input)),
      nonce: idempotencyKey,
    }));
    const { seed, nonce } = started as StartResult;
    return new Driver(ctx, plan, host, nonce).run((envelope ?? seed) as Seed);
  };
  return workflow(plan.name, drive, plan.options);
}

interface Path {
  readonly branches: readonly string[];
  /** Replaced, never changed, since the states that nodes and callers were given read from it later. */
  state: ReadonlyMap<string, unknown>;
  visits: number;
}

interface Interruption {
  readonly id: number;
  readonly wait: StoredWait;
  readonly call: Call;
  readonly draft: Change | undefined;
  readonly resume: (payload: unknown) => void;
}

const never = () => new Promise<never>(() => {});

class Driver {
  readonly #ctx: WorkflowContext;
  readonly #plan: Plan;
  readonly #host: Host;
  readonly #nonce: string;
  readonly #visitCounts = new Map<string, number>();
  readonly #askedIds = new Set<unknown>();
  readonly #main: Path = { branches: [], state: new Map(), visits: 0 };
  #serialized = false;

  /** Paths that are in a node or on their way to one. At zero, the run fails or exposes an interruption. */
  #active = 1;
  /** Set by an interruption or a failure: running nodes finish, and the paths are then held. */
  #isHalted = false;
  readonly #held: (() => void)[] = [];
  readonly #interruptions: Interruption[] = [];
  #lastInterruptId = 0;
  #answered = 0;
  #failure: { readonly error: unknown } | undefined;
  #hasThrown = false;
  #fail: (error: unknown) => void = () => {};

  constructor(ctx: WorkflowContext, plan: Plan, host: Host, nonce: string) {
    this.#ctx = ctx;
    this.#plan = plan;
    this.#host = host;
    this.#nonce = nonce;
  }

  async run({ event, state, serialized }: Seed): Promise<Fields> {
    this.#serialized = serialized === true;
    this.#main.state = toMap(state);
    try {
      await new Promise((resolve, reject) => {
        this.#fail = reject;
        this.#walk(this.#main, event).then(resolve, reject);
      });
    } catch (error) {
      this.#host.rest({ status: "failed", error, state: this.#main.state, answered: this.#answered });
      throw error;
    }
    this.#host.rest({ status: "completed", state: this.#main.state, answered: this.#answered });
    return Object.fromEntries(this.#main.state);
  }

  /** Returns the result of the path's `StopEvent`. */
  async #walk(path: Path, first: StoredEvent): Promise<unknown> {
    let event = first;
    while (event.name !== STOP) {
      const results = event.branches?.length ? await this.#fork(path, event) : [];
      event = await this.#visit(path, event, results);
    }
    return event.data ?? null;
  }

  async #fork(parent: Path, { branches = [], concurrent }: StoredEvent): Promise<Call["results"]> {
    const walk = async (name: string, first: StoredEvent) => {
      const path = { branches: [...parent.branches, name], state: parent.state, visits: 0 };
      return [name, await this.#walk(path, first)] as const;
    };
    if (!concurrent) {
      const results = [];
      for (const [name, first] of branches) results.push(await walk(name, first));
      return results;
    }
    // The last branch to stop hands its place among the active paths back to the parent.
    let unfinished = branches.length;
    this.#active += unfinished - 1;
    return Promise.all(
      branches.map(async ([name, first]) => {
        const result = await walk(name, first);
        if (--unfinished > 0) this.#deactivate();
        return result;
      }),
    );
  }

  async #visit(path: Path, event: StoredEvent, results: Call["results"]): Promise<StoredEvent> {
    const node = this.#plan.routes.get(event.name);
    if (node === undefined) throw misuse(`No node handles the event ${show(event.name)} any more. Restore its node.`);
    const { branches, state } = path;
    const stepName = stepNameOf(branches, node);
    const count = this.#visitCounts.get(stepName) ?? 0;
    this.#visitCounts.set(stepName, count + 1);
    const memoKey = `${stepName}#${count}`;
    const visit = { node, event, results, state, branches, ordinal: ++path.visits, visitId: this.#nonce + memoKey };

    let answers: Answer[] = [];
    let interruptId = 0;
    for (;;) {
      if (this.#isHalted) await this.#hold();
      const call = {
        ...visit,
        answers,
        answered: this.#answered,
        serialized: this.#serialized,
        askedIds: this.#askedIds,
      };
      const result = await this.#attempt(stepName, memoKey, call);
      if ("event" in result) {
        if (result.state) path.state = applyChange(new Map(state), result.state);
        return result.event;
      }
      if ("failed" in result) continue;

      const { wait } = result;
      for (const asked of itemsOf(wait.request.actions ?? wait.request.calls))
        this.#askedIds.add((asked as Fields | null)?.id);
      if (wait.rejected === undefined) interruptId = ++this.#lastInterruptId;
      else answers = answers.slice(0, -1);
      const probes = Reflect.get(this.#ctx, PROBES) as Set<() => unknown> | undefined;
      const probe = () => this.#host.obstacleTo?.(call, wait);
      probes?.add(probe);
      const payload = await this.#interrupt({ id: interruptId, wait, call, draft: result.state });
      probes?.delete(probe);
      answers = [...answers, { key: wait.key, eventName: wait.eventName, payload, request: wait.request }];
    }
  }

  async #attempt(stepName: string, memoKey: string, call: Call): Promise<VisitResult> {
    const body = async (step: StepContext): Promise<VisitResult> => {
      try {
        return await this.#host.visit(call, step);
      } catch (error) {
        // retryRun tries one failure afresh and replays the others as they were. So a failure that comes while the
        // branches drain is recorded as a result, which makes the node run again once the run goes on.
        if (this.#hasThrown || this.#failure) return { failed: messageOf(error) };
        this.#hasThrown = true;
        throw error;
      }
    };
    try {
      const rate = this.#plan.rates.get(call.node)?.(call.event, call.state);
      return (await this.#ctx.step<unknown>(stepName, body, { memoKey, rate })) as VisitResult;
    } catch (error) {
      this.#failure ??= { error };
      this.#isHalted = true;
      this.#deactivate();
      return never();
    }
  }

  #hold(): Promise<void> {
    return new Promise((release) => {
      this.#held.push(release);
      this.#deactivate();
    });
  }

  #interrupt(interruption: Omit<Interruption, "resume">): Promise<unknown> {
    return new Promise((resume) => {
      if (interruption.wait.rejected === undefined) this.#interruptions.push({ ...interruption, resume });
      else {
        this.#interruptions.unshift({ ...interruption, resume });
        this.#answered--;
      }
      this.#isHalted = true;
      this.#deactivate();
    });
  }

  #deactivate(): void {
    if (--this.#active > 0) return;
    if (this.#failure) this.#fail(this.#failure.error);
    else this.#expose(this.#interruptions.shift() as Interruption).catch(this.#fail);
  }

  async #expose({ id, wait, call, draft, resume }: Interruption): Promise<void> {
    const state = applyChange(new Map(this.#main.state), draft);
    const { visitId } = call;
    const meta: WaitMeta = {
      source: "graph",
      kind: wait.kind,
      node: call.node,
      branch: call.branches.at(-1) ?? null,
      request: { interruptId: id, ...wait.request },
    };
    const decisions = new GatheredDecisions(wait, id);
    let whole: ReturnType<GatheredDecisions["add"]>;
    while (!whole) {
      this.#host.rest({ status: "suspended", state, answered: this.#answered, wait, interruptId: id, visitId });
      whole = decisions.add(await this.#waitFor(wait, { ...meta, ...decisions.meta }));
    }
    this.#answered++;
    this.#isHalted = false;
    this.#active = 1 + this.#held.length;
    resume(whole.answer);
    for (const release of this.#held.splice(0)) release();
  }

  /** To a node, null means that the deadline came, so an event with no payload reaches it as `{}`. */
  async #waitFor({ eventName, until }: StoredWait, meta: WaitMeta): Promise<unknown> {
    if (eventName === null) return this.#ctx.sleepUntil(until as number).then(() => null);
    const payload = await this.#ctx.waitForEvent(eventName, { until: until ?? undefined, meta });
    return payload === undefined ? null : (payload ?? {});
  }
}
