import assert from "node:assert/strict";
import { ID_CHARS_MAX } from "../../core/limits.ts";
import { assertHas, assertSame, type Cases, FINISHED, idsOf, type Session } from "./session.ts";

const LONGEST = "界".repeat(ID_CHARS_MAX);

/** Each differs from the others, though some collation, file system or key scheme would say otherwise. */
const AWKWARD_IDS = {
  "case, spaces and accents": ["a", "A", "a ", " a", " ", "e", "\u00e9", "e\u0301", "ss", "ß", "😀", "😁", "a\u200b"],
  "quotes and wildcards": ["'", '"', "`", "';--", "%", "_", "*", "?", "$1", "\\", "\\\\", "%5C", "{a,b}", "[]", "a,b"],
  "paths and separators": ["/", "a/b", "a\\b", ".", "..", "../a", "a", "a.", "CON", "a:log", "a:", ":", "a\nb", "\t"],
  "words and numbers": ["__proto__", "constructor", "null", "NULL", "undefined", "true", "0", "00", "1", "1.0", "1e0"],
  "the greatest length": [LONGEST, `${LONGEST.slice(1)}a`, `${LONGEST.slice(1)}b`, "😀".repeat(ID_CHARS_MAX / 2)],
};

const OPAQUE = ` {"b": 1.0,  "a":"\\u0000\\ud800\\n", "a":12345678901234567890} '\\ \t\u0001\u007f\u2028\ufeff é😀 %s $1 ? `;

/** Uses each id as a run id, key, workflow, owner, event name and entry id. */
async function assertDistinct(s: Session, ids: readonly string[]): Promise<void> {
  const entryId = (id: string) => id.slice(-128);
  await s.create("shared inbox");
  for (const id of ids) {
    await s.create(id, { key: id, workflow: id });
    assert.equal(await s.append("shared inbox", entryId(id)), "accepted");
  }
  assertSame(await s.inboxIds("shared inbox"), ids.map(entryId));
  for (const id of ids) {
    const owner = entryId(id);
    assertSame(await s.dueIds({ workflows: [id], owner }), [id]);
    await s.commit(id, { token: "due", count: 1, text: JSON.stringify(id), patch: { ...FINISHED, waitNames: [id] } });
    assert.equal(await s.append(id, entryId(id), { body: "body", evenIfClosed: true }), "accepted");
    assertHas(await s.row(id), { runId: id, key: id, workflow: id, owner, waitNames: [id] });
  }
  for (const id of ids) {
    assertHas(await s.store.getByKey(id), { runId: id });
    assertSame([await s.texts(id), await s.inboxIds(id)], [["first", JSON.stringify(id)], [entryId(id)]]);
    for (const filter of [{ key: id }, { workflow: id }, { waitingFor: id }]) {
      assertSame(idsOf(await s.store.list({ ...filter, limit: 50 })), [id]);
    }
    assert.equal((await s.store.count({ workflow: id })).completed, 1);
  }
  for (const id of ids) assert.equal(await s.store.remove(id, {}), true);
}

export const keepingText: Cases = {
  ...Object.fromEntries(
    Object.entries(AWKWARD_IDS).map(([kind, ids]) => [`ids stay distinct: ${kind}`, (s) => assertDistinct(s, ids)]),
  ),

  async "opaque text comes back exactly"(s) {
    const lines = `${OPAQUE}\r\n${OPAQUE}`;
    assertHas(await s.create("r", { note: lines, log: [{ start: 0, count: 1, text: OPAQUE }] }), { note: lines });
    await s.claim("r");
    await s.commit("r", { count: 1, text: OPAQUE, patch: { waits: lines } });
    assert.equal(await s.append("r", "e", { body: OPAQUE, guard: { waits: lines } }), "accepted");
    assertHas(await s.row("r"), { note: lines, waits: lines });
    const { log, inbox } = await s.store.read({ runId: "r", logFrom: 0, inboxFrom: 0 });
    assertSame([log[0]?.text, log[1]?.text, inbox[0]?.body], [OPAQUE, OPAQUE, OPAQUE]);
  },

  async "the longest token, nonce and entry id fit"(s) {
    const [token, nonce, id] = ["t".repeat(64), "n".repeat(64), "界".repeat(128)];
    await s.create("r", { nonce });
    await s.claim("r", { token });
    await s.append("r", id);
    assertHas(await s.row("r"), { token, nonce });
    assertSame(await s.inboxIds("r"), [id]);
  },

  async "the largest payload fits an input, an entry and the row"(s) {
    const text = '"界\\😀abcdefg'.repeat(Math.ceil(s.store.limits.payloadBytes / 16));
    await s.create("r", { log: [{ start: 0, count: 1, text }] });
    assert.equal(await s.append("r", "e", { body: text }), "accepted");
    const { log, inbox } = await s.store.read({ runId: "r", logFrom: 0, inboxFrom: 0 });
    assert.ok(log[0]?.text === text && inbox[0]?.body === text, "the payload came back changed");
    assert.ok((await s.park("r", { waits: text })).waits === text, "the waits came back changed");
  },

  async "a chunk of four times the largest payload fits"(s) {
    const text = "abcd".repeat(s.store.limits.payloadBytes);
    await s.hold("r");
    await s.commit("r", { count: 4, text });
    assert.ok((await s.texts("r"))[1] === text, "the chunk came back changed");
  },
};
