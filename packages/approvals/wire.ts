// What approvals keep in a run. The questions are in the `meta` of an open wait, and a decision is a delivery to it.

export type Fields = Readonly<Record<string, unknown>>;

export const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Users' code may put anything in a `meta` or a payload, so readers take nothing for granted. */
export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
export const itemsOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string | null => (typeof value === "string" ? value : null);

/** The `meta` of `requestApproval`'s wait. */
export interface WorkflowMeta {
  readonly kind: "approval";
  readonly source: "workflow";
  readonly name: string;
  /** Unique to the question. An answer must repeat it, so none can be given before the question is asked. */
  readonly key: string;
  readonly title: string;
  readonly input: unknown;
  /** The JSON Schema of an edit: `{}` if only the worker can check one, and absent if there may be none. */
  readonly schema?: Fields;
  readonly refused?: string;
}

export interface WorkflowAnswer {
  readonly key: string;
  readonly approved: boolean;
  readonly by: string;
  readonly reason?: string;
  readonly input?: unknown;
}

/**
 * Each delivery to an agent closes its wait, and the next wait lists the calls that are left. This says, for each of
 * them, its place among the turn's questions and how many waits ago it was asked. So it keeps its id.
 */
export type Carried = readonly (readonly [position: number, waitsAgo: number])[];

/** A decision on one of several actions of a graph's request. The node is resumed once it has them all. */
export interface ActionAnswer {
  readonly "~action": { readonly interruptId: number; readonly id: string; readonly answer: unknown };
}

export function actionAnswerOf(payload: unknown): ActionAnswer["~action"] | undefined {
  const given = fieldsOf(payload)["~action"];
  return isRecord(given) ? (given as ActionAnswer["~action"]) : undefined;
}

/** The actions of a graph's request that ask for a decision. */
export const pendingActionsOf = (request: unknown): Fields[] =>
  itemsOf(fieldsOf(request).actions)
    .map(fieldsOf)
    .filter(({ id, decision }) => typeof id === "string" && decision === "pending");
