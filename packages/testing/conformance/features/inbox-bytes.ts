import assert from "node:assert/strict";
import { assertHas, assertSame, type Cases, range, type Session, tally } from "../session.ts";

const weigh = (s: Session, id: string, bytes: number) => s.append("r", id, { weight: { bytes, untakenBytesMax: 100 } });

export const weighing: Cases = {
  async "entries are accepted up to the bound, and a repeat weighs nothing"(s) {
    assertHas(await s.create("r"), { untakenBytes: undefined });
    assert.equal(await s.unchanged("r", () => weigh(s, "huge", 101)), "full");
    assertSame([await weigh(s, "a", 60), await weigh(s, "a", 60)], ["accepted", "duplicate"]);
    assert.equal(await s.unchanged("r", () => weigh(s, "b", 41)), "full");
    assertSame([await weigh(s, "b", 40), await s.append("r", "weightless")], ["accepted", "accepted"]);
    assertHas(await s.row("r"), { untakenBytes: 100 });
  },

  async "a commit frees bytes once, and never below zero"(s) {
    await s.hold("r");
    await weigh(s, "a", 90);
    assertHas(await s.tryCommit("r", { count: 1, text: "x", freedBytes: 30, ifInboxLength: 0 }), {
      outcome: "inbox-grew",
    });
    for (const _ of range(2)) await s.commit("r", { count: 1, text: "second", freedBytes: 30 });
    assertHas(await s.row("r"), { untakenBytes: 60 });
    await s.commit("r", { position: 2, count: 1, text: "third", freedBytes: 70 });
    assertHas(await s.row("r"), { untakenBytes: undefined });
  },

  async "bytes that were never freed stop counting once every entry is taken"(s) {
    await s.hold("r");
    await weigh(s, "a", 90);
    await s.commit("r", { patch: { inboxTaken: 1 } });
    assert.equal(await weigh(s, "b", 70), "accepted");
    assertHas(await s.row("r"), { untakenBytes: 70 });
  },

  async "the count holds more than 32 bits"(s) {
    await s.create("r");
    for (const id of ["a", "b"]) await s.append("r", id, { weight: { bytes: 2 ** 32, untakenBytesMax: 2 ** 50 } });
    assertHas(await s.row("r"), { untakenBytes: 2 ** 33 });
  },

  async "of many appends at once, only those that fit are accepted"(s) {
    await s.create("r");
    const outcomes = await Promise.all(range(12).map((n) => weigh(s, `e${n}`, 30)));
    assertSame([tally(outcomes, "accepted"), tally(outcomes, "full")], [3, 9]);
  },
};
