import { type ReaderFeatures, RUN_STATUSES, type StreamReader } from "../../core/store/contract.ts";
import { heldKeyOf } from "../../core/store/rules.ts";
import type { Reader } from "../shared/backend.ts";
import { runIdOf } from "./cluster/keys.ts";
import { Counter } from "./counting.ts";
import { decodeChunk, decodeEntry, decodeRowOrNull, type Fields } from "./encoding.ts";
import { list, sizesOf, statusListings } from "./listing.ts";
import { HOLDER } from "./lua/keys.ts";
import { GET, READ } from "./lua/reading.ts";
import { READ_STREAM } from "./lua/streams.ts";
import type { Session } from "./session.ts";
import { countSlots } from "./slots.ts";

export function readerOf(session: Session): Reader & { readonly features: ReaderFeatures & { streams: StreamReader } } {
  const counter = new Counter(session);
  const get = async (runId: string) => decodeRowOrNull(await session.run<Fields>(runId, GET, { runId }));
  const holderOf = (key: string) => session.run<string | null>(key, HOLDER, { key });
  const readStream = async (request: { runId: string; nonce: string; from?: number; limit: number }) =>
    (await session.run<string[]>(request.runId, READ_STREAM, request)).map(decodeChunk);

  return {
    get,
    async getByKey(key) {
      // The key may pass to another run between the two reads.
      for (let holder = await holderOf(key), before = null; holder !== null && holder !== before; ) {
        const row = await get(session.isCluster ? runIdOf(holder) : holder);
        if (heldKeyOf(row) === key) return row;
        [before, holder] = [holder, await holderOf(key)];
      }
      return null;
    },
    async read(request) {
      const [log, inbox] = await session.run<[string[], string[]]>(request.runId, READ, { ...request });
      const first = request.inboxFrom ?? 0;
      return { log: log.map(decodeChunk), inbox: inbox.map((entry, offset) => decodeEntry(entry, first + offset)) };
    },
    list: (query) => list(session, query, () => counter.count({})),
    async count({ workflow }) {
      const sizes = await sizesOf(session, statusListings(RUN_STATUSES, workflow));
      return Object.fromEntries(
        RUN_STATUSES.flatMap((status, index) => (sizes[index] ? [[status, sizes[index]]] : [])),
      );
    },
    features: {
      flow: {
        backlog: (workflows) => counter.backlog(workflows),
        async slotsTaken(workflow, group = "") {
          const { total, byGroup } = await countSlots(session, workflow, group);
          return { total, group: byGroup.get(group) ?? 0 };
        },
      },
      search: { count: (query) => counter.count(query) },
      streams: {
        read: readStream,
        last: async ({ runId, nonce }) => (await readStream({ runId, nonce, limit: 1 }))[0] ?? null,
      },
    },
  };
}
