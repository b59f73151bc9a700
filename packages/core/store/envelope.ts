import { quote, refusal, type WorkflowError } from "../errors.ts";

// How text that codecs have encoded is stored. It has the shape of an event of a format version that no release reads,
// so a reader that knows nothing of codecs refuses it too.

export interface Envelope {
  /** In the order in which they were applied: each codec's name, then `:` and its key's id if it has one. */
  readonly by: readonly string[];
  /** Base64. */
  readonly bytes: string;
}

const OPENING = '{"v":"sealed","by":';

export const envelopeText = ({ by, bytes }: Envelope): string => `${OPENING}${JSON.stringify(by)},"bytes":"${bytes}"}`;

/** A chunk is an array, so there the envelope stands in one. */
export const isEnvelope = (text: string): boolean => text.startsWith(OPENING, text.startsWith("[") ? 1 : 0);

/** For text that `isEnvelope`. Undefined if it is damaged. */
export function parseEnvelope(text: string): Envelope | undefined {
  try {
    const { by, bytes } = [JSON.parse(text) as Envelope].flat()[0] as Envelope;
    return by.every((label) => typeof label === "string") && typeof bytes === "string" ? { by, bytes } : undefined;
  } catch {
    return undefined;
  }
}

export const describeSeal = (by: readonly string[] = []): string => `sealed (${by.map(quote).join(", ")})`;

/** Throws if stored text has reached a reader still sealed. */
export function refuseSealed(runId: string, text: string): void {
  if (isEnvelope(text)) throw sealedError(runId, parseEnvelope(text)?.by);
}

const SEALED_REMEDY = "Open the store through withCodecs, with the codecs and keys that wrote it.";

export function sealedError(runId: string, by: readonly string[] | undefined): WorkflowError {
  return refusal("unsupported", `The content of run ${quote(runId)} is ${describeSeal(by)}. ${SEALED_REMEDY}`);
}

/** A note's sealed member keeps its shape, with stand-in text, and has its envelope under this name. */
export const SEALED_MEMBER = "$dacapo:sealed";

export const isSealedMember = (value: unknown): value is { readonly [SEALED_MEMBER]: string } =>
  typeof value === "object" && value !== null && typeof Reflect.get(value, SEALED_MEMBER) === "string";
