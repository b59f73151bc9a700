import { expect, it } from "vitest";
import { circlesIn, surfaceProblems } from "./surfaces.ts";

const surfaces = new Map([["core", { runtime: ["machine.ts"] }]]);
const problemsOf = (imports: Record<string, string[]>) =>
  surfaceProblems(new Map(Object.entries(imports)), surfaces, ["packages/graph/index.ts"]);
const allowed = {
  "packages/runtime/pass.ts": ["packages/core/machine.ts", "packages/runtime/claim.ts", "packages/graph/index.ts"],
};

it("lets a neighbour import what is opened to it, its own files, and entry points", () => {
  expect(problemsOf(allowed)).toEqual([]);
});

it("stops a file that is not listed, a neighbour that is not, and a line that nothing uses", () => {
  expect(problemsOf({ ...allowed, "packages/runtime/a.ts": ["packages/core/heap.ts"] })).toEqual([
    expect.stringContaining("not open to runtime"),
  ]);
  expect(problemsOf({ ...allowed, "packages/stores/a.ts": ["packages/core/machine.ts"] })).toEqual([
    expect.stringContaining("not open to stores"),
  ]);
  expect(problemsOf({})).toEqual([expect.stringContaining("does not use it")]);
});

it("finds a circle, and takes no diamond for one", () => {
  const diamond = { a: ["b", "c"], b: ["d"], c: ["d"] };
  expect(circlesIn(new Map(Object.entries(diamond)))).toEqual([]);
  expect(circlesIn(new Map(Object.entries({ ...diamond, d: ["b"] })))).toEqual(["b -> d -> b"]);
});
