import { NonRetryableError } from "../../dacapo/index.ts";
import { internalsOf, type MemoContext, type NodeTools } from "../../graph/authoring/node.ts";
import { ExplainedSleepRequest } from "../../graph/authoring/requests.ts";
import { misuse } from "../../graph/errors.ts";
import { machineOfStep } from "../../runtime/process/scope.ts";
import { type AgentHost, type Attempt, type Body, OBSTACLE_PAUSE, type Outcome } from "../host.ts";
import { isRecord, quote } from "../json.ts";
import { pauseMs } from "../model/provider-errors.ts";
import type { Settings } from "../options.ts";
import { isSdkMissing } from "../sdk.ts";
import type { Earlier } from "../storing/transcript.ts";
import { NodeRequests } from "./actions.ts";
import { conversationsIn } from "./state-messages.ts";

const TIMER_MS_MAX = 2 ** 31 - 1;

/**
 * Referring to the state keeps earlier releases, which would drop those messages, from taking the run up. A short
 * conversation is not worth that.
 */
const REFERRED_CHARS_MIN = 2000;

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
    const write: Attempt["write"] = async (chunk) => (signal.aborted ? undefined : attempt.write(chunk));
    return await Promise.race([body({ ...attempt, signal, write }), timedOut]);
  } finally {
    clearTimeout(timer);
  }
}

/** A node has no ctx. Its turns and calls are memos, and its approvals and pauses are interruptions. */
export function nodeHost(context: NodeTools, settings: Settings, awaitsToolResults: boolean): AgentHost {
  const internals = internalsOf(context);
  const machine = machineOfStep();
  const now = () => machine?.host.now() ?? Date.now();
  const requests = new NodeRequests(context);
  const write: Attempt["write"] = async (chunk) => {
    await Promise.all([internals.step.write(chunk), internals.send(chunk)]);
  };
  const memoize = <Value>(name: string, compute: (memo: MemoContext & Pick<Attempt, "write">) => Promise<Value>) =>
    context.memoize(name, (memo) => compute({ ...memo, write })) as Promise<Value>;
  let found: Earlier[] | undefined;
  const conversations = () => (found ??= conversationsIn(internals.stateBefore()));

  const tryTurn = <Value>(name: string, body: Body<Value>, attempt: number) =>
    memoize<{ value: Value } | { error: string; retryAt: number }>(`${name}#${attempt}`, async (memo) => {
      try {
        return { value: await within(settings.turnTimeoutMs, { ...memo, attempt }, body) };
      } catch (error) {
        if (settings.isStreamed && !memo.signal.aborted) await write({ type: "reset-step" });
        // A throw is not stored, so running the graph again tries the turn afresh.
        if (memo.signal.aborted || error instanceof NonRetryableError || attempt > settings.maxRetries) throw error;
        return { error: String(error), retryAt: now() + pauseMs(error, attempt, settings.retryDelayMs) };
      }
    });

  return {
    async turn(name, body) {
      for (let attempt = 1; ; attempt++) {
        const tried = await tryTurn(name, body, attempt);
        if ("value" in tried) return tried.value;
        await context.sleepUntil(tried.retryAt);
      }
    },
    once: <Value>(name: string, body: Body<Value>, obstacle: string | undefined) =>
      memoize<Outcome<Value>>(name, async (memo) => {
        // Inside the memo, so that code which has the tool again need not pass these waits.
        for (let ms: number = OBSTACLE_PAUSE.firstMs; obstacle; ms = Math.min(2 * ms, OBSTACLE_PAUSE.maxMs)) {
          await context.interrupt(new ExplainedSleepRequest(now() + ms, obstacle));
        }
        try {
          return { value: await within(settings.toolTimeoutMs, { ...memo, attempt: 1 }, body) };
        } catch (error) {
          if (memo.signal.aborted || isSdkMissing(error)) throw error;
          return { error: isRecord(error) && !(error instanceof Error) ? JSON.stringify(error) : String(error) };
        }
      }),
    record: (name, body) => memoize(name, (memo) => body({ ...memo, attempt: 1 })),
    inWorkflow: () => Promise.reject(misuse("A node cannot run a workflowTool.")),
    round: (_round, review) => review(),
    now: (round) => context.memoize(`round ${round}`, now),
    ask: (question) => requests.ask(question),
    askForResults: awaitsToolResults ? (calls) => requests.askForResults(calls) : undefined,
    form: 'Answer { [action.id]: "approve", "reject", ["reject", reason] or ["edit", input] }.',
    earlier() {
      const long = conversations().filter(({ transcript }) => transcript.join("").length >= REFERRED_CHARS_MIN);
      if (long.length > 0) machine?.require("agents");
      return long;
    },
    transcript(id) {
      const transcript = conversations().find((each) => each.id === id)?.transcript;
      if (transcript) return transcript;
      throw misuse(
        `Agent ${quote(settings.name)} continued the messages at ${id} in the state, which cannot be read now.`,
      );
    },
  };
}
