import { messageOf, quote, refusal, WorkflowError } from "../../core/errors.ts";
import { redactUrl } from "../shared/url.ts";
import { FORMAT_VERSION } from "./lua/script.ts";
import type { Settings } from "./options.ts";

const PASSING_REPLY =
  /\b(LOADING|BUSY|READONLY|MASTERDOWN|NOREPLICAS|CLUSTERDOWN|UNBLOCKED|max number of clients)\b|^MOVED |WAIT cannot be used with/;
const NETWORK_CODE = /^E(CONN\w+|TIMEDOUT|PIPE|HOST\w+|NET\w+|AI_AGAIN|NOTFOUND|ADDRNOTAVAIL|[MN]FILE|NOBUFS|NOENT)$/;
/** The driver's own errors have no code. */
const LOST_CONNECTION =
  /Connection is closed|Stream isn't writeable|Socket timeout|Command timed out|Command aborted|max retries per request/i;

export function clusterNodeError(url: string): WorkflowError {
  const clusterUrl = redactUrl(url)
    .replace("://", "+cluster://")
    .replace(/\/\d*$/, "");
  return refusal(
    "store-refused",
    `Redis at ${redactUrl(url)} is a node of a cluster. Use the URL ${clusterUrl} instead.`,
  );
}

export function notSetUpError(url: string, prefix: string): WorkflowError {
  return refusal(
    "not-found",
    `Redis at ${redactUrl(url)} has no dacapo store under the prefix ${quote(prefix)}. Check the URL.`,
  );
}

/** The driver's error is never the `cause`: it carries the command's arguments, which are payloads or a password. */
export function translate(error: unknown, url: string, { prefix, isCluster }: Settings): WorkflowError {
  if (error instanceof WorkflowError) return error;
  const server = `${isCluster ? "The Redis cluster's node" : "Redis"} at ${redactUrl(url)}`;
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const message = (messageOf(error) || code).replace(/\.?( script: .*)?$/s, "");
  const isReply = error instanceof Error && error.name === "ReplyError";
  if (message.startsWith("DACAPO_NOT_SET_UP")) return notSetUpError(url, prefix);
  if (message.startsWith("DACAPO_FORMAT")) {
    return refusal(
      "unsupported",
      `${server} holds a store of format ${quote(message.slice("DACAPO_FORMAT ".length))} under the prefix ` +
        `${quote(prefix)}, and this dacapo reads format ${FORMAT_VERSION}. Upgrade dacapo.`,
    );
  }
  if (message.includes("non local key")) return clusterNodeError(url);
  if (message.includes("cluster support disabled")) {
    return refusal(
      "store-refused",
      `Redis at ${redactUrl(url)} is not a node of a cluster. Pass it as url, without "+cluster".`,
    );
  }
  if (/^(TRYAGAIN|ASK) /.test(message)) {
    return refusal(
      "store-unavailable",
      `${server} is moving a slot of the store. Try again, or if the move has stalled, run redis-cli --cluster fix.`,
    );
  }
  if (/\b(OOM|MISCONF)\b/.test(message)) {
    return refusal("store-unavailable", `${server} is out of memory or disk: ${message}. Make room, or purge runs.`);
  }
  if (/\b(NOAUTH|WRONGPASS|NOPERM)\b/.test(message)) {
    return refusal("store-refused", `${server} denied access: ${message}. Check the user, password and ACL.`);
  }
  if (isReply ? PASSING_REPLY.test(message) : NETWORK_CODE.test(code) || LOST_CONNECTION.test(message)) {
    return refusal("store-unavailable", `${server} is not available: ${message}. Check that it is running.`);
  }
  if (isReply)
    return refusal("store-refused", `${server} refused a command: ${message}. Check the URL and the prefix.`);
  return refusal("store-refused", `${server} cannot be used: ${message}. Check the URL, TLS and driverOptions.`);
}
