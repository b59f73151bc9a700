import { quote, refusal, show } from "./errors.ts";
import { checkId } from "./limits.ts";
import type { Tags } from "./store/contract.ts";

/** Each tag is an entry in an index. */
export const TAGS_MAX = 64;

/** A copy without the tags whose value is `undefined`, or `undefined` if none is left. */
export function checkTags(tags: unknown, of: string): Tags | undefined {
  if (Object.prototype.toString.call(tags) !== "[object Object]") {
    throw refusal("bad-request", `The tags of ${of} are ${show(tags)}. Use a plain object, as in { customer: "c-7" }.`);
  }
  const entries = Object.entries(tags as object).filter(([, value]) => value !== undefined);
  if (entries.length > TAGS_MAX) {
    throw refusal(
      "bad-request",
      `There are ${entries.length} tags for ${of}, and the limit is ${TAGS_MAX}. Use fewer.`,
    );
  }
  for (const [name, value] of entries) checkId(value, `tag ${quote(checkId(name, "name of a tag"))} of ${of}`);
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}
