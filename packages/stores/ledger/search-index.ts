import type { CountQuery, ListQuery, RunCount, RunRow } from "../../core/store/contract.ts";
import { matchesQuery, newestFirst, totalsFor } from "../../core/store/rules.ts";
import { entryOf } from "../shared/maps.ts";
import { type Range, SortedList } from "./sorted-list.ts";

/** How many runs there are of each workflow and status. */
export class Totals {
  readonly #totals = new Map<string, { -readonly [Field in keyof RunCount]: RunCount[Field] }>();

  add({ workflow, status }: RunRow, runs = 1): void {
    entryOf(this.#totals, `${status} ${workflow}`, () => ({ workflow, status, count: 0 })).count += runs;
  }

  all(): RunCount[] {
    return Array.from(this.#totals.values(), (total) => ({ ...total }));
  }
}

export type Search = CountQuery & Partial<ListQuery>;

interface Entry {
  readonly name: string;
  readonly at: number;
  readonly runId: string;
}

const compareText = (a: string, b: string) => (a === b ? 0 : a < b ? -1 : 1);
const compare = (a: Entry, b: Entry) => compareText(a.name, b.name) || a.at - b.at || compareText(a.runId, b.runId);

const pair = (first: string, second: string) => `${first}\0${second}`;
const tagsOf = ({ tags = {} }: Pick<Search, "tags">) => Object.entries(tags).map(([name, value]) => pair(name, value));
const dueName = (workflow: string, isClaimed: boolean) => pair(isClaimed ? "claimed" : "free", workflow);

const listed = ({ runId, createdAt }: RunRow, names: readonly string[]): Entry[] =>
  names.map((name) => ({ name, at: createdAt, runId }));

/** A row's entries in each list. */
const LISTS = {
  status: (row) => listed(row, [pair(row.status, row.workflow)]),
  id: (row) => listed(row, [row.runId]),
  key: (row) => listed(row, row.key === null ? [] : [row.key]),
  wait: (row) => listed(row, [...new Set(row.waitNames)]),
  tag: (row) => listed(row, tagsOf(row)),
  finished: ({ runId, finishedAt }) => (finishedAt === null ? [] : [{ name: "", at: finishedAt, runId }]),
  due: ({ runId, workflow, token, dueAt }) =>
    dueAt === null ? [] : [{ name: dueName(workflow, token !== null), at: dueAt, runId }],
} satisfies Record<string, (row: RunRow) => Entry[]>;

type ListName = keyof typeof LISTS;

/** Ranges that between them hold every match. */
type Source = readonly Range<Entry>[];

const sizeOf = (source: Source) => source.reduce((sum, { size }) => sum + size, 0);
const smallest = (sources: readonly Source[]) => sources.toSorted((a, b) => sizeOf(a) - sizeOf(b))[0];

/** Finds rows without reading the others. Each list is kept only from the first search that asks for it. */
export class SearchIndex {
  readonly #rows: ReadonlyMap<string, RunRow>;
  readonly #totals: Totals;
  readonly #lists = new Map<ListName, SortedList<Entry>>();

  constructor(rows: ReadonlyMap<string, RunRow>, totals: Totals) {
    this.#rows = rows;
    this.#totals = totals;
  }

  move(before: RunRow | null | undefined, after: RunRow | null | undefined): void {
    for (const [name, list] of this.#lists) {
      const [from, to] = [before ? LISTS[name](before) : [], after ? LISTS[name](after) : []];
      if (from.length === to.length && from.every((entry, n) => compare(entry, to[n] as Entry) === 0)) continue;
      for (const entry of from) list.delete(entry);
      for (const entry of to) list.add(entry);
    }
  }

  /** The workflow's claimed or unclaimed runs that are due, by `dueAt`. */
  due(workflow: string, isClaimed: boolean, now: number): Range<{ readonly at: number }> {
    const name = dueName(workflow, isClaimed);
    const isBeforeEnd = (entry: Entry) => entry.name < name || (entry.name === name && entry.at <= now);
    return this.#list("due").range((entry) => entry.name < name, isBeforeEnd);
  }

  /** Every match, in no order. */
  all(query: Search): RunRow[] {
    return this.#matchesIn(smallest([...this.#byAge(query), ...this.#unordered(query)]) ?? [], query);
  }

  /** The newest `limit` matches, newest first. */
  page(query: ListQuery): RunRow[] {
    const other = smallest(this.#unordered(query));
    // A source that is in no order must be read whole. So one that is in order gets as many rows to fill the page.
    let allowance = other ? sizeOf(other) : Number.POSITIVE_INFINITY;
    const found: RunRow[] = [];
    for (const range of smallest(this.#byAge(query)) ?? []) {
      const enough = found.length + query.limit;
      for (const { runId } of range.backwards()) {
        if (found.length >= enough || --allowance < 0) break;
        const row = this.#rows.get(runId) as RunRow;
        if (matchesQuery(row, query)) found.push(row);
      }
    }
    return (other && allowance < 0 ? this.#matchesIn(other, query) : found).sort(newestFirst).slice(0, query.limit);
  }

  #matchesIn(source: Source, query: Search): RunRow[] {
    const rows = source.flatMap((range) =>
      Array.from(range.backwards(), ({ runId }) => this.#rows.get(runId) as RunRow),
    );
    return [...new Set(rows)].filter((row) => matchesQuery(row, query));
  }

  /** The sources whose ranges are each in the order of creation. There is at least one. */
  #byAge(query: Search): Source[] {
    const { workflow, statuses, withoutInternal, key, waitingFor, after } = query;
    const { createdFrom = Number.NEGATIVE_INFINITY, createdBefore = Number.POSITIVE_INFINITY } = query;
    const endsAt = after && after.createdAt < createdBefore ? after : { createdAt: createdBefore, runId: "" };
    const named = (list: ListName, name: string) => {
      const start = { name, at: createdFrom, runId: "" };
      const end = { name, at: endsAt.createdAt, runId: endsAt.runId };
      return this.#list(list).range(
        (entry) => compare(entry, start) < 0,
        (entry) => compare(entry, end) < 0,
      );
    };
    const sources = tagsOf(query).map((tag) => [named("tag", tag)]);
    if (key !== undefined) sources.push([named("key", key)]);
    if (waitingFor !== undefined) sources.push([named("wait", waitingFor)]);
    if (sources.length > 0 && workflow === undefined && statuses === undefined) return sources;
    const totals = totalsFor(this.#totals.all(), { workflow, statuses, withoutInternal });
    return [...sources, totals.map((total) => named("status", pair(total.status, total.workflow)))];
  }

  #unordered({ prefix, finishedFrom, finishedBefore }: Search): Source[] {
    const sources: Source[] = [];
    if (prefix) {
      const isBeforeEnd = ({ name }: Entry) => name < prefix || name.startsWith(prefix);
      const startingSo = (list: ListName) => this.#list(list).range(({ name }) => name < prefix, isBeforeEnd);
      sources.push([startingSo("id"), startingSo("key")]);
    }
    if (finishedFrom !== undefined || finishedBefore !== undefined) {
      const [from, before] = [finishedFrom ?? Number.NEGATIVE_INFINITY, finishedBefore ?? Number.POSITIVE_INFINITY];
      const isBefore = (time: number) => (entry: Entry) => entry.at < time;
      sources.push([this.#list("finished").range(isBefore(from), isBefore(before))]);
    }
    return sources;
  }

  #list(name: ListName): SortedList<Entry> {
    return entryOf(this.#lists, name, () => new SortedList(compare, [...this.#rows.values()].flatMap(LISTS[name])));
  }
}
