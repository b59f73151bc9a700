import { NonRetryableError, StepError, type WorkflowContext } from "../../dacapo/index.ts";
import { OBSTACLE } from "../../core/machine/requests.ts";
import { misuse } from "../../graph/errors.ts";
import { type AgentHost, type Body, OBSTACLE_PAUSE } from "../host.ts";
import { quote } from "../json.ts";
import { pauseMs } from "../model/provider-errors.ts";
import { approvalEventName, type Settings } from "../options.ts";
import { isSdkMissing } from "../sdk.ts";
import { agentsOf } from "./agents-of-run.ts";

/** Runs that passed such a call under an earlier release told the model of it, and must replay as they went. */
const MISTAKES_FAIL = "dacapo/ai: a tool that calls ctx fails the run";

const calledCtx = ({ cause }: StepError) =>
  cause instanceof Error && cause.name === "WorkflowError" && /^ctx\.\w+\(\) was called inside/.test(cause.message);

/** Each turn and each call is a step, and approvals are waits. */
export function workflowHost(ctx: WorkflowContext, settings: Settings): AgentHost {
  const agents = agentsOf(ctx);
  const { recent } = agents;
  const step = <Value>(name: string, body: Body<Value>, options?: object) =>
    ctx.step(name, body, options) as Promise<Value>;

  /** The same step, so it keeps its idempotency key for the code that has the tool. */
  const waitForCode = (name: string, obstacle: string) =>
    step<never>(name, () => Promise.reject(new Error(obstacle)), {
      retries: Infinity,
      retryDelay: OBSTACLE_PAUSE.firstMs,
      backoff: 2,
      maxRetryDelay: OBSTACLE_PAUSE.maxMs,
      [OBSTACLE]: obstacle,
    });

  return {
    turn: (name, body) =>
      step(name, body, {
        retries: settings.maxRetries,
        retryDelay: ({ error, attempt }: { error: unknown; attempt: number }) =>
          pauseMs(error, attempt, settings.retryDelayMs),
        timeout: settings.turnTimeoutMs,
        rate: settings.rate,
      }),
    async once(name, body, obstacle) {
      try {
        return {
          value: await (obstacle ? waitForCode(name, obstacle) : step(name, body, { timeout: settings.toolTimeoutMs })),
        };
      } catch (error) {
        if (!(error instanceof StepError) || isSdkMissing(error.cause)) throw error;
        if (!calledCtx(error) || !ctx.patched(MISTAKES_FAIL)) return { error: String(error.cause) };
        const remedy = "A tool that needs ctx must be made with workflowTool, and use the ctx that it is given.";
        throw new NonRetryableError(`${error.message} ${remedy}`, { cause: error });
      }
    },
    record: step,
    inWorkflow: async (code) => (await ctx.race({ tool: code })).value,
    round: (round, review) => agents.holdEvent(ctx, approvalEventName(settings.name, round), review),
    now: () => ctx.now(),
    ask: ({ meta, until, obstacle }) =>
      ctx.waitForEvent(approvalEventName(meta.agent, meta.round), {
        until,
        meta,
        ...(obstacle && { [OBSTACLE]: obstacle }),
      }),
    form: "Deliver an array of { toolCallId, approved: true or false, reason?, input? }.",
    earlier: () => recent,
    transcript(id) {
      const transcript = agents.transcript(id);
      if (transcript) return transcript;
      throw misuse(
        `Agent ${quote(settings.name)} continued ${quote(id)}, which must finish first. Restore their order.`,
      );
    },
  };
}
