import type { Fault } from "./schedule.ts";

const TRIES_MAX = 500;

/**
 * Removes faults, by halves and then one by one, until the failure needs every one that is left.
 * `failsWith` runs a schedule, and returns its result if it fails in the same way.
 */
export async function shrink<Failed extends { readonly faults: readonly Fault[] }>(
  failed: Failed,
  failsWith: (faults: readonly Fault[]) => Promise<Failed | undefined>,
): Promise<Failed> {
  let smallest = failed;
  let tries = 0;

  const without = async (size: number): Promise<Failed | undefined> => {
    const { faults } = smallest;
    for (let from = 0; from < faults.length && tries++ < TRIES_MAX; from += size) {
      const smaller = await failsWith(faults.toSpliced(from, size));
      if (smaller) return smaller;
    }
    return undefined;
  };

  for (let size = smallest.faults.length; size >= 1; ) {
    const smaller = await without(size);
    smallest = smaller ?? smallest;
    size = smaller ? Math.min(size, smaller.faults.length) : size >> 1;
  }
  return smallest;
}
