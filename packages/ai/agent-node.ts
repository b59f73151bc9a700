import type { ToolSet } from "ai";
import { NonRetryableError } from "../dacapo/index.ts";
import type { Event, EventClass } from "../graph/authoring/events.ts";
import { type NodeContext, type NodeInterface, type NodeOptions, node } from "../graph/authoring/node.ts";
import { Action, ApprovalRequest } from "../graph/authoring/requests.ts";
import type { WorkflowResources } from "../graph/authoring/resources.ts";
import type { AnyState, WorkflowState } from "../graph/authoring/state.ts";
import { misuse } from "../graph/errors.ts";
import { sha256 } from "../graph/storing/wire.ts";
import type { Attempt, Body, AgentHost, Outcome } from "./host.ts";
import { isRecord, quote } from "./json.ts";
import { type AgentResult, runAgent } from "./loop/loop.ts";
import { type AgentOptions, type Settings, settingsOf } from "./options.ts";
import { pauseMs } from "./model/provider-errors.ts";
import type { ApprovalMeta } from "./storing/records.ts";
import { isSdkMissing } from "./sdk.ts";

// A node has no ctx. Its turns and calls are memos, and its approvals and retry delays are interruptions.

type Context = NodeContext<unknown, unknown>;

const TIMER_MS_MAX = 2 ** 31 - 1;

/** Gives up on a body at its timeout, as a step does, even if the body ignores its signal. */
async function within<Value>(timeoutMs: number | undefined, attempt: Attempt, body: Body<Value>): Promise<Value> {
  if (timeoutMs === undefined) return body(attempt);
  const controller = new AbortController();
  const { promise: timedOut, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => {
      const error = Object.assign(new Error(`Timed out after ${timeoutMs}ms`), { name: "TimeoutError" });
      reject(error);
      controller.abort(error);
    },
    Math.min(timeoutMs, TIMER_MS_MAX),
  );
  try {
    const signal = AbortSignal.any([attempt.signal, controller.signal]);
    return await Promise.race([body({ ...attempt, signal }), timedOut]);
  } finally {
    clearTimeout(timer);
  }
}

async function turn<Value>(context: Context, settings: Settings, name: string, body: Body<Value>): Promise<Value> {
  for (let attempt = 1; ; attempt++) {
    const tried = (await context.memoize(`${name}#${attempt}`, async (memo) => {
      try {
        return { value: await within(settings.turnTimeoutMs, { ...memo, attempt }, body) };
      } catch (error) {
        // A throw is not stored, so running the graph again tries the turn afresh.
        if (memo.signal.aborted || error instanceof NonRetryableError || attempt > settings.maxRetries) throw error;
        return { error: String(error), retryAt: Date.now() + pauseMs(error, attempt, settings.retryDelayMs) };
      }
    })) as { value: Value } | { retryAt: number };
    if ("value" in tried) return tried.value;
    await context.sleepUntil(tried.retryAt);
  }
}

/** A call's id is the model's text, which an action's id may not be able to hold. */
const actionId = (toolCallId: string) => (/^[ -~]{1,512}$/.test(toolCallId) ? toolCallId : sha256(toolCallId));

function requestOf({ agent, calls, refused }: ApprovalMeta, until: number | undefined): ApprovalRequest {
  const actions = calls.map(
    ({ toolCallId, toolName, input, rawInput, requestReason, refused: feedback }) =>
      new Action({
        id: actionId(toolCallId),
        name: toolName,
        description:
          rawInput === undefined ? null : `The model wrote ${JSON.stringify(rawInput)}. An edit has that form.`,
        inputs: isRecord(input) ? input : { input },
        reason: requestReason,
        feedback,
      }),
  );
  const question = `The agent ${quote(agent)} asks for approval.`;
  return new ApprovalRequest(refused === undefined ? question : `${question} ${refused}`, actions, until);
}

function decisionOf(toolCallId: string, entry: unknown): object {
  const [verb, detail, ...extra] = Array.isArray(entry) ? (entry as unknown[]) : [entry];
  if (extra.length > 0) return { toolCallId };
  if (verb === "approve" && detail === undefined) return { toolCallId, approved: true };
  if (verb === "edit" && detail !== undefined) return { toolCallId, approved: true, input: detail };
  return verb === "reject" ? { toolCallId, approved: false, reason: detail } : { toolCallId };
}

function hostOf(context: Context, settings: Settings): AgentHost {
  return {
    turn: (name, body) => turn(context, settings, name, body),
    once: <Value>(name: string, body: Body<Value>) =>
      context.memoize(name, async (memo) => {
        try {
          return { value: await within(settings.toolTimeoutMs, { ...memo, attempt: 1 }, body) };
        } catch (error) {
          if (memo.signal.aborted || isSdkMissing(error)) throw error;
          return { error: isRecord(error) && !(error instanceof Error) ? JSON.stringify(error) : String(error) };
        }
      }) as Promise<Outcome<Value>>,
    round: (_round, review) => review(),
    now: (round) => context.memoize(`round ${round}`, () => Date.now()),
    async ask(meta, until) {
      const answer = await context.interrupt(requestOf(meta, until));
      if (!isRecord(answer)) return answer ?? undefined;
      const callIds = new Map(meta.calls.map(({ toolCallId }) => [actionId(toolCallId), toolCallId]));
      return Object.entries(answer).map(([id, entry]) => decisionOf(callIds.get(id) ?? id, entry));
    },
    form: 'Answer { [action.id]: "approve", "reject", ["reject", reason] or ["edit", input] }.',
    earlier: [],
    transcript: () => [],
  };
}

/** An agent as a graph's node. Calls that need approval interrupt the graph with an `ApprovalRequest`. */
export function agentNode<
  On extends Event,
  const Emits extends readonly EventClass[],
  State extends AnyState = WorkflowState,
  Resources extends WorkflowResources = WorkflowResources,
  Tools extends ToolSet = ToolSet,
  Output = never,
>(
  name: string,
  options: NodeOptions<On, Emits, State, Resources> & {
    /** Called each time the node runs, which is again after every answer. */
    readonly agent: (event: On, context: NodeContext<State, Resources>) => AgentOptions<Tools, Output>;
    /** Turns the agent's result into the next event. */
    readonly done: (
      result: AgentResult<Output>,
      context: NodeContext<State, Resources>,
      event: On,
    ) => NoInfer<InstanceType<Emits[number]>> | PromiseLike<NoInfer<InstanceType<Emits[number]>>>;
  },
): NodeInterface<On, InstanceType<Emits[number]>, State, Resources> {
  if (typeof options?.agent !== "function" || typeof options.done !== "function") {
    throw misuse(
      "agentNode needs two functions, as in { on, emits, agent: (event) => options, done: (result) => event }.",
    );
  }
  const { agent, done, ...nodeOptions } = options;
  return node<On, Emits, State, Resources>(name, nodeOptions, async (event, context) => {
    const settings = settingsOf(name, agent(event, context) as unknown as AgentOptions);
    const [result] = await runAgent(hostOf(context, settings), settings);
    return done(result as AgentResult<Output>, context, event);
  });
}
