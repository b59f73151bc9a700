import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isProblem } from "../../core/errors.ts";
import { DEFAULT_LIMITS } from "../../core/limits.ts";
import type { StoreNotice, StoreReader } from "../../core/store/contract.ts";
import { assertSame, type Cases, FINISHED, LONG_MS, newRun } from "./session.ts";

const NOTICE_ATTEMPTS_MAX = 200;
const NOTICE_WAIT_MS = 50;

const readings = (reader: StoreReader) => [
  () => reader.get("r"),
  () => reader.getByKey("k"),
  () => reader.read({ runId: "r", logFrom: 0, inboxFrom: 0 }),
  () => reader.list({ limit: 5 }),
  () => reader.count({}),
];

const readAll = (reader: StoreReader) => Promise.all(readings(reader).map((call) => call()));

export const lifecycle: Cases = {
  async "the store states its limits"({ store }) {
    for (const name of ["payloadBytes", "nesting", "historyEvents", "unconsumedDeliveries"] as const) {
      assert.ok(store.limits[name] >= 1, `limits.${name} is missing`);
    }
    for (const name of Object.keys(store.limits)) assert.ok(name in DEFAULT_LIMITS, `there is no limit ${name}`);
    assertSame(store.readOnly().limits, store.limits);
  },

  async "a subscriber, where there can be one, hears of runs until it leaves"(s) {
    if (!s.store.subscribe) return;
    const heard: StoreNotice[] = [];
    const heardAfterLeaving: StoreNotice[] = [];
    const leave = s.store.subscribe((notice) => heard.push(notice));
    s.store.subscribe((notice) => heardAfterLeaving.push(notice))();

    // Any one notice may be lost, so the cause is repeated until one arrives.
    const expectNotice = async (kind: StoreNotice["kind"], name: string, cause: (id: string) => Promise<unknown>) => {
      const isOurs = ({ runId = name, ...notice }: StoreNotice) => notice.kind === kind && runId.startsWith(name);
      for (let attempt = 0; !heard.some(isOurs); attempt++) {
        assert.ok(attempt < NOTICE_ATTEMPTS_MAX, `no "${kind}" notice came for a run that was ${name}`);
        await cause(`${name}-${attempt}`);
        await sleep(NOTICE_WAIT_MS);
      }
      heard.length = 0;
    };
    await expectNotice("due", "created", (id) => s.create(id));
    await s.claim("appended to", { create: newRun("appended to") });
    await expectNotice("due", "appended to", (id) => s.append("appended to", id));
    await expectNotice("finished", "finished", (id) => s.create(id).then(() => s.park(id, FINISHED)));
    leave();
    assertSame(heardAfterLeaving, []);
  },

  async "a read-only view of a store never written to is empty or not found"({ store }) {
    for (const [index, call] of readings(store.readOnly()).entries()) {
      const empty = [null, null, { log: [], inbox: [] }, [], {}][index];
      const found = await call().catch((error) => (isProblem(error, "not-found") ? empty : Promise.reject(error)));
      assertSame(JSON.parse(JSON.stringify(found, (_, value) => (value === 0 ? undefined : value))), empty);
    }
  },

  async "a read-only view sees what the store sees, as it changes"(s) {
    await s.create("r", { key: "k" });
    const view = s.store.readOnly();
    assertSame(await s.unchanged("r", () => readAll(view)), await readAll(s.store));
    await s.append("r", "e");
    await s.claim("r");
    await s.commit("r", { count: 1, text: "second", patch: FINISHED });
    assertSame(await readAll(view), await readAll(s.store));
    await s.store.remove("r", {});
    assertSame(await readAll(view), await readAll(s.store));
  },

  async "a closed store and its views refuse every call, and can be closed again"(s) {
    await s.hold("r");
    const view = s.store.readOnly();
    await view.get("r");
    await s.store.close();
    const writes = [
      () => s.create("other"),
      () => s.tryClaim("r"),
      () => s.claimDue(),
      () => s.store.renew("r", "t1", LONG_MS),
      () => s.tryCommit("r"),
      () => s.append("r", "e"),
      () => s.store.remove("r", {}),
    ];
    for (const call of [...writes, ...readings(s.store), ...readings(view)]) {
      await assert.rejects(call, (error) => isProblem(error, "store-refused"));
    }
  },

  async "a store that was never used closes"(s) {
    await s.store.close();
    await assert.rejects(s.store.get("r"), (error) => isProblem(error, "store-refused"));
  },
};
