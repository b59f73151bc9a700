import { posix } from "node:path";
import { importProblem, importsOf, isExempt } from "./layers.ts";
import { listFiles, readFile } from "./repository.ts";
import { circlesIn, type Surface, surfaceProblems } from "./surfaces.ts";

const built = [...readFile("package.json").matchAll(/"\.\/dist\/(?!cjs)([\w/-]+)\.js"/g)];
const entryPoints = built.map(([, path]) => `packages/${path}.ts`);
const backends = entryPoints.flatMap((path) => /^packages\/stores\/([\w-]+)\//.exec(path)?.[1] ?? []);
const files = listFiles(/^(packages|apps)\/.*\.(tsx?|mjs)$/).filter((file) => !isExempt(file));
const surfaces = new Map(
  listFiles(/^packages\/\w+\/surface\.json$/).map((file) => [
    file.split("/")[1] ?? "",
    JSON.parse(readFile(file)) as Surface,
  ]),
);

const problems: string[] = [];
const graph = new Map<string, string[]>();
for (const file of files) {
  const specifiers = importsOf(readFile(file));
  for (const specifier of specifiers) {
    const problem = importProblem(file, specifier, backends);
    if (problem !== undefined) problems.push(`${file} imports "${specifier}": ${problem}`);
  }
  const targets = specifiers
    .filter((each) => each.startsWith("."))
    .map((each) => posix.join(posix.dirname(file), each));
  if (file.startsWith("packages/")) graph.set(file, targets);
}
problems.push(
  ...surfaceProblems(graph, surfaces, entryPoints),
  ...circlesIn(graph).map((circle) => `A circle: ${circle}`),
);

for (const problem of problems) console.error(`${problem}.`);
console.log(`Checked the imports of ${files.length} files.`);
process.exitCode = problems.length > 0 ? 1 : 0;
