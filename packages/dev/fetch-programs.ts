import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "./repository.ts";
import { type Source, sources } from "./servers/fetch.ts";
import { findProgram, type Program, programs, requireProgram } from "./servers/programs.ts";

function fetched(program: Program, source: Source): boolean {
  const folder = join(checkout, ".toolchain", program);
  console.error(`Fetching ${program} into .toolchain/ from ${source.name}`);
  rmSync(folder, { recursive: true, force: true });
  try {
    source.fetch(program, folder);
    execFileSync(requireProgram(program), ["--version"], { stdio: "pipe" });
    return true;
  } catch (error) {
    console.error(String(error));
    rmSync(folder, { recursive: true, force: true });
    return false;
  }
}

for (const program of programs) {
  if (findProgram(program) || sources.some((source) => source.offers(program) && fetched(program, source))) continue;
  console.error(
    `${program} could not be fetched, so the suites that need it will ${process.env.CI ? "fail" : "be skipped"}.`,
  );
}
