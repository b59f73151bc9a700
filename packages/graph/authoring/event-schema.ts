import { type Schema, WorkflowError } from "../../dacapo/index.ts";
import { messageOf, show } from "../errors.ts";

const ISSUES_SHOWN_MAX = 5;

function invalid(eventName: string, why: string): WorkflowError {
  const detail = `The event ${show(eventName)} does not match its schema: ${why}. Correct the fields or the schema.`;
  return new WorkflowError({ type: "urn:dacapo:error:validation", title: "Validation Failed", status: 422, detail });
}

/** Effect's own formatter is slow to load, so this follows its first issue down to the field. */
function describeIssue(error: unknown): string {
  interface Issue {
    readonly _tag?: string;
    readonly path?: readonly PropertyKey[];
    readonly issue?: Issue;
    readonly issues?: readonly Issue[];
  }
  const keys: PropertyKey[] = [];
  let kind = messageOf(error);
  for (let issue = (error as Error).cause as Issue | undefined; issue; issue = issue.issue ?? issue.issues?.[0]) {
    keys.push(...(issue.path ?? []));
    kind = issue._tag ?? kind;
  }
  return `${kind} at ${show(["$", ...keys.map(String)].join("."))}`;
}

/** For a constructor, which cannot await. An asynchronous schema has its say when the event is stored. */
export function validateAtOnce(schema: Schema, fields: object, eventName: string): { output: unknown; given: unknown } {
  if ("ast" in schema && "make" in schema) {
    try {
      const made = (schema.make as (input: unknown) => unknown).call(schema, fields);
      return { output: made, given: made };
    } catch (error) {
      throw invalid(eventName, describeIssue(error));
    }
  }
  const result = "~standard" in schema ? schema["~standard"].validate(fields) : { value: fields };
  if (result instanceof Promise) {
    result.catch(() => {});
    return { output: fields, given: fields };
  }
  if (!result.issues) return { output: result.value, given: fields };
  const issues = result.issues.slice(0, ISSUES_SHOWN_MAX).map(({ message, path = [] }) => {
    const keys = path.map((part) => String(typeof part === "object" ? part.key : part));
    return `${message} at ${show(["$", ...keys].join("."))}`;
  });
  throw invalid(eventName, issues.join("; "));
}
