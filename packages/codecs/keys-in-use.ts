import type { ListQuery, RunRow, StoreReader } from "../core/store/contract.ts";
import { isEnvelope, parseEnvelope } from "../core/store/envelope.ts";
import { sealedMembersOf } from "./note.ts";
import { splitLabel } from "./sealer.ts";
import { STORED } from "./with-codecs.ts";

export interface KeyUse {
  /** Null stands for content that no key seals. */
  readonly keyId: string | null;
  readonly runs: number;
  readonly unfinished: number;
}

const RUNS_A_PAGE = 200;
const RUNS_AT_ONCE = 8;
const CHUNKS_A_PAGE = 500;

async function keysOfRun(store: StoreReader, row: RunRow): Promise<Set<string | null>> {
  const keys = new Set<string | null>();
  const add = (text: string) => {
    const labels = isEnvelope(text) ? (parseEnvelope(text)?.by ?? []) : [];
    const ids = labels.flatMap((label) => splitLabel(label)[1] ?? []);
    for (const id of ids.length > 0 ? ids : [null]) keys.add(id);
  };
  const { runId, nonce } = row;
  const { log, inbox } = await store.read({ runId, logFrom: 0, inboxFrom: 0 });
  for (const { text } of log) add(text);
  for (const { body } of inbox) add(body);
  if (row.waits !== "") add(row.waits);
  sealedMembersOf(row.note).forEach(add);
  for (let from = 0; ; ) {
    const chunks = (await store.features?.streams?.read({ runId, nonce, from, limit: CHUNKS_A_PAGE })) ?? [];
    for (const { text } of chunks) add(text);
    const last = chunks[CHUNKS_A_PAGE - 1];
    if (!last) return keys;
    from = last.start + last.count;
  }
}

/** How many runs need each key, dacapo's own included. It reads every run, and needs no key. */
export async function keysInUse(given: StoreReader, onProgress?: (runs: number) => void): Promise<KeyUse[]> {
  const store = (given as { readonly [STORED]?: StoreReader })[STORED] ?? given;
  const uses = new Map<string | null, KeyUse>();
  let seen = 0;
  for (let after: ListQuery["after"]; ; ) {
    const rows = await store.list({ limit: RUNS_A_PAGE, after });
    const waiting = rows.values();
    const lane = async () => {
      for (const row of waiting) {
        for (const keyId of await keysOfRun(store, row)) {
          const { runs = 0, unfinished = 0 } = uses.get(keyId) ?? {};
          uses.set(keyId, { keyId, runs: runs + 1, unfinished: unfinished + Number(row.finishedAt === null) });
        }
      }
    };
    await Promise.all(Array.from({ length: RUNS_AT_ONCE }, lane));
    onProgress?.((seen += rows.length));
    const last = rows[RUNS_A_PAGE - 1];
    if (!last) return [...uses.values()].sort((a, b) => ((a.keyId ?? "") < (b.keyId ?? "") ? -1 : 1));
    after = { createdAt: last.createdAt, runId: last.runId };
  }
}
