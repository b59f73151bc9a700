import type { ConcurrencyLimit } from "../../../core/store/contract.ts";
import { hasRoom } from "../../../core/store/rules.ts";
import { WorkflowTurns } from "../../shared/fairness.ts";
import { entryOf } from "../../shared/maps.ts";
import { byBytes } from "../encoding.ts";
import type { SlotCount } from "../slots.ts";
import { groupOf, type Line, type Offer, rankOf } from "./offers.ts";

/** Priorities may be all different, so only those of the latest turns are remembered. */
const RANKS_KEPT = 32;

/** One run to claim from the head of a line. */
export interface Pick {
  readonly workflow: string;
  readonly line: Line;
  /** Its place among the line's heads. */
  readonly place: number;
  readonly runId: string;
  readonly dueAt: number;
}

export interface Plan {
  readonly picks: readonly Pick[];
  /** Runs that could be claimed now may be left after these. */
  readonly hasMore: boolean;
  readonly isFull: boolean;
}

/** A workflow's offers from all the partitions that were looked at, and its limit if it has one. */
export interface Offered {
  readonly workflow: string;
  readonly offers: readonly Offer[];
  readonly limit: (ConcurrencyLimit & { readonly taken: SlotCount }) | undefined;
}

const picksOf = (workflow: string, lines: readonly Line[]): Pick[] =>
  lines
    .flatMap((line) => line.heads.map(([runId, dueAt], place) => ({ workflow, line, place, runId, dueAt })))
    .sort((a, b) => a.dueAt - b.dueAt);

const linesOf = ({ offers }: Offered) => offers.flatMap(({ lines }) => lines);

export function longestDueFirst(offered: readonly Offered[], limit: number): Plan {
  const picks = offered.flatMap((each) => picksOf(each.workflow, linesOf(each))).sort((a, b) => a.dueAt - b.dueAt);
  return { picks: picks.slice(0, limit), hasMore: picks.length > limit, isFull: false };
}

/** Remembers whose turn it is. Groups go round in the order of their names, so the last one served says it all. */
export class Turns {
  readonly #workflows = new WorkflowTurns();
  readonly #lastTurns = new Map<string, Map<string, string>>();

  lastTurnsOf(workflow: string): Map<string, string> {
    return entryOf(this.#lastTurns, workflow, () => new Map());
  }

  plan(offered: readonly Offered[], limit: number): Plan {
    // Runs that a claim only ends go first, since no limit holds them back.
    const ending = offered.flatMap((each) =>
      picksOf(
        each.workflow,
        linesOf(each).filter(({ name }) => name === "E"),
      ),
    );
    const picks = ending.slice(0, limit);
    const endingIds = new Set(ending.map(({ runId }) => runId));
    const rounds = offered.map((each) => new Round(each, this.lastTurnsOf(each.workflow), endingIds));
    for (;;) {
      const next = rounds.map((round) => round.next());
      const contenders = next.filter((each) => typeof each === "object");
      const isUnknown = next.includes("unknown");
      const hasMore = contenders.length > 0 || isUnknown || ending.length > limit;
      // What was not offered may come before the rest, so that waits for another look. Each plan takes at least one.
      if (picks.length >= limit || contenders.length === 0 || (isUnknown && picks.length > 0)) {
        return { picks, hasMore, isFull: rounds.some(({ isFull }) => isFull) };
      }
      const round = rounds[next.indexOf(this.#workflows.choose(contenders))] as Round;
      picks.push(round.take());
    }
  }
}

interface Turn {
  readonly rank: string;
  readonly group: string;
  /** The last first. */
  readonly picks: Pick[];
  /** A partition has more of the group's runs than it offered, and all of those have been picked. */
  isSpent: boolean;
}

/** One workflow's groups, taking turns within one plan. */
class Round {
  isFull: boolean;
  readonly #offered: Offered;
  readonly #lastTurns: Map<string, string>;
  /** The highest priority first, and in each the group whose turn it is. */
  readonly #levels: Turn[][];
  readonly #picked = new Map<string, number>();
  #pickedInAll = 0;

  constructor(offered: Offered, lastTurns: Map<string, string>, without: ReadonlySet<string>) {
    this.#offered = offered;
    this.#lastTurns = lastTurns;
    this.isFull = offered.offers.some(({ blocked }) => blocked.length > 0);
    const byName = new Map<string, Line[]>();
    for (const line of linesOf(offered)) if (line.name !== "E") entryOf(byName, line.name, () => []).push(line);
    const byRank = new Map<string, Turn[]>();
    for (const [name, lines] of [...byName].sort(([a], [b]) => byBytes(a, b))) {
      const picks = picksOf(offered.workflow, lines).filter(({ runId }) => !without.has(runId));
      const isSpent = picks.length === 0 && lines.some(({ hasMore }) => hasMore);
      entryOf(byRank, rankOf(name), () => []).push({
        rank: rankOf(name),
        group: groupOf(name),
        picks: picks.reverse(),
        isSpent,
      });
    }
    this.#levels = [...byRank].map(([rank, turns]) => {
      const last = lastTurns.get(rank);
      const served = last === undefined ? 0 : turns.filter(({ group }) => byBytes(group, last) <= 0).length;
      return [...turns.slice(served), ...turns.slice(0, served)];
    });
  }

  /** `"unknown"` if the next run is one that was not offered. */
  next(): { workflow: string; priority: number; dueAt: number } | "unknown" | undefined {
    const { workflow, offers } = this.#offered;
    for (let level = this.#levels[0]; level; level = this.#levels[0]) {
      const turn = level[0];
      const pick = turn?.picks.at(-1);
      if (!turn) this.#levels.shift();
      else if (!(pick || turn.isSpent) || !this.#admits(turn.group)) level.shift();
      else if (turn.isSpent || !pick) return "unknown";
      else return { workflow, priority: 2 ** 31 - 1 - Number(turn.rank), dueAt: pick.dueAt };
    }
    return offers.some(({ isCut }) => isCut) && this.#admits(undefined) ? "unknown" : undefined;
  }

  take(): Pick {
    const level = this.#levels[0] as Turn[];
    const turn = level.shift() as Turn;
    const pick = turn.picks.pop() as Pick;
    turn.isSpent = pick.line.hasMore && pick.place === pick.line.heads.length - 1;
    level.push(turn);
    this.#picked.set(turn.group, (this.#picked.get(turn.group) ?? 0) + 1);
    this.#pickedInAll++;
    this.#lastTurns.delete(turn.rank);
    this.#lastTurns.set(turn.rank, turn.group);
    if (this.#lastTurns.size > RANKS_KEPT) this.#lastTurns.delete(this.#lastTurns.keys().next().value as string);
    return pick;
  }

  #admits(group: string | undefined): boolean {
    const { limit } = this.#offered;
    if (!limit) return true;
    const ofGroup = group === undefined ? 0 : (limit.taken.byGroup.get(group) ?? 0) + (this.#picked.get(group) ?? 0);
    const admits = hasRoom(limit, { total: limit.taken.total + this.#pickedInAll, group: ofGroup });
    this.isFull ||= !admits;
    return admits;
  }
}
