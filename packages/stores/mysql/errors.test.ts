import { expect, it } from "vitest";
import { passingCauseOf } from "./errors.ts";

const refused = (errno: number, message: string) => Object.assign(new Error(message), { errno, sqlState: "HY000" });

it.each([
  [3, "Error writing file (errno: 28)"],
  [1021, "Disk full; waiting for someone to free some space"],
  [1030, "Got error 28 from storage engine"],
  [1114, "The table 'postings' is full"],
])("takes error %i in a user's statement for an outage, which fails no step", (errno, message) => {
  const error = refused(errno, message);
  expect(passingCauseOf(new Error("The query failed.", { cause: error }))).toBe(error);
});

it("takes a statement that can never work for the step's own failure", () => {
  expect(passingCauseOf(refused(1146, "Table 'postings' doesn't exist"))).toBeUndefined();
});
