import assert from "node:assert/strict";
import type { RateRequest, Reservation } from "../../../core/store/contract.ts";
import { assertHas, assertSame, type Cases, LONG_MS, range, type Session, SHORT_MS } from "../session.ts";

function reserve(s: Session, fields: Partial<RateRequest> = {}): Promise<Reservation> {
  assert.ok(s.store.features?.rates);
  return s.store.features.rates.reserve({ name: "n", intervalMs: LONG_MS, toleranceMs: 0, aheadMs: 0, ...fields });
}

export const racingForRates: Cases = {
  async "reservations made at once each get a place of their own"(s) {
    const answers = await Promise.all(range(24).map((n) => reserve(s.rival(n), { aheadMs: 9.5 * LONG_MS })));
    const places = answers.filter(({ isReserved }) => isReserved).map(({ at }) => at);
    const first = Math.min(...places);
    assertSame(
      places.map((at) => (at - first) / LONG_MS).sort((a, b) => a - b),
      range(10),
    );
  },
};

export const rating: Cases = {
  async "places are an interval apart, and none is reserved too far ahead"(s) {
    const first = await reserve(s);
    s.assertNow(first.now);
    assertHas(first, { isReserved: true, at: first.now });
    for (const _ of range(2)) assertHas(await reserve(s), { isReserved: false, at: first.at + LONG_MS });
    assertHas(await reserve(s, { aheadMs: LONG_MS }), { isReserved: true, at: first.at + LONG_MS });
    assertHas(await reserve(s, { aheadMs: LONG_MS }), { isReserved: false, at: first.at + 2 * LONG_MS });
  },

  async "the tolerance admits a burst"(s) {
    const burst = { toleranceMs: 2 * LONG_MS };
    const first = await reserve(s, burst);
    for (const _ of range(2)) {
      const answer = await reserve(s, burst);
      assertHas(answer, { isReserved: true, at: answer.now });
    }
    assertHas(await reserve(s, burst), { isReserved: false, at: first.at + LONG_MS });
  },

  async "an idle counter saves nothing up"(s) {
    await reserve(s, { intervalMs: 1 });
    await s.pass(SHORT_MS);
    const later = await reserve(s);
    assertHas(later, { isReserved: true, at: later.now });
    assertHas(await reserve(s), { isReserved: false, at: later.at + LONG_MS });
  },

  async "fractions of a millisecond add up"(s) {
    const { at } = await reserve(s);
    for (const n of range(6)) {
      assertHas(await reserve(s, { intervalMs: 0.125, aheadMs: 2 * LONG_MS }), { at: at + LONG_MS + n / 8 });
    }
  },

  async "counters are told apart by their exact names"(s) {
    for (const name of ["n", "N", "n ", "{n}:'%\\", "x".repeat(128), `${"x".repeat(127)}y`]) {
      assertSame([(await reserve(s, { name })).isReserved, (await reserve(s, { name })).isReserved], [true, false]);
    }
  },

  async "a sweep spares a counter that is in use"(s) {
    const { at } = await reserve(s);
    await reserve(s, { name: "idle", intervalMs: 1 });
    await s.pass(SHORT_MS);
    await s.store.features?.sweep?.();
    assertHas(await reserve(s), { isReserved: false, at: at + LONG_MS });
    assertHas(await reserve(s, { name: "idle" }), { isReserved: true });
  },

  ...racingForRates,
};
