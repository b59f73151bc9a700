import type { ToolSet } from "ai";
import type { Event, EventClass } from "../graph/authoring/events.ts";
import {
  FIND_OBSTACLE,
  type ObstacleFinder,
  type NodeContext,
  type NodeInterface,
  type NodeOptions,
  node,
} from "../graph/authoring/node.ts";
import type { WorkflowResources } from "../graph/authoring/resources.ts";
import type { AnyState, WorkflowState } from "../graph/authoring/state.ts";
import { misuse } from "../graph/errors.ts";
import { quote } from "./json.ts";
import { AgentLoop } from "./loop/loop.ts";
import type { AgentResult } from "./loop/result.ts";
import { nodeHost } from "./node/host.ts";
import { missingToolIn } from "./node/missing-tools.ts";
import { type AgentOptions, type Settings, settingsOf } from "./options.ts";
import { codeOf } from "./tools/workflow-tool.ts";

function checkFitsNode({ name, sdk, rate }: Settings): void {
  if (rate) throw misuse(`The turns of agent ${quote(name)} are no steps, so they take no rate. Give it to the node.`);
  const [toolName] = Object.entries(sdk.tools ?? {}).find(([, tool]) => codeOf(tool)) ?? [];
  if (toolName === undefined) return;
  throw misuse(
    `The tool ${quote(toolName)} of agent ${quote(name)} is a workflowTool, and a node has no ctx to run it with. ` +
      "Use agentStep, or a plain tool that calls the node's memoize and interrupt.",
  );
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
    /** Pause for the results of tools that have no `execute`, which `submitToolResults` gives. Default: end there. */
    readonly awaitToolResults?: boolean;
    /** Turns the agent's result into the next event. */
    readonly done: (
      result: AgentResult<Output>,
      context: NodeContext<State, Resources>,
      event: On,
    ) => NoInfer<InstanceType<Emits[number]>> | PromiseLike<NoInfer<InstanceType<Emits[number]>>>;
  },
): NoInfer<NodeInterface<On, InstanceType<Emits[number]>, State, Resources>> {
  if (typeof options?.agent !== "function" || typeof options.done !== "function") {
    throw misuse(
      "agentNode needs two functions, as in { on, emits, agent: (event) => options, done: (result) => event }.",
    );
  }
  const { agent, done, awaitToolResults = false, ...nodeOptions } = options;
  const settingsFor = (event: On, context: NodeContext<State, Resources>) =>
    settingsOf(name, agent(event, context) as unknown as AgentOptions);
  const made = node<On, Emits, State, Resources>(name, nodeOptions, async (event, context) => {
    const settings = settingsFor(event, context);
    checkFitsNode(settings);
    const loop = new AgentLoop(nodeHost(context, settings, awaitToolResults), settings);
    await loop.run();
    return done(loop.result() as AgentResult<Output>, context, event);
  });
  const find: ObstacleFinder = (request, event, context) => missingToolIn(request, settingsFor(event, context));
  return Object.defineProperty(made, FIND_OBSTACLE, { value: find });
}
