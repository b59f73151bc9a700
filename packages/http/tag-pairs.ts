import { quote, refusal } from "../core/errors.ts";
import type { Tags } from "../core/store/contract.ts";

/** Tags as a query or a command line gives them: `NAME=VALUE`, where the name ends at the first `=`. */
export function parseTagPairs(pairs: readonly string[] = []): Tags | undefined {
  const tags = new Map<string, string>();
  for (const pair of pairs) {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
    if (name === undefined || value === undefined) {
      throw refusal("bad-request", `The tag ${quote(pair)} is not NAME=VALUE. Write it as in customer=c-7.`);
    }
    if ((tags.get(name) ?? value) !== value) {
      throw refusal("bad-request", `The tag ${quote(name)} is given twice, and a run has one value for it. Keep one.`);
    }
    tags.set(name, value);
  }
  return tags.size > 0 ? Object.fromEntries(tags) : undefined;
}
