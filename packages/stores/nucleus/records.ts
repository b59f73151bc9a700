import { isRecord } from "../../core/values/json.ts";
import { parseChange } from "../ledger/change-json.ts";
import { applyChange, type RunState } from "../ledger/ledger.ts";
import type { StreamsLike } from "./client.ts";
import { Contest, Stream, type StreamRecord } from "./stream.ts";

/** A run that wants a key exists only if its token wins this position in the key's stream. */
export interface Bid {
  readonly key: string;
  readonly position: number;
}

/** A run's stream, folded. Its records are `create`, `change`, `remove` (the tombstone) and `void`. */
export class RunStream {
  readonly contest: Contest;
  run: RunState | undefined;
  /** The token of the record that created `run`. */
  createdBy = "";
  /** Set while `run` depends on a bid whose outcome this process has not seen. */
  bid: Bid | undefined;

  constructor(streams: StreamsLike, prefix: string, runId: string) {
    this.contest = new Contest(new Stream(streams, `${prefix}:${runId}`), (record) => this.#apply(record));
  }

  get length(): number {
    return this.contest.winners.length;
  }

  #apply(record: StreamRecord): void {
    if (record.kind === "void") return;
    if (record.kind === "create") {
      this.run = applyChange(undefined, parseChange(record, undefined));
      this.createdBy = String(record.token);
    } else if (record.kind === "change" && this.run) applyChange(this.run, parseChange(record, this.run));
    else if (record.kind === "remove") this.run = undefined;
    else throw new Error("it is of no kind that can come here");
    const { bid } = record;
    this.bid = isRecord(bid) ? { key: String(bid.key), position: Number(bid.position) } : undefined;
  }
}

/** A key's stream, folded. Each winner names the run that took the key, under the token that created that run. */
export class KeyStream {
  readonly contest: Contest;
  lastTaker: { readonly runId: string; readonly createdBy: string } | undefined;

  constructor(streams: StreamsLike, prefix: string, key: string) {
    this.contest = new Contest(new Stream(streams, `${prefix}.key:${key}`), ({ runId, token }) => {
      this.lastTaker = { runId: String(runId), createdBy: String(token) };
    });
  }
}
