import { isDeepStrictEqual } from "node:util";
import type { ListedWait } from "../core/row/waits.ts";
import type { RunRow } from "../core/store/contract.ts";
import { approvalIdOf } from "./ids.ts";
import {
  type ActionAnswer,
  actionAnswerOf,
  type Fields,
  fieldsOf,
  isRecord,
  itemsOf,
  pendingActionsOf,
  textOf,
  type WorkflowAnswer,
} from "./wire.ts";

// Workflows, agents and graphs each ask in a form of their own. This reads all three as questions.

export interface Decision {
  readonly approved: boolean;
  /** Who decides. It is recorded with the decision. */
  readonly by: string;
  /** With `approved: true`, the whole input to use in place of the one that was shown, and in the same form. */
  readonly input?: unknown;
  readonly reason?: string | null;
}

/** What a reviewer sees of a question. */
export interface Shown {
  /** `"workflow"`, `"agent"` or `"graph"`. */
  readonly source: string;
  /** The name of the approval, the agent or the node. */
  readonly asker: string;
  /** The title that was given, the tool's name, or the action's. */
  readonly title: string;
  /** Why approval is needed, and what else the asker says. */
  readonly description: string | null;
  /** What is asked about, in the form that an edit takes. Null if there is nothing. */
  readonly input: unknown;
  /** What a tool's schema makes of `input`, where its defaults or transforms change it. */
  readonly parsedInput?: unknown;
  readonly isEditable: boolean;
  /** Why an earlier decision did not count. */
  readonly refused: string | null;
}

interface Item {
  readonly shown: Shown;
  /** What the asker calls it. */
  readonly key: string;
  readonly position: number;
  readonly waitsAgo: number;
  /** The JSON Schema of an edit, where the wait has it. */
  readonly schema?: Fields | undefined;
  /** Whether a delivery decides it, or has it asked anew. */
  isSettledBy(payload: unknown): boolean;
  /** `input` is present only for an edit. */
  payloadOf(decision: Decision): unknown;
}

export interface Question extends Item {
  readonly id: string;
  readonly wait: ListedWait;
  /** Sorts the questions of one run, and stays the same while the question is open. */
  readonly order: string;
}

function ofWorkflow({ name, key, title, input = null, schema, refused }: Fields): Item[] {
  if (typeof key !== "string") return [];
  const about = { title: textOf(title) ?? "", description: null, input, refused: textOf(refused) };
  return [
    {
      shown: { source: "workflow", asker: textOf(name) ?? "", ...about, isEditable: isRecord(schema) },
      key,
      position: 0,
      waitsAgo: 0,
      schema: fieldsOf(schema),
      isSettledBy: (payload) => fieldsOf(payload).key === key,
      payloadOf: ({ reason, ...decision }): WorkflowAnswer => ({ key, ...decision, reason: reason ?? undefined }),
    },
  ];
}

function ofAgent({ agent, calls, carried }: Fields): Item[] {
  return itemsOf(calls).map((each, index) => {
    const call = fieldsOf(each);
    const toolCallId = textOf(call.toolCallId) ?? "";
    const [position = index, waitsAgo = 0] = itemsOf(itemsOf(carried)[index]).map(Number);
    return {
      shown: {
        source: "agent",
        asker: textOf(agent) ?? "",
        title: textOf(call.toolName) ?? "",
        description: textOf(call.requestReason),
        ...("rawInput" in call ? { input: call.rawInput, parsedInput: call.input } : { input: call.input ?? null }),
        isEditable: true,
        refused: textOf(call.refused),
      },
      key: toolCallId,
      position,
      waitsAgo,
      isSettledBy: (payload) => itemsOf(payload).some((decision) => fieldsOf(decision).toolCallId === toolCallId),
      payloadOf({ approved, input, reason }) {
        // An agent takes an `input` that equals the parsed one for no edit, unless it is told.
        const isEdit = (input !== undefined && isDeepStrictEqual(input, call.input)) || undefined;
        return [{ toolCallId, approved, input, reason: reason ?? undefined, isEdit }];
      },
    };
  });
}

function actionAnswer({ approved, input, reason }: Decision): unknown {
  if (approved) return input === undefined ? "approve" : ["edit", input];
  return reason == null ? "reject" : ["reject", reason];
}

/** The reverse of `payloadOf`, for any source. */
export function decisionIn(payload: unknown): Omit<Decision, "by"> {
  const { approved, input, reason } = fieldsOf(itemsOf(payload)[0] ?? payload);
  if (typeof approved === "boolean") return { approved, input, reason: textOf(reason) ?? undefined };
  const answer = actionAnswerOf(payload)?.answer ?? Object.values(fieldsOf(payload))[0];
  const [verb, detail] = Array.isArray(answer) ? (answer as unknown[]) : [answer];
  if (verb === "reject") return { approved: false, input: undefined, reason: textOf(detail) ?? undefined };
  return { approved: true, input: detail, reason: undefined };
}

/** The first release's agent nodes showed the parsed input, and gave the form that an edit takes only in this sentence. */
const WRITTEN = /^The model wrote (\{.*\})\. An edit has that form\.$/s;

function inputsOf({ inputs, description, ...action }: Fields): Pick<Shown, "input" | "parsedInput"> {
  if ("parsedInputs" in action) return { input: inputs, parsedInput: action.parsedInputs };
  try {
    const written = WRITTEN.exec(textOf(description) ?? "")?.[1];
    return written === undefined ? { input: inputs } : { input: JSON.parse(written), parsedInput: inputs };
  } catch {
    return { input: inputs };
  }
}

function ofGraph({ node, request, decided, waitsAgo = 0 }: Fields): Item[] {
  const { interruptId, message } = fieldsOf(request);
  const actions = pendingActionsOf(request);
  const asker = { source: "graph", asker: textOf(node) ?? "" };
  if (actions.length === 0) {
    const about = { title: textOf(message) ?? "", description: null, input: null, isEditable: false, refused: null };
    const payloadOf = ({ approved, reason }: Decision) => ({ approved, reason: reason ?? undefined });
    const isSettledBy = (payload: unknown) => !actionAnswerOf(payload);
    return [
      { shown: { ...asker, ...about }, key: "", position: 0, waitsAgo: Number(waitsAgo), isSettledBy, payloadOf },
    ];
  }
  const done = new Set(itemsOf(decided));
  return actions.flatMap((action, position): Item[] => {
    const id = action.id as string;
    const isEditable = Object.keys(fieldsOf(action.inputs)).length > 0 || isRecord(action.inputSchema);
    const description = [message, action.reason, action.description].filter((text) => textOf(text)).join("\n");
    const item: Item = {
      shown: {
        ...asker,
        title: textOf(action.name) ?? "",
        description: description || null,
        ...(isEditable ? inputsOf(action) : { input: null }),
        isEditable,
        refused: textOf(action.feedback),
      },
      key: id,
      position,
      waitsAgo: Number(waitsAgo),
      schema: fieldsOf(action.inputSchema),
      isSettledBy: (payload) => (actionAnswerOf(payload)?.id ?? id) === id,
      payloadOf(decision): ActionAnswer | Fields {
        const answer = actionAnswer(decision);
        return actions.length === 1 ? { [id]: answer } : { "~action": { interruptId, id, answer } };
      },
    };
    return done.has(id) ? [] : [item];
  });
}

const READERS = new Map<unknown, (meta: Fields) => Item[]>([
  ["workflow", ofWorkflow],
  ["agent", ofAgent],
  ["graph", ofGraph],
]);

/** Who asks at this wait, if it is one for approvals. */
export function sourceOf({ meta }: ListedWait): string | undefined {
  const { kind, source } = fieldsOf(meta);
  return kind === "approval" && READERS.has(source) ? (source as string) : undefined;
}

/** The public id of the wait of the same name that is `distance` later. */
export function waitIdAt({ id, name }: ListedWait, distance: number): string {
  return `${name}#${id.slice(name.length + 1).replace(/^\d+/, (n) => String(Number(n) + distance))}`;
}

export function questionsOf({ runId, nonce }: Pick<RunRow, "runId" | "nonce">, wait: ListedWait): Question[] {
  const items = READERS.get(sourceOf(wait))?.(fieldsOf(wait.meta)) ?? [];
  return items.map((item) => {
    const { key, position, waitsAgo, shown } = item;
    const firstWait = waitIdAt(wait, -waitsAgo);
    // What is shown is part of the id, since a retried run may ask something else at the same wait.
    const id = approvalIdOf(runId, [nonce, firstWait, key, shown.title, shown.input, shown.parsedInput]);
    const order = `${firstWait}/${position}`.replace(/\d+/g, (digits) => digits.padStart(10, "0"));
    return { ...item, id, wait, order: `${order}/${id.slice(0, 28)}` };
  });
}
