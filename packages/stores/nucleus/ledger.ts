import { setTimeout as sleep } from "node:timers/promises";
import { quote, refusal } from "../../core/errors.ts";
import { changeMembers } from "../ledger/change-json.ts";
import { type Decide, type Ledger, type LedgerReader, recordOf } from "../ledger/ledger.ts";
import { OneAtATime } from "../ledger/concurrency.ts";
import { Catalog, isNews } from "./catalog.ts";
import type { StreamsLike } from "./client.ts";
import type { RunStream } from "./records.ts";
import { Runs } from "./runs.ts";
import { newToken } from "./stream.ts";

const LOST = Symbol("lost");
const ATTEMPTS_MAX = 50;

export function nucleusLedger(streams: StreamsLike, prefix: string, warn: (message: string) => void): Ledger {
  const runs = new Runs(streams, prefix);
  const catalog = new Catalog(streams, prefix, runs, warn);
  const turns = new OneAtATime();

  /** Reads, decides and writes until the write wins. Turns only keep this process from competing with itself. */
  function compete<Answer>(runId: string, attempt: (stream: RunStream) => Promise<Answer | typeof LOST>) {
    return turns.take(runId, async () => {
      for (let losses = 0; losses < ATTEMPTS_MAX; losses++) {
        let stream = await runs.load(runId, true);
        // Another reading may have brought in a new bid since.
        while (stream.bid) stream = await runs.load(runId, true);
        const answer = await attempt(stream);
        catalog.learn(runId, stream);
        if (answer !== LOST) return answer;
        if (losses > 1) await sleep(Math.random() * losses * 2);
      }
      throw refusal("store-unavailable", `Too many processes are writing to run ${quote(runId)} at once. Try again.`);
    });
  }

  function update<Answer>(runId: string, decide: Decide<Answer>, key?: string): Promise<Answer> {
    return compete<Answer>(runId, async ({ run, length, contest }) => {
      const keyState = run || key === undefined ? undefined : await runs.lookUp(key);
      const { answer, change } = decide(run, keyState?.holder);
      if (!change) return answer;
      const record = recordOf(change);
      if (!run || record === "remove" || isNews(run.row, record.row)) await catalog.announce(runId, length);
      const bid = keyState && key !== undefined ? { key, position: keyState.position } : undefined;
      const kind = run ? '"change"' : `"create"${bid ? `,"bid":${JSON.stringify(bid)}` : ""}`;
      const members = record === "remove" ? '"kind":"remove"' : `"kind":${kind},${changeMembers(record)}`;
      const token = newToken();
      if (!(await contest.enter(length, token, members))) return LOST;
      return !bid || (await runs.settle(runId, token, bid)) ? answer : LOST;
    });
  }

  const reader: LedgerReader = {
    async run(runId) {
      const { run, bid } = await runs.load(runId, false);
      return bid ? undefined : run;
    },
    holder: async (key) => (await runs.lookUp(key)).holder,
    index: () => catalog.index(false),
  };
  return {
    ...reader,
    update,
    dueIndex: () => catalog.index(true),
    isExclusive: false,
    readOnly: reader,
    async close() {},
  };
}
