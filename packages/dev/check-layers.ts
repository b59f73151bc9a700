import { importProblem, importsOf, isExempt } from "./layers.ts";
import { listFiles, readFile } from "./repository.ts";

const backends = [...readFile("package.json").matchAll(/dist\/stores\/([\w-]+)\//g)].map(([, name]) => name ?? "");
const files = listFiles(/^(packages|apps)\/.*\.(tsx?|mjs)$/).filter((file) => !isExempt(file));

for (const file of files) {
  for (const specifier of importsOf(readFile(file))) {
    const problem = importProblem(file, specifier, backends);
    if (problem === undefined) continue;
    console.error(`${file} imports "${specifier}": ${problem}.`);
    process.exitCode = 1;
  }
}
console.log(`Checked the imports of ${files.length} files.`);
