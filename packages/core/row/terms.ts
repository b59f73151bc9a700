import type { WorkflowOptions } from "../context.ts";
import type { WorkflowDefinition } from "../definition.ts";
import { messageOf, quote, refusal } from "../errors.ts";
import { checkId } from "../limits.ts";
import type { ConcurrencyLimit, StoreFeatures, Tags } from "../store/contract.ts";
import { requireFeature } from "../store/features.ts";
import { checkTags } from "../tags.ts";
import { parseDuration } from "../time.ts";
import { decodeValue } from "../values/codec.ts";
import type { Encoded } from "../values/json.ts";
import { checkPriority } from "../workflow-options.ts";

/** What happens to a run once it has completed or been cancelled. */
export interface Keeping {
  readonly retentionMs?: number | undefined;
  readonly holdKey?: true | undefined;
}

/** All that a workflow's options say about one run. It is JSON, so a process without the code can start that run. */
export interface RunTerms extends Keeping {
  readonly workflow: string;
  readonly input: Encoded;
  readonly timeoutMs?: number | undefined;
  readonly group?: string | undefined;
  readonly priority?: number | undefined;
  readonly concurrency?: ConcurrencyLimit | undefined;
  readonly tags?: Tags | undefined;
  readonly hasFailureHandler?: true | undefined;
}

export interface TermsRequest {
  readonly input: Encoded;
  readonly features: StoreFeatures | undefined;
  /** The caller's priority replaces the workflow's, and the caller's tags are added to the workflow's. */
  readonly priority?: number | undefined;
  readonly tags?: Tags | undefined;
  /** A parent's, for a run that has none of its own. */
  readonly inherited?: Pick<RunTerms, "group" | "priority"> | undefined;
}

export function keepingOf({ retention, holdKey }: WorkflowOptions): Keeping {
  return {
    retentionMs: retention === undefined ? undefined : parseDuration(retention),
    holdKey: holdKey ? true : undefined,
  };
}

/** The input as the workflow's function will get it. */
export function readInput({ name, options }: WorkflowDefinition, { text, revive }: Encoded): Promise<unknown> {
  return decodeValue(JSON.parse(text), revive, options.input, () => `input of ${quote(name)}`);
}

/** Calls an option that is a function of the input. */
export function askOption<Value>(option: (input: unknown) => Value, input: unknown, what: string): Value {
  try {
    return option(input);
  } catch (error) {
    throw refusal("bad-request", `The ${what} threw: ${messageOf(error)}. Correct it, or the input.`, error);
  }
}

/** Rejects with 400 if an option's function fails, and with 501 if the store lacks a feature that the run needs. */
export async function termsOf(definition: WorkflowDefinition, request: TermsRequest): Promise<RunTerms> {
  const { options } = definition;
  const of = `workflow ${quote(definition.name)}`;
  const needsInput = options.group ?? options.tags ?? typeof options.priority === "function";
  const input = needsInput ? await readInput(definition, request.input) : undefined;

  const ownGroup = options.group && askOption(options.group, input, `group function of ${of}`);
  const group = ownGroup == null ? request.inherited?.group : checkId(ownGroup, `group of ${of}`);
  let priority = request.priority === undefined ? options.priority : checkPriority(request.priority, "The priority");
  if (typeof priority === "function") {
    priority = checkPriority(askOption(priority, input, `priority function of ${of}`), `The priority of ${of}`);
  }
  priority = (priority ?? request.inherited?.priority) || undefined;
  const ownTags = options.tags && checkTags(askOption(options.tags, input, `tags function of ${of}`), of);
  const tags = request.tags === undefined ? ownTags : checkTags({ ...ownTags, ...checkTags(request.tags, of) }, of);

  if (group !== undefined) requireFeature(request, "flow", `The group of ${of}`);
  if (priority !== undefined) requireFeature(request, "flow", `The priority of ${of}`);
  if (options.concurrency) requireFeature(request, "flow", `The concurrency of ${of}`);
  if (tags) requireFeature(request, "search", `A tag on a run of ${of}`);
  return {
    workflow: definition.name,
    input: request.input,
    timeoutMs: options.timeout === undefined ? undefined : parseDuration(options.timeout),
    ...keepingOf(options),
    group,
    priority,
    concurrency: options.concurrency,
    tags,
    hasFailureHandler: options.onFailure && true,
  };
}
