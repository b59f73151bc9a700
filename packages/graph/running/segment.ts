import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { type StepContext, StepError } from "../../dacapo/index.ts";
import { isPlain } from "../storing/changes.ts";
import type { Call, Host, Rest } from "../compiling/driver.ts";
import { checkMethods, misuse, show } from "../errors.ts";
import type { Sink } from "../output/event-stream.ts";
import type { Event } from "../authoring/events.ts";
import { obstacleTo } from "./obstacles.ts";
import { runNode, type NodeEnvironment } from "./node-run.ts";
import {
  BranchEnd,
  BranchStart,
  ChannelError,
  type Execution,
  WorkflowEnd,
  WorkflowErrorEvent,
  WorkflowInterrupted,
  WorkflowStart,
} from "../output/observation.ts";
import { SegmentOutput } from "../output/segment-output.ts";
import { boundRequest, type InterruptRequest, storeRequest } from "../authoring/requests.ts";
import { isResources, type WorkflowResources } from "../authoring/resources.ts";
import type { Settings } from "./settings.ts";
import { type RunInfo, stateOver, type WorkflowState } from "../authoring/state.ts";
import { envelopeOf, type Fields, type Identity, type Seed, STOP, type VisitResult } from "../storing/wire.ts";

export async function seedOf(settings: Settings, event: Event = settings.startEvent(), data?: Fields): Promise<Seed> {
  const { topology, codec, seed, isConcurrent } = settings;
  topology.checkRoutable(event, "which starts the run");
  const fields = codec.encodeFields({ ...seed(), ...data });
  return {
    event: await codec.encodeEvent(event, isConcurrent),
    state: fields,
    ...(codec.serializer && { serialized: true }),
  };
}

/** The stretch of a run from a start or a continuation to the next rest. It is where the user's code runs. */
export class Segment implements Host {
  readonly #settings: Settings;
  readonly #identity: Identity;
  readonly #sink: Sink | undefined;
  /** How often the run was recovered, which workflow code cannot see. Null if unknown. */
  readonly #retries: number | null;
  readonly #execution: Execution;
  #resources: Promise<WorkflowResources> | undefined;
  #output: Promise<SegmentOutput> | undefined;
  readonly #openBranches = new Map<string, string>();
  /** By visit. */
  readonly #requests = new Map<string, InterruptRequest>();
  #thrown: { readonly error: unknown } | undefined;
  hasBegun = false;
  lastRest: Rest | undefined;
  /** Why a request refused the answer that began this segment. */
  rejection: string | undefined;

  constructor(settings: Settings, execution: Execution, retries: number | null, sink?: Sink) {
    this.#settings = settings;
    this.#identity = { workflowId: execution.workflowId, runId: execution.runId };
    this.#execution = Object.freeze(execution);
    this.#retries = retries;
    this.#sink = sink;
  }

  /** Builds what the nodes need. Done before a run is touched, it lets a wrong workflow be refused with no trace. */
  async prepare(): Promise<Pick<NodeEnvironment, "resources" | "output">> {
    this.#resources ??= (async () => {
      const resources = await this.#settings.resources(this.#execution);
      if (!isResources(resources)) throw misuse(`The resources are ${show(resources)}. Return a WorkflowResources.`);
      this.#settings.topology.checkProvided("resources", resources);
      return resources;
    })();
    return { resources: await this.#resources, output: await this.#openOutput() };
  }

  #openOutput(): Promise<SegmentOutput> {
    return (this.#output ??= (async () => {
      const adapter = await this.#settings.adapter(this.#execution);
      if (adapter) checkMethods(adapter, ["transform"], "stream adapter");
      const channel = await this.#settings.channel(this.#execution);
      const onChannelError = (error: unknown) => this.#tell(new ChannelError({ error }));
      return new SegmentOutput({ sink: this.#sink, adapter, channel, onChannelError });
    })());
  }

  async start(input: unknown): ReturnType<Host["start"]> {
    const given = envelopeOf(input);
    if (!given && input !== null && input !== undefined && !isPlain(input)) {
      throw misuse(`The input of a graph is ${show(input)}. Pass an object of data for its state, or nothing.`);
    }
    const seed = given ?? (await seedOf(this.#settings, undefined, (input ?? {}) as Fields));
    return { graph: this.#settings.topology.describe(seed.event.name), seed: given ? undefined : seed };
  }

  async visit(call: Call, step: StepContext): Promise<VisitResult> {
    try {
      const { maxSteps, codec } = this.#settings;
      const branchId = call.branches.at(-1) ?? null;
      this.#begin();
      codec.checkFits(call.serialized);
      if (maxSteps !== null && call.ordinal > maxSteps) throw overBudget(call, maxSteps);
      const { resources, output } = await this.prepare();
      await output.start();
      this.#sink?.check();
      this.#enterBranches(call.branches);

      const state = this.#stateOver(call.state, call.answered, { status: "running", interrupt: null });
      const tell = (event: object, source: object) => this.#tell(event, source, branchId);
      const ended = await runNode(call, step, { settings: this.#settings, state, resources, output, tell });
      if ("event" in ended) {
        if (ended.event.name === STOP) this.#leaveBranch(JSON.stringify(call.branches));
        return ended;
      }
      const { request, key, rejected } = ended.pause;
      this.#requests.set(call.visitId, request);
      this.rejection ??= rejected;
      return {
        wait: { ...storeRequest(request, key, codec), branch: branchId ?? undefined, rejected },
        state: branchId ? undefined : ended.state,
      };
    } catch (error) {
      this.#thrown ??= { error };
      throw error;
    }
  }

  rest(rest: Rest): void {
    this.lastRest = rest;
  }

  stateAt(rest: Rest): WorkflowState {
    const { codec } = this.#settings;
    const interrupt =
      rest.status === "suspended"
        ? boundRequest(rest.wait, rest.interruptId, codec, this.#requests.get(rest.visitId))
        : null;
    return this.#stateOver(rest.state, rest.answered, { status: rest.status, interrupt });
  }

  /** What the node threw, itself if it ran in this segment, and otherwise as it was recorded. */
  errorAt(rest: Rest & { status: "failed" }): unknown {
    if (this.#thrown) return this.#thrown.error;
    return rest.error instanceof StepError ? (rest.error.cause ?? rest.error) : rest.error;
  }

  /** Tells the listeners, the consumer and the channel how the segment ended. */
  async close(state: WorkflowState, failure?: { readonly error: unknown }): Promise<void> {
    this.#begin();
    for (const path of [...this.#openBranches.keys()].reverse()) this.#leaveBranch(path);
    const request = state.getInterruptRequest();
    if (failure) this.#tell(new WorkflowErrorEvent(failure));
    else if (request) this.#tell(new WorkflowInterrupted({ state, request }), undefined, request.getBranchId());
    this.#tell(new WorkflowEnd({ state }));
    await this.announce(failure ?? { state });
  }

  /** Tells the consumer and the channel alone, which is all that a poll does. */
  async announce(outcome: Parameters<SegmentOutput["close"]>[0]): Promise<void> {
    const report = (error: unknown) => this.#tell(new WorkflowErrorEvent({ error }));
    const output = await this.#openOutput().catch(report);
    await output?.close(outcome, this.#identity.workflowId, report);
  }

  #stateOver(data: Rest["state"], answered: number, info: Pick<RunInfo, "status" | "interrupt">): WorkflowState {
    const executionAttempt = this.#retries === null ? null : 1 + this.#retries + answered;
    const { state, codec } = this.#settings;
    return stateOver(state as WorkflowState, data, codec, { ...this.#identity, ...info, executionAttempt });
  }

  #begin(): void {
    if (!this.hasBegun) this.#tell(new WorkflowStart());
    this.hasBegun = true;
  }

  #enterBranches(branches: readonly string[]): void {
    for (const [depth, name] of branches.entries()) {
      const path = JSON.stringify(branches.slice(0, depth + 1));
      if (this.#openBranches.has(path)) continue;
      this.#openBranches.set(path, name);
      this.#tell(new BranchStart(), undefined, name);
    }
  }

  #leaveBranch(path: string): void {
    const name = this.#openBranches.get(path);
    if (this.#openBranches.delete(path)) this.#tell(new BranchEnd(), undefined, name);
  }

  #tell(event: object, source = this.#settings.workflow, branchId: string | null = null): void {
    this.#settings.listeners.tell(event, { source, branchId, execution: this.#execution });
  }
}

function overBudget({ node, branches }: Call, maxSteps: number): Error {
  const path = branches.length > 0 ? `The branch ${show(branches.join("/"))}` : "The run";
  return misuse(
    `${path} exceeded maxSteps (${maxSteps}) on its way to the node ${show(node)}. ` +
      "Check its loops; or raise the budget with setMaxSteps(), and run() continues from here.",
  );
}

/** For runs that a `Scheduler` or `executeRun` drives: a segment lasts from a body that runs to the next rest. */
export function workerHost(settings: () => Settings, identity: Identity): Host {
  let open: { readonly segment: Segment; readonly end: (rest: Rest) => void } | undefined;
  const current = () => {
    if (open) return open.segment;
    const segment = new Segment(settings(), { ...identity, executionAttempt: null }, null);
    const { promise: ended, resolve: end } = Promise.withResolvers<Rest>();
    // Chained here, in a step's body, so that listeners and channels do not run as workflow code.
    const closed = ended.then(async (rest) => {
      await nextTurnOfLoop();
      await segment.close(
        segment.stateAt(rest),
        rest.status === "failed" ? { error: segment.errorAt(rest) } : undefined,
      );
    });
    closed.catch(() => {});
    open = { segment, end };
    return segment;
  };
  return {
    start: async (input) => current().start(input),
    visit: async (call, step) => current().visit(call, step),
    obstacleTo: (call, wait) => obstacleTo(settings(), identity, call, wait),
    rest(rest) {
      open?.end(rest);
      open = undefined;
    },
  };
}
