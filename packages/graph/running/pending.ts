import { messageOf, show } from "../errors.ts";
import type { WorkflowStream } from "../output/event-stream.ts";
import { ExecutionRequest } from "./execution-request.ts";
import { InputTranslationError, type RunFacts } from "./refusals.ts";
import type { InterruptRequest } from "../authoring/requests.ts";

type Translate<Input> = (input: Input, request: InterruptRequest) => unknown;

/** Turns what another system sent into the answer that the node expects. */
export type InputTranslator<Input> = Translate<Input> | { readonly translate: Translate<Input> };

export interface Runnable<State> {
  run(): Promise<State>;
  events(): WorkflowStream<State>;
}

interface Target<State> {
  run(request: ExecutionRequest): Promise<State>;
  events(request: ExecutionRequest): WorkflowStream<State>;
}

/** An answer that is fenced to the request it was made for. It is delivered once: a second use is stale. */
export class PendingExecution<State> implements Runnable<State> {
  readonly workflow: Target<State>;
  readonly request: ExecutionRequest;

  constructor(workflow: Target<State>, request: ExecutionRequest) {
    this.workflow = workflow;
    this.request = request;
  }

  run(): Promise<State> {
    return this.workflow.run(this.request);
  }

  events(): WorkflowStream<State> {
    return this.workflow.events(this.request);
  }
}

export async function fencedAnswer<Input>(
  workflowId: string,
  run: RunFacts | null,
  input: Input,
  translator: InputTranslator<Input> | undefined,
): Promise<ExecutionRequest> {
  const request = run?.interrupt;
  if (!request) {
    const why = run ? `Its run is ${run.status}, and waits for no input` : "It has no run in flight";
    throw new InputTranslationError(`There is nothing to answer in workflow ${show(workflowId)}. ${why}.`);
  }
  let payload: unknown = input;
  try {
    if (typeof translator === "function") payload = await translator(input, request);
    else if (translator) payload = await translator.translate(input, request);
  } catch (cause) {
    throw new InputTranslationError(`The translator refused the input: ${messageOf(cause)}`, { cause });
  }
  if (payload === undefined || payload === null) {
    throw new InputTranslationError(`The answer is ${payload}. Submit a value; {} and false are answers too.`);
  }
  return ExecutionRequest.resume(payload, { expectedRunId: run.runId, expectedExecutionAttempt: run.executionAttempt });
}
