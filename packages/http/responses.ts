import { isProblem, problem, WorkflowError } from "../core/errors.ts";
import { problemResponse } from "../runtime/webhook/web.ts";

export type Handler = (request: Request) => Promise<Response>;

/** A driver's or an unexpected error may name hosts or hold secrets, so its text goes to `onError` alone. */
export function errorResponse(error: unknown, onError: (error: unknown) => void): Response {
  const storeKind = (["store-unavailable", "store-refused"] as const).find((kind) => isProblem(error, kind));
  if (error instanceof WorkflowError && !storeKind) return problemResponse(error.problem);
  onError(error);
  const what = storeKind ? "The store failed" : "The request failed unexpectedly";
  return problemResponse(problem(storeKind ?? "internal", `${what}. The server's log has the cause.`));
}

export function logError(error: unknown): void {
  console.error("dacapo: a request failed.", error);
}
