import { randomInt } from "node:crypto";

function chooseSeed(given: string | undefined): number {
  if (given === undefined || given === "") return randomInt(2 ** 31);
  if (!/^-?\d{1,15}$/.test(given)) throw new Error(`SEED must be a whole number, such as SEED=8141, not "${given}".`);
  return Number(given);
}

const seed = chooseSeed(process.env.SEED);
let announced = false;

/** Parameters for `fc.assert` with this file's seed: `SEED` if that is set, otherwise a random one. */
export function seeded<const Parameters extends object>(parameters?: Parameters): Parameters & { seed: number } {
  if (!announced) console.log(`SEED=${seed}`);
  announced = true;
  return Object.assign({ seed }, parameters);
}
