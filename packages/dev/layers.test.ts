import { expect, it } from "vitest";
import { importProblem, importsOf } from "./layers.ts";

const backends = ["sqlite", "postgres"];

it("finds every form of import", () => {
  const source = `
import "a";
import type { B } from "b";
import {
  c,
} from "c";
export * from "d";
export const advice = 'import it from "nowhere"';
const e = await import("e");`;
  expect(importsOf(source)).toEqual(["a", "b", "c", "d", "e"]);
});

it.each([
  ["packages/core/log/ids.ts", "node:crypto"],
  ["packages/core/log/ids.ts", "effect/Schema"],
  ["packages/runtime/pass.ts", "../core/errors.ts"],
  ["packages/stores/sqlite/index.ts", "../sql/rows.ts"],
  ["packages/graph/index.ts", "../dacapo/index.ts"],
  ["packages/ai/index.ts", "../graph/node.ts"],
  ["apps/demo/main.ts", "dacapo/sqlite"],
])("lets %s import %s", (file, specifier) => {
  expect(importProblem(file, specifier, backends)).toBeUndefined();
});

it.each([
  ["packages/core/time.ts", "node:timers/promises", "no I/O"],
  ["packages/core/time.ts", "fs", "no I/O"],
  ["packages/core/time.ts", "../runtime/types.ts", "only core"],
  ["packages/runtime/pass.ts", "../stores/memory/index.ts", "only runtime, core"],
  ["packages/runtime/pass.ts", "../dev/seed.ts", "not published"],
  ["packages/runtime/pass.ts", "effect", "by path"],
  ["packages/stores/sqlite/index.ts", "../postgres/index.ts", "another store"],
  ["packages/graph/index.ts", "../core/errors.ts", "dacapo/index.ts"],
  ["packages/http/index.ts", "../cli/main.ts", "may import only"],
  ["packages/novel/index.ts", "../core/errors.ts", "not a known layer"],
  ["apps/demo/main.ts", "../../packages/core/errors.ts", "by its name"],
])("stops %s importing %s", (file, specifier, reason) => {
  expect(importProblem(file, specifier, backends)).toContain(reason);
});
