import { createHash } from "node:crypto";
import type { SqlValue } from "../sql/columns.ts";

// Text is stored as bytes and written as hex or base64. No collation can then make two ids equal, and no character
// set or sql_mode of a connection, the application's included, can change a value or let it out of its quotes.

/** Up to here a value is a constant that an index can be searched for. Beyond, base64 keeps the packet smaller. */
const HEX_BYTES_MAX = 2048;

export function bytesLiteral(bytes: Buffer): string {
  return bytes.length <= HEX_BYTES_MAX ? `x'${bytes.toString("hex")}'` : `from_base64('${bytes.toString("base64")}')`;
}

export function literal(value: SqlValue): string {
  if (typeof value === "string") return bytesLiteral(Buffer.from(value));
  return value === null ? "null" : String(Number(value));
}

export const tuple = (values: readonly SqlValue[]): string => `(${values.map(literal).join(",")})`;

/** Stands for a name in an index, where two of the longest ids do not fit. */
export const hashOf = (name: string): string => createHash("sha256").update(name).digest("hex").slice(0, 32);
