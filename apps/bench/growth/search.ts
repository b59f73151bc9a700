import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { countRuns, listRuns } from "dacapo";
import { median, timed } from "../measuring.ts";
import { populate } from "./population.ts";
import { count, pair, type Trial } from "./trial.ts";

/** Each customer has ten runs. */
const TAGGED = { tags: "jsonb_build_object('plan', 'free', 'customer', 'c' || n / 10)" };

export const search: Trial = async (store, url, size) => {
  const [few, many] = [Math.max(30, size(1000)), size(1_000_000)];
  async function probe(runs: number) {
    const [found, counted] = [[] as number[], [] as number[]];
    for (let n = 0; n < size(300); n++) {
      const tags = { plan: "free", customer: `c${randomInt(1, Math.floor(runs / 10))}` };
      found.push(await timed(async () => assert.equal((await listRuns(store, { tags })).runs.length, 10)));
      counted.push(await timed(async () => assert.equal((await countRuns(store, {})).waiting, runs)));
    }
    return { found: median(found), counted: median(counted) };
  }
  await populate(url, store, 0, 0, few, TAGGED);
  await probe(few);
  const small = await probe(few);
  await populate(url, store, 0, few, many, TAGGED);
  const large = await probe(many);
  const among = `among ${count(few)}, and ${count(many)}, runs`;
  return [
    [`A customer's runs by two tags ${among}`, pair(small.found, large.found)],
    [`Counts by status ${among}`, pair(small.counted, large.counted)],
  ];
};
