import { createHash } from "node:crypto";
import { refusal, show } from "../core/errors.ts";

/** `parts` tell the question from every other. The id also holds the run's, so that deciding needs no search. */
export function approvalIdOf(runId: string, parts: readonly unknown[]): string {
  const digest = createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 24);
  return `apr_${digest}_${Buffer.from(runId).toString("base64url")}`;
}

/** The run that asks, and the id of the one delivery that may decide. */
export function parseApprovalId(id: string): { readonly runId: string; readonly deliveryId: string } {
  const [, digest, encoded = ""] = (typeof id === "string" && /^apr_([\da-f]{24})_([\w-]{2,2048})$/.exec(id)) || [];
  const runId = Buffer.from(encoded, "base64url").toString();
  const isWhole = Buffer.from(runId).toString("base64url") === encoded && !runId.includes("\0");
  if (digest !== undefined && isWhole) return { runId, deliveryId: `approval:${digest}` };
  throw refusal("not-found", `There is no approval ${show(id)}. Pass an id from listApprovals, whole.`);
}
