import * as S from "effect/Schema";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { cursorCheckers, externalCheckers } from "../../core/log/wire-checks.ts";
import { CursorEvent, ExternalEvent } from "../../core/log/wire.ts";
import { readFile } from "../repository.ts";
import { seeded } from "../seed.ts";
import { checksText } from "./checks.ts";
import { goldenNames, readGolden } from "./golden.ts";
import { schemaText } from "./schema.ts";

const checkers = new Map([...cursorCheckers, ...externalCheckers]);
const isEvent = S.is(S.Union([CursorEvent, ExternalEvent]));
const events = goldenNames()
  .flatMap((name) => readGolden(name).events)
  .filter(({ type }) => checkers.has(type));

const placesIn = (value: unknown): [holder: Record<string, unknown>, key: string][] =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, inner]) => [[value as Record<string, unknown>, key], ...placesIn(inner)])
    : [];

it("is current: run `pnpm spec` after changing the wire format", () => {
  expect(readFile("packages/core/log/wire-checks.ts")).toBe(checksText(schemaText()));
});

it("judges a damaged event as its schema does", async () => {
  const damage = fc.oneof(
    fc.constantFrom(undefined, null, true, false, -1, 0.5, 2 ** 53, "", [], [[]], {}),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const agrees = fc.property(fc.constantFrom(...events), fc.nat(), damage, (sound, n, value) => {
    const draft = structuredClone(sound);
    const places = placesIn(draft).filter(([holder, key]) => holder !== draft || key !== "type");
    const [holder, key] = places[n % places.length] as (typeof places)[number];
    holder[key] = value;
    const event = JSON.parse(JSON.stringify(draft)) as object;
    expect(checkers.get(sound.type)?.(event) === undefined).toBe(isEvent(event));
  });
  await fc.assert(agrees, { ...seeded(), numRuns: 5000 });
});
