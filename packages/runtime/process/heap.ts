import { getHeapStatistics } from "node:v8";

let limit: number | undefined;

/** In bytes, of the most that the JavaScript heap may grow to. */
export function shareOfHeap(fraction: number): number {
  limit ??= getHeapStatistics().heap_size_limit;
  return Math.floor(limit * fraction);
}
