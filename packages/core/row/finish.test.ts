import { expect, it } from "vitest";
import type { FinalEvent } from "../log/events.ts";
import { finishedRow } from "./finish.ts";
import type { RunNote } from "./note.ts";

it("keeps a run's state, and members that it does not know, past the finish", () => {
  const data = { output: null, unconsumed: [] };
  const final: FinalEvent = { v: 2, seq: 3, type: "run-completed", at: "2030-01-01T00:00:00.000Z", data };
  const before = { generation: 2, state: { done: 7 }, later: [1], heldBy: "rate", trials: 1, deleteAt: 5 } as RunNote;
  expect(JSON.parse(finishedRow(final, {}, before).patch.note ?? "")).toEqual({
    generation: 2,
    state: { done: 7 },
    later: [1],
  });
});
