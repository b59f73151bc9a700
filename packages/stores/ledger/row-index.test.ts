import * as fc from "fast-check";
import { expect, it } from "vitest";
import { INTERNAL_PREFIX, type ListQuery, type RunRow } from "../../core/store/contract.ts";
import { matchesQuery, newestFirst, newRow } from "../../core/store/rules.ts";
import { seeded } from "../../dev/seed.ts";
import { RowIndex } from "./row-index.ts";

const range = (length: number) => Array.from({ length }, (_, n) => n);

const rowOf = (runId: string, createdAt: number, fields: Partial<RunRow>): RunRow => ({
  ...newRow({ runId, workflow: "w", nonce: "n", key: null, note: "{}", log: [] }, createdAt),
  ...fields,
});

/** Run `n` after `version` changes. */
function versionOf(n: number, version: number): RunRow {
  const mix = n * 7 + version;
  return rowOf(`r${n}`, n % 400, {
    workflow: n % 9 ? "w" : n % 2 ? "v" : `${INTERNAL_PREFIX}w`,
    key: n % 4 ? `r${n % 30}` : null,
    status: mix % 3 ? "waiting" : "completed",
    finishedAt: mix % 3 ? null : mix % 100,
    dueAt: mix % 5 ? mix % 100 : null,
    token: mix % 11 ? null : "t",
    waitNames: mix % 4 ? ["paid", "paid"] : [],
    tags: { half: String(mix % 2) },
  });
}

const sometimes = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { nil: undefined, freq: 2 });
const rarely = <Value>(value: fc.Arbitrary<Value>) => fc.oneof(fc.constant(undefined), sometimes(value));

const queries = fc.record({
  workflow: rarely(fc.constantFrom("w", "v")),
  statuses: rarely(fc.subarray(["waiting", "completed"] as const satisfies string[])),
  waitingFor: rarely(fc.constant("paid")),
  key: rarely(fc.constant("r1")),
  prefix: rarely(fc.constantFrom("r", "r1", "r123", "s")),
  tags: rarely(fc.constant({ half: "1" })),
  createdFrom: rarely(fc.nat(400)),
  createdBefore: rarely(fc.nat(400)),
  finishedFrom: rarely(fc.nat(100)),
  finishedBefore: rarely(fc.nat(100)),
  withoutInternal: fc.boolean(),
  after: sometimes(fc.nat(2000).map((n) => ({ createdAt: n % 400, runId: `r${n}` }))),
  limit: fc.constantFrom(1, 20, 2000),
});

it("finds what a scan finds, while runs come, change and go", async () => {
  const index = new RowIndex();
  const changes = fc.record({ from: fc.nat(1500), count: fc.nat(600), version: sometimes(fc.nat(50)) });
  const idsOf = (rows: readonly RunRow[]) => rows.map(({ runId }) => runId);
  const agrees = fc.property(changes, queries, ({ from, count, version }, query) => {
    for (const n of range(count))
      index.put(`r${from + n}`, version === undefined ? null : versionOf(from + n, version));
    const rows = [...index.rows.values()];
    const matches = idsOf(rows.filter((row) => matchesQuery(row, query)).sort(newestFirst));
    expect(idsOf(index.search.page(query))).toEqual(matches.slice(0, query.limit));
    expect(idsOf(index.search.all(query).sort(newestFirst))).toEqual(matches);

    const due = rows.flatMap(({ workflow, token, dueAt }) =>
      workflow === "w" && token === null && dueAt !== null && dueAt <= 50 ? [dueAt] : [],
    );
    const { size, first } = index.search.due("w", false, 50);
    expect([size, first?.at ?? Number.POSITIVE_INFINITY]).toEqual([due.length, Math.min(...due)]);
  });
  await fc.assert(agrees, seeded({ numRuns: 80 }));
});

it.each<Omit<ListQuery, "limit">>([
  {},
  { withoutInternal: true },
  { workflow: "w", statuses: ["failed"] },
  { key: "k3" },
  { waitingFor: "paid" },
  { prefix: "r" },
  { prefix: "r1999" },
  { finishedBefore: 3 },
  { withoutInternal: true, createdBefore: 100 },
])("reads about a page of rows for %j, however many there are", (filters) => {
  const index = new RowIndex();
  const read = new Set<number>();
  for (const n of range(2000)) {
    const workflow = n < 1000 ? "w" : `${INTERNAL_PREFIX}w`;
    const row = rowOf(`r${n}`, n, { workflow, key: `k${n}`, status: n < 5 ? "failed" : "completed", finishedAt: n });
    index.put(row.runId, new Proxy(row, { get: (_, field) => (read.add(n), row[field as keyof RunRow]) }));
  }
  index.search.page({ ...filters, limit: 10 });
  read.clear();
  index.search.page({ ...filters, limit: 10 });
  expect(read.size).toBeLessThan(50);
});

it("finds a run whose waits alone have changed", () => {
  const index = new RowIndex();
  const row = rowOf("r", 1, {});
  index.put("r", row);
  expect(index.search.all({ waitingFor: "paid" })).toEqual([]);
  index.put("r", { ...row, waitNames: ["paid"] });
  expect(index.search.all({ waitingFor: "paid" })).toHaveLength(1);
});
