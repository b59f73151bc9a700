import type { WorkflowContext } from "../core/context.ts";
import type { WorkflowDefinition } from "../core/definition.ts";
import { isProblem, type Mismatch, messageOf, NondeterminismError, quote, StepError } from "../core/errors.ts";
import type { Machine } from "../core/machine/machine.ts";
import { beginsTurn, is, refOf } from "../core/machine/operation.ts";
import { decodePayload } from "../core/values/plain-json.ts";
import { causeChain } from "../core/values/recorded-error.ts";
import { type Advice, advice, adviseOnChange, adviseOnEnding } from "./advice.ts";
import type { Finding } from "./causes.ts";
import { classifyChange } from "./change.ts";
import type { PatchTally } from "./patches.ts";
import type { ProblemReason, WarningReason } from "./report.ts";
import { currentSite, siteIn } from "./sites.ts";
import type { Subject } from "./subjects.ts";
import { tryReplay } from "./trial.ts";

export interface Verdict {
  readonly problem?: Finding<ProblemReason>;
  readonly warning?: Finding<WarningReason> | undefined;
}

/** Why a pause could not go on under this code. A graph adds one to its ctx's set for each pause that is open. */
type Probe = () => Promise<string | undefined>;

const PROBES = Symbol.for("dacapo.check.probes");
const GRAPH_START_STEP = "/start";
const SITES_KEPT_MAX = 1000;
/** A branch on a coin toss is missed one time in 2^8. */
const STABILITY_REPLAYS = 8;

const signatureOf = (error: unknown): string => {
  const { reason, after, recorded = [], asked = [] } = (error instanceof NondeterminismError && error.mismatch) || {};
  const names = (refs: readonly (typeof after)[]) => refs.map((ref) => [ref?.kind, ref?.name, ref?.n]);
  return JSON.stringify([reason, names([after]), names(recorded), names(asked)]);
};

const stackOf = (thrown: unknown): unknown => (thrown instanceof Error ? thrown.stack : undefined);

/** Replays runs one at a time, and says what is wrong with each. */
export class Examiner {
  readonly #workflows: ReadonlyMap<string, WorkflowDefinition>;
  readonly #patches: PatchTally;
  /** Reading a stack costs more than a turn does, so only a mismatch that is new is replayed for its site. */
  readonly #sites = new Map<string, string | undefined>();

  constructor(workflows: ReadonlyMap<string, WorkflowDefinition>, patches: PatchTally) {
    this.#workflows = workflows;
    this.#patches = patches;
  }

  async examine(subject: Subject): Promise<Verdict> {
    const { runId, workflow } = subject;
    const definition = this.#workflows.get(workflow);
    if (!definition) {
      const message = `Run ${quote(runId)} needs the workflow ${quote(workflow)}, which is missing. Keep it until its runs have finished.`;
      return { problem: { reason: "missing-workflow", message, advise: () => advice.missingWorkflow(workflow) } };
    }
    try {
      const history = await subject.load();
      // A forced cancellation ends the run without its code.
      if (history.inbox.some((event) => event.type === "cancel-requested" && event.data.force)) return {};
      const probes = new Set<Probe>();
      const wrap = (ctx: WorkflowContext) => ({ ...this.#notePatches(ctx), [PROBES]: probes });
      const { machine, error } = await tryReplay(definition, history, { wrap });
      for (const id of machine?.code.unpatched ?? []) this.#patches.addOldSide(id, runId);
      const obstacle = error ? undefined : await obstacleIn(machine as Machine, probes);
      if (obstacle) return { problem: obstacle };
      if (!error) return { warning: await warningOf(machine as Machine) };
      if (!(error instanceof NondeterminismError) || !error.mismatch) throw error;
      this.#patches.markIncomplete();
      return { problem: await this.#findingOf(definition, subject, error, error.mismatch) };
    } catch (error) {
      if (!isProblem(error, "corrupt-log") && !isProblem(error, "unsupported")) throw error;
      this.#patches.markIncomplete();
      const { message, problem } = error;
      return {
        problem: { reason: "unreadable", message, detail: problem.type, advise: () => advice.unreadable(message) },
      };
    }
  }

  readonly #notePatches = (ctx: WorkflowContext): WorkflowContext => ({
    ...ctx,
    patched: (id) => {
      const isPatched = ctx.patched(id);
      this.#patches.ids.add(id);
      return isPatched;
    },
  });

  async #findingOf(
    definition: WorkflowDefinition,
    subject: Subject,
    error: NondeterminismError,
    mismatch: Mismatch,
  ): Promise<Finding<ProblemReason>> {
    const { reason, after, recorded, asked } = mismatch;
    const signature = signatureOf(error);
    const key = definition.name + signature;
    if (!this.#sites.has(key)) {
      const located = await locate(definition, subject, mismatch, signature);
      if (!located.isStable) {
        const message = `${error.message} Another replay of the same log went differently, so the code is not deterministic.`;
        return { reason: "unstable", message, site: located.site, advise: advice.unstable };
      }
      if (this.#sites.size >= SITES_KEPT_MAX) this.#sites.clear();
      this.#sites.set(key, located.site);
    }
    const threw = reason === "ended" && error.cause !== undefined;
    const site = (threw ? siteIn(stackOf(error.cause)) : undefined) ?? this.#sites.get(key);
    return {
      reason: reason === "workflow" ? "missing-workflow" : reason,
      message: error.message,
      site,
      after,
      recorded,
      asked: reason === "foreign-await" ? [] : asked,
      detail: error.cause === undefined ? undefined : messageOf(error.cause),
      advise: () => this.#advise(definition, subject, error, mismatch),
    };
  }

  async #advise(
    definition: WorkflowDefinition,
    subject: Subject,
    error: NondeterminismError,
    mismatch: Mismatch,
  ): Promise<Advice> {
    const { reason, recorded, asked, seq = 0 } = mismatch;
    if (reason === "foreign-await") return advice.foreignAwait();
    if (reason === "schema") return advice.schema(messageOf(error.cause).replace(/^The |\. Correct the .*$/g, ""));
    for (let replays = 0; replays < STABILITY_REPLAYS; replays++) {
      const again = await tryReplay(definition, await subject.load());
      if (signatureOf(again.error) !== signatureOf(error)) return advice.unstable();
    }

    if (recorded[0]?.kind === "compensation") return advice.compensation(mismatch);
    if ([...recorded, ...asked].some(({ kind }) => kind.startsWith("lost "))) return advice.race();

    const { cursor } = await subject.load();
    const threw = error.cause === undefined ? undefined : messageOf(error.cause);
    if (cursor[1]?.type === "step-started" && cursor[1].name === GRAPH_START_STEP) return advice.graph(mismatch, threw);

    const markers = cursor.filter((event) => event.type === "patch-marked");
    const taken = new Set([...this.#patches.ids, ...markers.map(({ name }) => name)]);
    const change = reason === "ended" ? undefined : await classifyChange(definition, subject.load, mismatch);
    const given = change ? adviseOnChange(change, mismatch, taken) : adviseOnEnding(mismatch, threw, taken);

    const nextTurn = cursor.find((event) => event.seq > seq && beginsTurn(event))?.seq ?? Number.POSITIVE_INFINITY;
    const dropped = markers.find((mark) => mark.seq > seq && mark.seq < nextTurn && !this.#patches.ids.has(mark.name));
    return dropped && change !== "added" ? advice.patchRemoved(dropped.name, given) : given;
  }
}

/** The call that was not recorded; failing that, the call whose value is refused or after which the two part. */
async function locate(definition: WorkflowDefinition, subject: Subject, first: Mismatch, signature: string) {
  const from = first.reason === "operations" && first.asked.length > 0 ? (first.seq ?? 0) : 0;
  const callSite = (machine: Machine) => ((machine.code.lastTurn?.seq ?? 0) >= from ? currentSite() : undefined);
  const { error } = await tryReplay(definition, await subject.load(), { callSite });
  const { asked = [], recorded = [], after } = (error instanceof NondeterminismError && error.mismatch) || {};
  const site = [...asked, ...recorded, after].find((ref) => ref?.site !== undefined)?.site;
  return { site, isStable: signatureOf(error) === signature };
}

/** An open call that a library has marked as unable to get anywhere under this code. */
async function obstacleIn(
  { operations, mailbox, runId }: Machine,
  probes: ReadonlySet<Probe>,
): Promise<Finding<ProblemReason> | undefined> {
  if (mailbox.cancel) return undefined;
  let probed: string | undefined;
  for (const probe of probes) probed ??= await probe();
  for (const operation of operations.open.values()) {
    const detail = ("obstacle" in operation.request ? operation.request.obstacle : undefined) ?? probed;
    if (detail === undefined) continue;
    const message = `Run ${quote(runId)} cannot go on: ${detail}`;
    return { reason: "operations", message, detail, asked: [refOf(operation)], advise: () => advice.obstacle(detail) };
  }
  return undefined;
}

async function warningOf(machine: Machine): Promise<Finding<WarningReason> | undefined> {
  const { mailbox, runId } = machine;
  const { result, lastTurn } = machine.code;
  if (machine.lifecycle.ending || mailbox.cancel) return undefined;
  if (result && "threw" in result) {
    // A step's failure that nothing catches would end the run under any code.
    if (causeChain(result.threw).some((link) => link instanceof StepError)) return undefined;
    const detail = messageOf(result.threw);
    const after = lastTurn?.cause && refOf(lastTurn.cause);
    const site = siteIn(stackOf(result.threw));
    return { reason: "throws", message: detail, detail, after, site, advise: () => advice.throws(detail) };
  }
  const arrival = mailbox.nextMatch();
  const wait = arrival && mailbox.takerOf(arrival);
  if (arrival?.event.type !== "event-received" || !wait || !is(wait, "wait")) return undefined;
  const { payload, revive } = arrival.event.data;
  try {
    return void (await decodePayload(payload, revive, wait.request.schema, () => `payload for run ${quote(runId)}`));
  } catch (error) {
    const advise = () => advice.rejectsDelivery(wait.name);
    return { reason: "rejects-delivery", message: messageOf(error), asked: [refOf(wait)], advise };
  }
}
