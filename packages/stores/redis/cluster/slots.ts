import type { Partition } from "../layout.ts";

export const SLOTS = 16_384;

/** The cluster's own function from a hash tag, or a key without one, to its slot: CRC-16/XMODEM. */
export function slotOf(text: string): number {
  let crc = 0;
  for (const byte of Buffer.from(text)) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  return crc % SLOTS;
}

/**
 * Each partition's tag is the first number, in base 36, whose slot lies in its own equal share of the slots. So a node
 * gets partitions in proportion to its range, which tags that hash at random would not give. Stored keys depend on this.
 */
export function partitionsOf(prefix: string, count: number): Partition[] {
  const partitions = new Map<number, Partition>();
  for (let n = 0; partitions.size < count; n++) {
    const tag = n.toString(36);
    const slot = slotOf(tag);
    const index = Math.floor((slot * count) / SLOTS);
    if (!partitions.has(index)) partitions.set(index, { index, prefix: `${prefix}{${tag}}`, slot });
  }
  return [...partitions.values()].sort((a, b) => a.index - b.index);
}
