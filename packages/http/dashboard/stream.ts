import type { StoreReader } from "../../core/store/contract.ts";
import { idAt, positionAfter } from "../../runtime/streams/chunks.ts";
import { openStream, type StreamEntry, streamEnd } from "../../runtime/streams/read-stream.ts";
import type { StreamView } from "./views.ts";

const ENTRIES_MAX = 2000;

/** What a run's stream has gained since the entry `after`, or the latest part of that. */
export async function streamView(store: StoreReader, runId: string, after: string | undefined): Promise<StreamView> {
  const end = positionAfter(await streamEnd(store, runId));
  const hasGap = end - positionAfter(after) > ENTRIES_MAX;
  const from = hasGap ? idAt(end - ENTRIES_MAX - 1) : after;
  const entries: StreamEntry[] = [];
  for await (const entry of await openStream(store, runId, { after: from, follow: false })) entries.push(entry);
  return { entries, hasGap };
}
