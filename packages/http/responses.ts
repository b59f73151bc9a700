import { isProblem, type ProblemDetails, problem, WorkflowError } from "../core/errors.ts";

export type Handler = (request: Request) => Promise<Response>;

export function problemResponse(details: ProblemDetails, headers: Record<string, string> = {}): Response {
  const { type, title, status, detail } = details;
  const challenge = status === 401 && { "www-authenticate": "Bearer" };
  return Response.json(
    { type, title, status, detail },
    { status, headers: { "content-type": "application/problem+json", ...challenge, ...headers } },
  );
}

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
