import { randomInt } from "node:crypto";
import { refusal, show } from "../core/errors.ts";

export function resolveSeed(seed: number = randomInt(2 ** 31)): number {
  if (Number.isSafeInteger(seed)) return seed;
  throw refusal("bad-request", `The seed is ${show(seed)}. Pass a whole number.`);
}
