import type { ToolSet } from "ai";
import type { WorkflowContext } from "../dacapo/index.ts";
import { misuse } from "../graph/errors.ts";
import { AgentLoop } from "./loop/loop.ts";
import type { AgentResult } from "./loop/result.ts";
import { type AgentOptions, settingsOf } from "./options.ts";
import { agentsOf } from "./workflow/agents-of-run.ts";
import { workflowHost } from "./workflow/host.ts";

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
  const agents = agentsOf(ctx);
  const id = agents.nextId(name);
  const loop = new AgentLoop(workflowHost(ctx, settings), settings);
  await loop.run();
  agents.remember(id, loop.transcript);
  return loop.result() as AgentResult<Output>;
}
