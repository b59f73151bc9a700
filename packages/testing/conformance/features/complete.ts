import assert from "node:assert/strict";
import type { Cases } from "../session.ts";
import { racingForRates } from "./rates.ts";
import { racingForSlots } from "./slot-races.ts";
import { racingForStreams } from "./streams.ts";

const having: Cases = {
  async "the store and its read-only view offer them all"({ store }) {
    for (const name of ["flow", "inboxBytes", "rates", "search", "streams", "sweep"] as const) {
      assert.ok(store.features?.[name], `the store lacks ${name}`);
    }
    for (const name of ["flow", "search", "streams"] as const) {
      assert.ok(store.readOnly().features?.[name], `the read-only view lacks ${name}`);
    }
    assert.ok(!store.sql || store.sql.createMany, "the store lacks sql.createMany");
  },
};

export const COMPLETE_STORE_TOPICS: Readonly<Record<string, Cases>> = {
  features: having,
  "races between connections": { ...racingForSlots, ...racingForRates, ...racingForStreams },
};
