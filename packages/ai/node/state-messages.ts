import { isRecord, toJsonText } from "../json.ts";
import type { Earlier } from "../storing/transcript.ts";

const DEPTH_MAX = 4;

/** The conversations in a graph's state, by their paths, so that a prompt which repeats one need not be stored. */
export function conversationsIn(
  entries: Iterable<readonly [string, unknown]>,
  path: readonly string[] = [],
): Earlier[] {
  return [...entries].flatMap(([key, value]): Earlier[] => {
    if (isRecord(value)) return path.length < DEPTH_MAX ? conversationsIn(Object.entries(value), [...path, key]) : [];
    const isConversation = Array.isArray(value) && isRecord(value[0]) && "role" in value[0];
    return isConversation ? [{ id: JSON.stringify([...path, key]), transcript: value.map(toJsonText) }] : [];
  });
}
