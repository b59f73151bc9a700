import type { StoreFeatures } from "../../core/store/contract.ts";
import type { AnswerTo, Write } from "../../core/store/writes.ts";
import type { Backend, BackendContext } from "../shared/backend.ts";
import { ClusterLayout } from "./cluster/layout.ts";
import { Counter } from "./counting.ts";
import { Claimer } from "./due/claimer.ts";
import { encodeChunk } from "./encoding.ts";
import { singlePrimary } from "./layout.ts";
import { RESERVE_RATE, SWEEP_RATES } from "./lua/flow.ts";
import { APPEND_TO_STREAM } from "./lua/streams.ts";
import { SWEEP_ORPHANS } from "./lua/sweeping.ts";
import { Notices } from "./notices.ts";
import type { Settings } from "./options.ts";
import { readerOf } from "./reader.ts";
import { Session } from "./session.ts";
import { write } from "./writes.ts";

export function redisBackend(settings: Settings, { givenNow }: BackendContext): Backend {
  const layout = settings.isCluster ? new ClusterLayout(settings) : singlePrimary(settings);
  const session = new Session(settings, layout, givenNow, false);
  const reader = readerOf(session);
  const notices = new Notices(settings, layout);
  const claimer = new Claimer(session, async () => (settings.isCluster ? notices.catchUp() : undefined));
  const counter = new Counter(session);

  const features: StoreFeatures = {
    ...reader.features,
    inboxBytes: true,
    rates: {
      async reserve(request) {
        type Reply = [isReserved: number, at: string, now: number];
        const [isReserved, at, now] = await session.run<Reply>(
          request.name,
          RESERVE_RATE,
          { ...request },
          { isDurable: true },
        );
        return { isReserved: isReserved === 1, at: Number(at), now };
      },
    },
    streams: {
      ...reader.features.streams,
      append({ chunk, ...stream }) {
        const request = { ...stream, start: chunk.start, count: chunk.count };
        return session.run(stream.runId, APPEND_TO_STREAM, request, { texts: [encodeChunk(chunk)], isDurable: true });
      },
      subscribe: (hear) => notices.watchStreams(hear),
    },
    async sweep() {
      // Any one partition: a reservation drops the idle counters beside it too.
      const partition = await session.partitionOf(String(Math.random()));
      await session.run(partition, SWEEP_RATES, {});
      if (!settings.isCluster) await session.run(partition, SWEEP_ORPHANS, {});
    },
  };

  return {
    reader,
    readOnlyReader: readerOf(new Session(settings, layout, givenNow, true)),
    features,
    write: <W extends Write>(call: W) => write(session, call) as Promise<AnswerTo<W>>,
    claimDue: (request) => claimer.claimDue(request),
    countDue: (workflows) => counter.countDue(workflows),
    watch: (hear) => notices.watchRuns(hear),
    async close() {
      layout.close();
      await notices.close();
    },
  };
}
