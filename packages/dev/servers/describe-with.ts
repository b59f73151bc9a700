import { describe, it } from "vitest";
import { findProgram, type Program, urlFromEnvironment } from "./programs.ts";

/** A suite that needs a program. Without it the suite is skipped by name, or under CI fails. */
export function describeWith(needs: Program | Program[], name: string, suite: () => void | Promise<void>): void {
  const missing = [needs].flat().find((program) => !(urlFromEnvironment(program) ?? findProgram(program)));
  if (missing === undefined) return void describe(name, suite);
  describe(name, () => {
    it(`needs ${missing}`, ({ skip }) => {
      const reason = `${missing} is not installed`;
      if (process.env.CI) throw new Error(`${reason}, and CI may skip nothing.`);
      skip(reason);
    });
  });
}
