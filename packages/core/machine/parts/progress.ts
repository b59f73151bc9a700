import { refusal } from "../../errors.ts";
import type { Limits } from "../../limits.ts";
import type { Tags } from "../../store/contract.ts";
import { checkTags } from "../../tags.ts";
import { encodeJson } from "../../values/json.ts";

/** The row is read with every claim and every listing. */
const STATE_BYTES_MAX = 64 * 1024;

/** What the code has said about its run, for the row. None of it is in the log: a replay says it again. */
export class Progress {
  /** As JSON. */
  state: string | undefined;
  #tagChanges: ReadonlyMap<string, string | null> | undefined;

  setState(state: unknown, limits: Limits): void {
    const text = encodeJson(state, () => "state of ctx.setState", limits);
    const bytes = Buffer.byteLength(text);
    if (bytes > STATE_BYTES_MAX) {
      throw refusal(
        "too-large",
        `The state of ctx.setState is ${bytes} bytes, and the limit is ${STATE_BYTES_MAX}. Keep it to a summary.`,
      );
    }
    this.state = text;
  }

  /** `before` has the tags that the generation began with. */
  setTags(tags: Readonly<Record<string, string | null | undefined>>, before: Tags | undefined): void {
    const isPlain = Object.prototype.toString.call(tags) === "[object Object]";
    const given = isPlain ? Object.entries(tags).filter(([, value]) => value !== undefined) : [];
    checkTags(isPlain ? Object.fromEntries(given.filter(([, value]) => value !== null)) : tags, "ctx.setTags");
    const changes = new Map([...(this.#tagChanges ?? []), ...(given as [string, string | null][])]);
    checkTags(merged(before, changes), "the run");
    this.#tagChanges = changes;
  }

  /** `tags` itself, unless the code has changed any of them. */
  appliedTo(tags: Tags | undefined): Tags | undefined {
    if (!this.#tagChanges) return tags;
    const present = (name: string) => (tags && Object.hasOwn(tags, name) ? tags[name] : null);
    for (const [name, value] of this.#tagChanges) if (present(name) !== value) return merged(tags, this.#tagChanges);
    return tags;
  }
}

function merged(tags: Tags | undefined, changes: ReadonlyMap<string, string | null>): Tags {
  const all = new Map([...Object.entries(tags ?? {}), ...changes]);
  return Object.fromEntries([...all].filter(([, value]) => value !== null)) as Tags;
}
