import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isProblem } from "../../../core/errors.ts";
import type { Chunk, StreamsFeature } from "../../../core/store/contract.ts";
import { race } from "../racing.ts";
import { assertSame, type Cases, FINISHED, range, type Session } from "../session.ts";

const STREAM = { runId: "r", nonce: "nonce-1" };

function streamsOf(s: Session): StreamsFeature {
  assert.ok(s.store.features?.streams);
  return s.store.features.streams;
}

const chunk = (start: number, count = 1, text = `from ${start}`): Chunk => ({ start, count, text });

const write = (s: Session, added: Chunk, fields: { runId?: string; nonce?: string; token?: string } = {}) =>
  streamsOf(s).append({ ...STREAM, token: "t1", chunk: added, ...fields });

const whole = (s: Session, stream = STREAM) => streamsOf(s).read({ ...stream, from: 0, limit: 1000 });

export const racingForStreams: Cases = {
  async "copies of one chunk in flight together append once"(s) {
    await s.hold("r");
    assertSame([...new Set(await Promise.all(range(12).map((n) => write(s.rival(n), chunk(0, 2)))))], ["appended"]);
    assertSame(await whole(s), [chunk(0, 2)]);
  },

  async "a takeover sees the old holder's chunk, or fences it"(s) {
    for (const round of range(16)) {
      const runId = `r${round}`;
      await s.hold(runId);
      const takeOver = async (rival: Session) => {
        await rival.claim(runId, { token: "t2", steal: true });
        return streamsOf(rival).last({ ...STREAM, runId });
      };
      const [outcome, seen] = await race(
        round,
        () => write(s.rival(0), chunk(0), { runId }),
        () => takeOver(s.rival(1)),
      );
      assertSame(seen, outcome === "appended" ? chunk(0) : null);
    }
  },
};

export const streaming: Cases = {
  async "chunks are read in order, from the one that holds a position"(s) {
    await s.hold("r");
    assertSame([await whole(s), await streamsOf(s).last(STREAM)], [[], null]);
    const chunks = [chunk(0), chunk(1, 9), chunk(10, 90), chunk(100)];
    for (const each of chunks) assert.equal(await s.unchanged("r", () => write(s, each)), "appended");
    for (const reader of [streamsOf(s), s.store.readOnly().features?.streams]) {
      for (const [from, skipped] of [
        [0, 0],
        [1, 1],
        [9, 1],
        [10, 2],
        [99, 2],
        [100, 3],
        [101, 4],
      ] as const) {
        assertSame(await reader?.read({ ...STREAM, from, limit: 2 }), chunks.slice(skipped, skipped + 2));
      }
      assertSame(await reader?.last(STREAM), chunk(100));
    }
  },

  async "a repeat changes nothing, and a gap or an overlap is fenced"(s) {
    await s.hold("r");
    assert.equal(await write(s, chunk(1)), "fenced");
    await write(s, chunk(0, 2));
    await write(s, chunk(2, 2));
    assert.equal(await write(s, chunk(2, 2, "again")), "appended");
    for (const wrong of [chunk(5), chunk(3, 2), chunk(0, 2)]) assert.equal(await write(s, wrong), "fenced");
    assertSame(await whole(s), [chunk(0, 2), chunk(2, 2)]);
  },

  async "only the claim's holder writes, and the next holder goes on from the end"(s) {
    await s.hold("r");
    await write(s, chunk(0));
    for (const wrong of [{ token: "stale" }, { nonce: "nonce-2" }, { runId: "unknown" }]) {
      for (const start of [0, 1]) assert.equal(await write(s, chunk(start), wrong), "fenced");
    }
    await s.commit("r", { release: { dueAt: null } });
    assert.equal(await write(s, chunk(1)), "fenced");
    await s.claim("r", { token: "t2" });
    assert.equal(await write(s, chunk(1), { token: "t2" }), "appended");
    assertSame(
      [await whole(s, { ...STREAM, nonce: "nonce-2" }), await whole(s, { ...STREAM, runId: "unknown" })],
      [[], []],
    );
  },

  async "a chunk's text is kept exactly, however long"(s) {
    await s.hold("r");
    const chunks = [chunk(0, 1, " '\"\\u0000 é 😀 \u2028\t"), chunk(1, 1, "語".repeat(400_000))];
    for (const each of chunks) await write(s, each);
    assertSame(await whole(s), chunks);
  },

  async "a stream outlasts its run's end and a sweep, and goes with the run"(s) {
    await s.hold("r");
    await write(s, chunk(0));
    await s.commit("r", { patch: FINISHED, release: { dueAt: null } });
    await s.store.features?.sweep?.();
    assertSame(await whole(s), [chunk(0)]);
    await s.store.remove("r", {});
    assertSame([await whole(s), await streamsOf(s).last(STREAM)], [[], null]);
    await s.hold("r");
    assertSame([await whole(s), await write(s, chunk(0, 3)), await whole(s)], [[], "appended", [chunk(0, 3)]]);
  },

  async "the streams of many runs, written at once, stay apart"(s) {
    const ids = range(20).map((n) => `r${n}`);
    await Promise.all(ids.map((id) => s.hold(id)));
    const writes = ids.map((runId, n) => write(s, chunk(0, 1, runId), { runId, token: n % 2 === 0 ? "t1" : "stale" }));
    for (const [n, outcome] of (await Promise.all(writes)).entries()) {
      const expected = n % 2 === 0 ? ["appended", [chunk(0, 1, `r${n}`)]] : ["fenced", []];
      assertSame([outcome, await whole(s, { ...STREAM, runId: `r${n}` })], expected);
    }
  },

  async "a subscriber, where there can be one, hears that a stream grew"(s) {
    const heard: (string | undefined)[] = [];
    const leave = streamsOf(s).subscribe?.((runId) => heard.push(runId));
    if (!leave) return;
    streamsOf(s).subscribe?.(() => heard.push("after leaving"))();
    await s.hold("r");
    // Any one hint may be lost, so the cause is repeated until one arrives.
    for (let start = 0; heard.length === 0; start++) {
      assert.ok(start < 200, "no hint came");
      await write(s, chunk(start));
      await sleep(50);
    }
    leave();
    assertSame(
      heard.filter((runId) => runId !== undefined && runId !== "r"),
      [],
    );
  },

  async "a closed store refuses its streams"(s) {
    const streams = streamsOf(s);
    await s.store.close();
    for (const call of [() => write(s, chunk(0)), () => whole(s), () => streams.last(STREAM)]) {
      await assert.rejects(
        async () => call(),
        (error) => isProblem(error, "store-refused"),
      );
    }
  },

  ...racingForStreams,
};
