import type { RunRow } from "../../core/store/contract.ts";
import { heldKeyOf } from "../../core/store/rules.ts";
import { recent } from "../shared/maps.ts";
import type { StreamsLike } from "./client.ts";
import { type Bid, KeyStream, RunStream } from "./records.ts";

/** Reads runs and keys as they are now. With `settle`, it also finishes a creation that its writer left half done. */
export class Runs {
  readonly #run: (runId: string) => RunStream;
  readonly #key: (key: string) => KeyStream;

  constructor(streams: StreamsLike, prefix: string) {
    this.#run = recent((runId) => new RunStream(streams, prefix, runId));
    this.#key = recent((key) => new KeyStream(streams, prefix, key));
  }

  /** Without `settle`, the stream may be left with an open bid, and then its run does not exist yet. */
  async load(runId: string, settle: boolean): Promise<RunStream> {
    const stream = this.#run(runId);
    await stream.contest.catchUp();
    while (stream.bid) {
      const { bid, createdBy } = stream;
      const won = await (settle ? this.settle(runId, createdBy, bid) : this.#outcomeOf(createdBy, bid));
      if (won === undefined) break;
      if (stream.bid !== bid) continue;
      if (!won) stream.run = undefined;
      stream.bid = undefined;
    }
    return stream;
  }

  /** Whether a bid won. If its position is still open, the bid is placed: anyone may do that for its writer. */
  async settle(runId: string, token: string, bid: Bid): Promise<boolean> {
    const won = await this.#outcomeOf(token, bid);
    return won ?? this.#key(bid.key).contest.enter(bid.position, token, `"runId":${JSON.stringify(runId)}`);
  }

  /** The run that holds a key, and the position at which the next one would take it. */
  async lookUp(key: string): Promise<{ readonly holder: RunRow | undefined; readonly position: number }> {
    const keyStream = this.#key(key);
    await keyStream.contest.catchUp();
    const { lastTaker } = keyStream;
    const position = keyStream.contest.winners.length;
    const taker = lastTaker && (await this.load(lastTaker.runId, false));
    const holds = taker?.createdBy === lastTaker?.createdBy && heldKeyOf(taker?.run?.row) === key;
    return { holder: holds ? taker?.run?.row : undefined, position };
  }

  async #outcomeOf(token: string, { key, position }: Bid): Promise<boolean | undefined> {
    const { contest } = this.#key(key);
    await contest.catchUp();
    return position < contest.winners.length ? contest.winners[position] === token : undefined;
  }
}
