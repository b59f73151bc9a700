import { type Fields, fieldsOf, itemsOf } from "../../approvals/wire.ts";
import { own } from "../json.ts";
import type { Settings } from "../options.ts";
import { describeMissingTool } from "../tools/run-tool.ts";
import { questionOf } from "./actions.ts";

/** Why the calls that a paused node's request is about could not run with these settings. */
export function missingToolIn(request: Fields, { name, sdk }: Settings): string | undefined {
  const { type, reason, message, actions } = request;
  // A sleep with a reason is the wait for a tool that was missing already.
  if (type === "sleep_until" && typeof reason === "string") {
    const isBack = Object.keys(sdk.tools ?? {}).some((toolName) => describeMissingTool(name, toolName) === reason);
    return isBack ? undefined : reason;
  }
  if (typeof message !== "string" || !message.startsWith(questionOf(name))) return undefined;
  // A provider's own tool has no schema here, and needs no code.
  const missing = itemsOf(actions)
    .map(fieldsOf)
    .find((action) => action.inputSchema !== undefined && !own(sdk.tools, String(action.name)));
  return missing && describeMissingTool(name, String(missing.name));
}
