import * as fc from "fast-check";
import { expect, it } from "vitest";
import { seeded } from "../dev/seed.ts";
import { SmallMap, SmallSet } from "./small.ts";

const keys = ["", "a", 0, 1];
const calls = fc.array(fc.tuple(fc.constantFrom("set", "set", "delete", "delete", "clear"), fc.constantFrom(...keys)));

it("a small map and a small set hold what the built-in ones do, in the same order", async () => {
  await fc.assert(
    fc.property(calls, (all) => {
      const [map, smallMap, smallSet] = [
        new Map<string | number, number>(),
        new SmallMap<string | number, number>(),
        new SmallSet(),
      ];
      for (const [n, [call, key]] of all.entries()) {
        if (call === "set") {
          for (const each of [map, smallMap]) each.set(key, n);
          smallSet.add(key);
        } else if (call === "clear") for (const each of [map, smallMap, smallSet]) each.clear();
        else expect([smallMap.delete(key), smallSet.delete(key)]).toEqual(Array(2).fill(map.delete(key)));
        expect([smallMap.size, smallSet.size]).toEqual([map.size, map.size]);
        expect([...smallMap.entries()]).toEqual([...map]);
        expect([[...smallMap.keys()], [...smallSet], [...smallMap.values()]]).toEqual([
          [...map.keys()],
          [...map.keys()],
          [...map.values()],
        ]);
        expect(keys.map((each) => [smallMap.get(each), smallSet.has(each)])).toEqual(
          keys.map((each) => [map.get(each), map.has(each)]),
        );
      }
    }),
    seeded(),
  );
});
