import { createHash } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { NewRun } from "../../core/store/contract.ts";
import { newRow } from "../../core/store/rules.ts";
import { seeded } from "../../dev/seed.ts";
import { newRun } from "../../testing/conformance/session.ts";
import { applyChange, type Change, type RunState } from "../ledger/ledger.ts";
import { decodeLines, encodeLine, fileNameOf } from "./lines.ts";

const creation = (run: NewRun, now: number): Change => ({ row: newRow(run, now), log: run.log });

const text = fc.oneof(fc.json(), fc.string({ unit: "binary" }), fc.constantFrom("1.0", '{"2":0,"1":0}', "-0", "null"));

const files = fc.array(fc.tuple(fc.boolean(), text), { maxLength: 6 }).map((writes) => {
  const changes: Change[] = [creation(newRun("r"), 1000)];
  let [start, index] = [1, 0];
  for (const [toLog, content] of writes) {
    if (toLog) changes.push({ log: [{ start, count: 2, text: content }], row: { logLength: (start += 2) } });
    else changes.push({ inbox: [{ index, at: 5, id: `e${index}`, body: content }], row: { inboxLength: ++index } });
  }
  const lines = changes.map((change, at) => encodeLine(at + 1, change));
  const stateAfter = (count: number) =>
    changes.slice(0, count).reduce<RunState | undefined>((run, change) => applyChange(run, change), undefined);
  return { lines, file: Buffer.concat(lines), stateAfter };
});

const linesBefore = (file: Buffer, offset: number) => file.subarray(0, offset).filter((byte) => byte === 10).length;
const check = <Values>(property: fc.Property<Values>) => fc.assert(property, seeded({ numRuns: 400 }));

function withChecksum(start: string): Buffer {
  return Buffer.from(`${start},"sum":"${createHash("sha256").update(start).digest("hex").slice(0, 12)}"}\n`);
}

describe("a run's file", () => {
  it("is JSON Lines, and gives back what was written", async () => {
    await check(
      fc.property(files, ({ lines, file, stateAfter }) => {
        expect(lines.map((line) => JSON.parse(String(line)).line)).toEqual(lines.map((_, at) => at + 1));
        expect(decodeLines(file)).toEqual({ run: stateAfter(lines.length), lines: lines.length, bytes: file.length });
      }),
    );
  });

  it("cut anywhere, with or without zeros after the cut, gives its whole lines", async () => {
    await check(
      fc.property(files, fc.nat(), fc.nat(3), ({ file, stateAfter }, at, zeros) => {
        const cut = at % file.length;
        const { run, damage } = decodeLines(Buffer.concat([file.subarray(0, cut), Buffer.alloc(zeros)]));
        expect([run, damage]).toEqual([stateAfter(linesBefore(file, zeros ? cut : cut + 1)), undefined]);
      }),
    );
  });

  it("with any byte changed names the line", async () => {
    await check(
      fc.property(files, fc.nat(), fc.integer({ min: 1, max: 255 }), ({ file }, at, byte) => {
        const offset = at % file.length;
        fc.pre(file[offset] !== byte);
        const { lines, damage } = decodeLines(Buffer.from(file).fill(byte, offset, offset + 1));
        expect([lines, typeof damage]).toEqual([linesBefore(file, offset), "string"]);
      }),
    );
  });

  it("with zeros before its last line is damaged, not torn", async () => {
    await check(
      fc.property(files, fc.nat(), ({ file, lines }, at) => {
        fc.pre(lines.length > 1);
        const offset = at % (file.length - (lines.at(-1)?.length ?? 0));
        expect(decodeLines(Buffer.from(file).fill(0, offset, offset + 1)).damage).toBeDefined();
      }),
    );
  });

  it("with a line lost or repeated names the place", async () => {
    await check(
      fc.property(files, fc.nat(), ({ lines }, at) => {
        fc.pre(lines.length > 1);
        const index = at % (lines.length - 1);
        const damage = "a line is missing or repeated here";
        expect(decodeLines(Buffer.concat(lines.toSpliced(index, 1)))).toMatchObject({ lines: index, damage });
        const repeated = lines.toSpliced(index, 0, lines[index] as Buffer);
        expect(decodeLines(Buffer.concat(repeated))).toMatchObject({ lines: index + 1, damage });
      }),
    );
  });

  it("of random bytes holds no run", async () => {
    await check(fc.property(fc.uint8Array(), (bytes) => decodeLines(Buffer.from(bytes)).run === undefined));
  });

  it("with a right checksum on a wrong line is damaged, or else still adds up", async () => {
    const item = fc.record(
      {
        start: fc.nat(2),
        count: fc.jsonValue(),
        index: fc.nat(1),
        at: fc.nat(),
        id: fc.jsonValue(),
        json: fc.jsonValue(),
      },
      { requiredKeys: [] },
    );
    const items = fc.oneof(fc.jsonValue(), fc.array(item));
    const field = fc.constantFrom("logLength", "status", "runId", "waitNames", "dueAt", "__proto__", "toString");
    const row = fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.jsonValue()));
    await check(
      fc.property(fc.record({ row, log: items, inbox: items }, { requiredKeys: ["row"] }), (record) => {
        const line = withChecksum(JSON.stringify({ line: 2, ...record }).slice(0, -1));
        const { run, lines, damage } = decodeLines(Buffer.concat([encodeLine(1, creation(newRun("r"), 1)), line]));
        expect(lines).toBe(damage === undefined ? 2 : 1);
        const logLength = run?.log.reduce((sum, { count }) => sum + count, 0);
        expect(run?.row).toMatchObject({ runId: "r", status: "pending", logLength, inboxLength: run?.inbox.length });
      }),
    );
  });

  it("has a short, portable name that no other id shares, whatever the disk folds", async () => {
    const id = fc.oneof(fc.string({ unit: "binary", maxLength: 512, size: "max" }), fc.constantFrom("CON", "..", "a"));
    await check(
      fc.property(id, (runId) => {
        expect(fileNameOf(runId)).toMatch(/^[a-z0-9][a-z0-9-]{33,80}\.jsonl$/);
        const variants = new Set([runId, runId.toUpperCase(), runId.normalize("NFD"), `${runId} `, `${runId}.`]);
        expect(new Set([...variants].map(fileNameOf)).size).toBe(variants.size);
      }),
    );
  });
});
