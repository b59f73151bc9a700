import { promisify } from "node:util";
import { deflateRaw, deflateRawSync, inflateRaw, inflateRawSync } from "node:zlib";
import { quote, refusal } from "../core/errors.ts";
import type { Codec } from "./codec.ts";

/** Shorter text saves less than its envelope costs. */
const BYTES_MIN = 512;
/** Up to here, a trip to the thread pool takes longer than the work. */
const INLINE_BYTES_MAX = 16 * 1024;
/** What is encoded is stored as Base64, which takes a third more. */
const WORTHWHILE_RATIO = 0.7;

/** Deflates content where that makes it smaller. Put it before `encryption`, whose output does not shrink. */
export function compression(): Codec {
  return {
    name: "deflate",
    hides: false,
    encode(bytes, { bytesMax }) {
      if (bytes.length < BYTES_MIN || bytes.length > bytesMax) return undefined;
      const ifWorthwhile = (deflated: Uint8Array) =>
        deflated.length <= bytes.length * WORTHWHILE_RATIO ? { bytes: deflated } : undefined;
      if (bytes.length <= INLINE_BYTES_MAX) return ifWorthwhile(deflateRawSync(bytes));
      return promisify(deflateRaw)(bytes).then(ifWorthwhile);
    },
    async decode({ bytes }, { runId, bytesMax }) {
      const inflate = bytes.length <= INLINE_BYTES_MAX ? inflateRawSync : promisify(inflateRaw);
      try {
        return await inflate(bytes, { maxOutputLength: bytesMax });
      } catch (error) {
        const why =
          (error as { code?: unknown }).code === "ERR_BUFFER_TOO_LARGE"
            ? `unpacks to over ${bytesMax} bytes. If it was written under higher limits, raise limits.payloadBytes`
            : "is damaged. Restore the run from a backup, or end it with cancelRun and force";
        throw refusal("corrupt-log", `Compressed content of run ${quote(runId)} ${why}.`, error);
      }
    },
  };
}
