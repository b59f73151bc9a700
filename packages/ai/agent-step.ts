import type { ToolSet } from "ai";
import { StepError, type WorkflowContext } from "../dacapo/index.ts";
import { misuse } from "../graph/errors.ts";
import type { Body, AgentHost } from "./host.ts";
import { quote } from "./json.ts";
import { type AgentResult, runAgent } from "./loop/loop.ts";
import { type AgentOptions, checkCount, checkName, type Settings, settingsOf } from "./options.ts";
import { pauseMs } from "./model/provider-errors.ts";
import { isSdkMissing } from "./sdk.ts";
import type { Earlier, Transcript } from "./storing/transcript.ts";

/** The event that decides the calls of an agent's `round`th turn that asked for approval, counted from 0. */
export function approvalEventName(name: string, round: number): string {
  return `${checkName(name)}[${checkCount(round, "round", 0)}]:approvals`;
}

/** What the agents of one run share. Replay builds it again, in the same order. */
class Shared {
  readonly started = new Map<string, number>();
  readonly transcripts = new Map<string, Transcript>();
  /** By event name: the end of the latest round that used it. */
  readonly rounds = new Map<string, Promise<void>>();
  /** The latest few agents to finish, newest first. */
  recent: readonly Earlier[] = [];
}

const RECENT_MAX = 8;
const sharedByRun = new WeakMap<WorkflowContext, Shared>();

/**
 * Agents of one name have the same event names, and some models use a call id again. So their rounds go one after the
 * other, and what is left over from one, such as a second click, is discarded before the next one asks.
 */
function holdEvent(ctx: WorkflowContext, shared: Shared, event: string, review: () => Promise<void>): Promise<void> {
  const discardLeftovers = async () => {
    while ((await ctx.waitForEvent(event, { timeout: 0 })) !== undefined);
  };
  const held = shared.rounds.get(event)?.then(discardLeftovers, discardLeftovers).then(review) ?? review();
  shared.rounds.set(event, held);
  return held;
}

function hostOf(ctx: WorkflowContext, settings: Settings, shared: Shared): AgentHost {
  return {
    turn: <Value>(name: string, body: Body<Value>) =>
      ctx.step(name, body, {
        retries: settings.maxRetries,
        retryDelay: ({ error, attempt }) => pauseMs(error, attempt, settings.retryDelayMs),
        timeout: settings.turnTimeoutMs,
      }) as Promise<Value>,
    async once<Value>(name: string, body: Body<Value>) {
      try {
        return { value: (await ctx.step(name, body, { timeout: settings.toolTimeoutMs })) as Value };
      } catch (error) {
        if (!(error instanceof StepError) || isSdkMissing(error.cause)) throw error;
        return { error: String(error.cause) };
      }
    },
    round: (round, review) => holdEvent(ctx, shared, approvalEventName(settings.name, round), review),
    now: () => ctx.now(),
    ask: (meta, until) => ctx.waitForEvent(approvalEventName(meta.agent, meta.round), { until, meta }),
    form: "Deliver an array of { toolCallId, approved: true or false, reason?, input? }.",
    earlier: shared.recent,
    transcript(id) {
      const transcript = shared.transcripts.get(id);
      if (transcript) return transcript;
      throw misuse(
        `Agent ${quote(settings.name)} continued ${quote(id)}, which must finish first. Restore their order.`,
      );
    },
  };
}

/** Runs a model and its tools until it is done. Each turn and each call is a step, and approvals park the run. */
export async function agentStep<Tools extends ToolSet = ToolSet, Output = never>(
  ctx: WorkflowContext,
  name: string,
  options: AgentOptions<Tools, Output>,
): Promise<AgentResult<Output>> {
  if (typeof ctx?.step !== "function") {
    throw misuse("agentStep takes the workflow's ctx first, as in agentStep(ctx, name, options).");
  }
  const settings = settingsOf(name, options as unknown as AgentOptions);
  const shared = sharedByRun.get(ctx) ?? new Shared();
  sharedByRun.set(ctx, shared);
  const count = shared.started.get(name) ?? 0;
  shared.started.set(name, count + 1);

  const [result, transcript] = await runAgent(hostOf(ctx, settings, shared), settings);
  const id = `${name}#${count}`;
  shared.transcripts.set(id, transcript);
  shared.recent = [{ id, transcript }, ...shared.recent.slice(0, RECENT_MAX - 1)];
  return result as AgentResult<Output>;
}
