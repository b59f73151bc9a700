import { expect, it } from "vitest";
import type { EventStore, StoreFeatures } from "../core/store/contract.ts";
import { onEveryDurableStore, present, previous, type Release } from "../dev/releases/fixtures/releases.ts";
import { LEASE, newRun, second } from "./sql/fixtures/harness.ts";

const FINISHED = { patch: { status: "completed", finishedAt: 1 }, release: { dueAt: null } } as const;
const inTurns = (total?: number) => ({
  ...LEASE,
  workflows: ["w"],
  limit: 10,
  inTurns: { concurrency: new Map([["w", { total }]]) },
});
const idsOf = (rows: readonly { runId: string }[]) => rows.map(({ runId }) => runId).sort();

onEveryDurableStore((prepare, name) => {
  /** Each release in turn has the store to itself, as the file store asks. */
  async function taking() {
    const open = await prepare();
    return async <Result>(release: Release, work: (store: EventStore, features: StoreFeatures) => Promise<Result>) => {
      const store = open(release);
      return work(store, store.features ?? {}).finally(() => store.close());
    };
  }

  it("keeps tags and totals right under the previous release's writes", async () => {
    const as = await taking();
    await as(previous, (store) => store.create(newRun("old")));
    const tags = { customer: "c-1" };
    await as(present, (store) => Promise.all(["kept", "removed"].map((id) => store.create({ ...newRun(id), tags }))));
    await as(previous, async (store) => {
      for (const runId of ["kept", "removed"]) {
        await store.claim({ ...LEASE, runId });
        await store.commit({ ...second(runId), ...FINISHED });
      }
      await store.remove("removed", {});
      await store.create({ ...newRun("removed"), nonce: "another" });
    });
    await as(present, async (store, { search }) => {
      expect(await store.list({ tags, limit: 5 })).toMatchObject([{ runId: "kept", tags, status: "completed" }]);
      expect(await search?.count({ tags })).toEqual([{ workflow: "w", status: "completed", count: 1 }]);
      expect(await store.count({})).toEqual({ pending: 2, completed: 1 });
    });
  });

  if (name === "Nucleus") return;

  it("claims in turns what the previous release has created, woken or let go", async () => {
    const as = await taking();
    const given = { group: "g", priority: 3, endsAt: 8e15 };
    await as(present, async (store) => {
      for (const runId of ["woken", "let go", "parked"]) await store.create({ ...newRun(runId), ...given });
      await store.claimDue(inTurns(3));
      await store.commit({ ...second("woken"), release: { dueAt: null } });
      await store.commit({ ...second("parked"), release: { dueAt: "now" } });
    });
    await as(previous, async (store) => {
      await store.create(newRun("created"));
      await store.append({ runId: "woken", id: "e", body: "" });
      await store.commit({ ...second("let go"), release: { dueAt: "now" } });
      await store.claim({ ...LEASE, runId: "parked" });
      await store.commit({ ...second("parked"), position: 2, release: { dueAt: 8e15 } });
    });
    await as(present, async (store, { flow }) => {
      expect(await store.get("let go")).not.toHaveProperty("holdsSlot");
      // Redis counts a slot that the previous release gave up until its lease ends.
      if (name === "Redis") return;
      expect(await flow?.slotsTaken("w", "g")).toEqual({ total: 0, group: 0 });
      const rows = (await store.claimDue(inTurns(3))).claimed.map(({ row }) => row);
      expect([idsOf(rows), rows.at(-1)?.runId]).toEqual([["created", "let go", "woken"], "created"]);
      expect(rows[0]).toMatchObject({ ...given, holdsSlot: true });
    });
  });

  it("gives no stream of a run that the previous release has removed, before a sweep or after", async () => {
    const as = await taking();
    const streams = ["kept", "removed"].map((runId) => ({ runId, nonce: "n" }));
    const chunk = { start: 0, count: 1, text: "value" };
    await as(present, async (store, features) => {
      for (const stream of streams) {
        await store.claim({ ...LEASE, runId: stream.runId, create: newRun(stream.runId) });
        await features.streams?.append({ ...stream, token: LEASE.token, chunk });
        await store.commit({ ...second(stream.runId), ...FINISHED });
      }
    });
    await as(previous, (store) => store.remove("removed", {}));
    await as(present, async (store, features) => {
      const lasts = () => Promise.all(streams.map(async (stream) => features.streams?.last(stream)));
      expect(await lasts()).toEqual([chunk, null]);
      await features.sweep?.();
      // With the same nonce, a stream that had been left would show again.
      await store.create(newRun("removed"));
      expect(await lasts()).toEqual([chunk, null]);
    });
  });

  it("answers every feature of a read-only view where only the previous release has been", async () => {
    const as = await taking();
    const { row } = await as(previous, (store) => store.create(newRun("r")));
    await as(present, async (store) => {
      const view = store.readOnly();
      const { flow, search, streams } = view.features ?? {};
      expect(await view.list({ withoutInternal: true, createdFrom: 1, limit: 5 })).toEqual([row]);
      expect(await view.list({ tags: { a: "b" }, limit: 5 })).toEqual([]);
      expect(await search?.count({})).toEqual([{ workflow: "w", status: "pending", count: 1 }]);
      expect(await flow?.backlog()).toEqual([{ workflow: "w", due: 1, dueSince: row.dueAt }]);
      expect(await flow?.slotsTaken("w", undefined)).toEqual({ total: 0, group: 0 });
      expect(await streams?.read({ ...row, from: 0, limit: 5 })).toEqual([]);
    });
  });
});
