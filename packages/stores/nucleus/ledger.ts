import { setTimeout as sleep } from "node:timers/promises";
import { quote, refusal } from "../../core/errors.ts";
import type { CreateResult } from "../../core/store/contract.ts";
import { changeMembers } from "../ledger/change-json.ts";
import {
  type Creation,
  type Decision,
  heldKeyOf,
  type Ledger,
  type LedgerReader,
  type RunState,
} from "../ledger/ledger.ts";
import { Turns } from "../ledger/turns.ts";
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
  const turns = new Turns();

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

  function insert(creation: Creation): Promise<CreateResult> {
    const { runId } = creation.row;
    const key = heldKeyOf(creation.row);
    return compete<CreateResult>(runId, async ({ run, length, contest }) => {
      if (run) return { created: false, row: run.row };
      const keyState = key === undefined ? undefined : await runs.lookUp(key);
      if (keyState?.holder) return { created: false, row: keyState.holder };
      const bid = keyState && key !== undefined ? { key, position: keyState.position } : undefined;
      const token = newToken();
      await catalog.announce(runId, length);
      const members = `"kind":"create",${bid ? `"bid":${JSON.stringify(bid)},` : ""}${changeMembers(creation)}`;
      if (!(await contest.enter(length, token, members))) return LOST;
      return !bid || (await runs.settle(runId, token, bid)) ? { created: true, row: creation.row } : LOST;
    });
  }

  function update<Answer>(runId: string, decide: (run: RunState | undefined) => Decision<Answer>): Promise<Answer> {
    return compete<Answer>(runId, async ({ run, length, contest }) => {
      const { answer, change } = decide(run);
      if (!run || change === undefined) return answer;
      if (change === "remove" || isNews(run.row, change.row)) await catalog.announce(runId, length);
      const members = change === "remove" ? '"kind":"remove"' : `"kind":"change",${changeMembers(change)}`;
      return (await contest.enter(length, newToken(), members)) ? answer : LOST;
    });
  }

  const reader: LedgerReader = {
    async run(runId) {
      const { run, bid } = await runs.load(runId, false);
      return bid ? undefined : run;
    },
    holder: async (key) => (await runs.lookUp(key)).holder,
    rows: () => catalog.rows(false),
  };
  return { ...reader, insert, update, scheduled: () => catalog.rows(true), readOnly: () => reader, async close() {} };
}
