import { messageOf, quote, refusal, WorkflowError } from "../../core/errors.ts";
import { redactUrl } from "../shared/url.ts";
import { FORMAT_VERSION } from "./lua.ts";

const PASSING = /\b(LOADING|BUSY|READONLY|MASTERDOWN|NOREPLICAS|TRYAGAIN|max number of clients)\b/;

/** The driver's error is never the `cause`: it carries the command's arguments, which are payloads or a password. */
export function translate(error: unknown, url: string, prefix: string): WorkflowError {
  if (error instanceof WorkflowError) return error;
  const server = `Redis at ${redactUrl(url)}`;
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const message = (messageOf(error) || code).replace(/\.?( script: .*)?$/s, "");
  if (message.startsWith("DACAPO_NOT_SET_UP")) {
    return refusal("not-found", `${server} has no dacapo store under the prefix ${quote(prefix)}. Check the URL.`);
  }
  if (message.startsWith("DACAPO_FORMAT")) {
    return refusal(
      "unsupported",
      `${server} holds a store of format ${quote(message.slice("DACAPO_FORMAT ".length))} under the prefix ` +
        `${quote(prefix)}, and this dacapo reads format ${FORMAT_VERSION}. Upgrade dacapo.`,
    );
  }
  if (/\b(OOM|MISCONF)\b/.test(message)) {
    return refusal("store-unavailable", `${server} is out of memory or disk: ${message}. Make room, or purge runs.`);
  }
  if (/\b(NOAUTH|WRONGPASS|NOPERM)\b/.test(message)) {
    return refusal("store-refused", `${server} denied access: ${message}. Check the user, password and ACL.`);
  }
  if (error instanceof Error && error.name === "ReplyError" && !PASSING.test(message)) {
    return refusal("store-refused", `${server} refused a command: ${message}. Check the URL and the prefix.`);
  }
  return refusal("store-unavailable", `${server} is not available: ${message}. Check that it is running.`);
}
