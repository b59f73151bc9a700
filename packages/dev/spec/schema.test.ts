import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { readFile } from "../repository.ts";
import { goldenNames, readGolden } from "./golden.ts";
import { eventTypes, schemaText } from "./schema.ts";

const published = readFile("spec/log.schema.json");
const isValid = new Ajv2020().compile(JSON.parse(published));
const events = goldenNames().flatMap((name) => readGolden(name).events);

it("is current: run `pnpm spec` after changing the wire format", () => {
  expect(published).toBe(schemaText());
});

it("accepts every event of the golden logs", () => {
  expect(events.filter((event) => !isValid(event))).toEqual([]);
});

it.each(eventTypes)("has a golden %s event, which the contract describes", (type) => {
  expect(events.map((event) => event.type)).toContain(type);
  expect(readFile("FRAMEWORK_CONTRACT.md")).toContain(`| \`${type}\` |`);
});

it.each([
  ["another version", { v: 3 }],
  ["an unknown type", { type: "step-paused" }],
  ["a missing member", { data: {} }],
  ["a malformed event that is marked ignorable", { data: {}, ignorable: true }],
  ["a time without milliseconds", { at: "2030-01-01T00:00:00Z" }],
  ["a cursor event in the inbox", { seq: 2 ** 40 }],
])("refuses %s", (_, change) => {
  const event = events.find(({ type }) => type === "step-completed");
  expect([isValid(event), isValid({ ...event, ...change })]).toEqual([true, false]);
});
