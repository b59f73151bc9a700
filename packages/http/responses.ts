import { type ProblemDetails, problem, WorkflowError } from "../core/errors.ts";

export type Handler = (request: Request) => Promise<Response>;

export function problemResponse(details: ProblemDetails, headers: Record<string, string> = {}): Response {
  const { type, title, status, detail } = details;
  const challenge = status === 401 && { "www-authenticate": "Bearer" };
  return Response.json(
    { type, title, status, detail },
    { status, headers: { "content-type": "application/problem+json", ...challenge, ...headers } },
  );
}

/** Only our own errors are written for callers to read. Any other may hold a secret, so it goes to `onError` alone. */
export function errorResponse(error: unknown, onError: (error: unknown) => void): Response {
  if (error instanceof WorkflowError) return problemResponse(error.problem);
  onError(error);
  return problemResponse(problem("internal", "The request failed unexpectedly. The server's log has the cause."));
}

export function logError(error: unknown): void {
  console.error("dacapo: a request failed.", error);
}
