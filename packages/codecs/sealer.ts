import { quote, refusal, show } from "../core/errors.ts";
import type { Limits } from "../core/limits.ts";
import { envelopeText, isEnvelope, parseEnvelope, sealedError } from "../core/store/envelope.ts";
import type { Codec, CodecContext } from "./codec.ts";

/** A run's id, a field, and what tells this text from the field's others. */
export type Place = readonly [runId: string, field: string, ...position: (string | number)[]];

/** The contract lets a chunk be this many times as large as a value. */
const CHUNK_TO_VALUE = 4;

function checkCodecs(codecs: readonly Codec[]): void {
  if (!Array.isArray(codecs))
    throw refusal("bad-request", `codecs is ${show(codecs)}. Pass an array, such as [compression()].`);
  const names = new Set<string>();
  for (const codec of codecs as readonly (Partial<Codec> | null)[]) {
    if (typeof codec?.encode !== "function" || typeof codec.decode !== "function") {
      const remedy =
        typeof codec === "function" ? "Call it, as in compression()." : "Pass one with name, encode and decode.";
      throw refusal("bad-request", `A codec is ${show(codec)}. ${remedy}`);
    }
    if (typeof codec.name !== "string" || !/^[\w.-]{1,64}$/.test(codec.name) || names.has(codec.name)) {
      const remedy = "Give each a name of its own, of up to 64 letters, digits, dots and dashes.";
      throw refusal("bad-request", `A codec is named ${show(codec.name)}. ${remedy}`);
    }
    names.add(codec.name);
  }
}

export function splitLabel(label: string): [name: string, keyId: string | undefined] {
  const colon = label.indexOf(":");
  return colon < 0 ? [label, undefined] : [label.slice(0, colon), label.slice(colon + 1)];
}

const bufferOver = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Takes one text through a list of codecs, and back. */
export class Sealer {
  readonly hides: boolean;
  readonly refusesPlain: boolean;
  readonly #codecs: readonly Codec[];
  readonly #bytesMax: number;

  constructor(codecs: readonly Codec[], limits: Limits) {
    checkCodecs(codecs);
    this.#codecs = [...codecs];
    this.#bytesMax = CHUNK_TO_VALUE * limits.payloadBytes;
    this.hides = codecs.some((codec) => codec.hides !== false);
    this.refusesPlain = codecs.some((codec) => codec.isRequired);
  }

  /** An envelope, or the same text if every codec left it alone. */
  async seal(text: string, place: Place): Promise<string> {
    const context = this.#contextOf(place);
    const by: string[] = [];
    let bytes: Uint8Array = Buffer.from(text);
    for (const codec of this.#codecs) {
      const answer = codec.encode(bytes, context);
      const output = answer && "then" in answer ? await answer : answer;
      if (!output) continue;
      if (!(output.bytes instanceof Uint8Array)) {
        throw refusal("bad-request", `The codec ${quote(codec.name)} gave no bytes. Return { bytes } from its encode.`);
      }
      bytes = output.bytes;
      by.push(output.keyId === undefined ? codec.name : `${codec.name}:${output.keyId}`);
    }
    if (by.length === 0 && !isEnvelope(text)) return text;
    const envelope = envelopeText({ by, bytes: bufferOver(bytes).toString("base64") });
    return place[1] === "log" ? `[${envelope}]` : envelope;
  }

  async open(text: string, place: Place): Promise<string> {
    const [runId] = place;
    if (!isEnvelope(text)) return (this.#checkRequired([], place), text);
    const envelope = parseEnvelope(text);
    let bytes: Uint8Array = Buffer.from(envelope?.bytes ?? "", "base64");
    // Base64 has other spellings of the same bytes, and a changed one must not pass.
    if (!envelope || bufferOver(bytes).toString("base64") !== envelope.bytes) {
      const seal = /"by":(\[.{0,600}?\])/.exec(text.slice(0, 700))?.[1] ?? "";
      const damaged = `The sealed ${place[1]} of run ${quote(runId)} is damaged (${quote(seal.replaceAll('"', ""))}).`;
      throw refusal("corrupt-log", `${damaged} Restore the run from a backup, or end it with cancelRun and force.`);
    }
    const labels = envelope.by.map(splitLabel);
    this.#checkRequired(labels, place);
    const context = this.#contextOf(place);
    const unused = new Set(this.#codecs);
    for (const [name, keyId] of labels.reverse()) {
      // Each at most once, or a forged list could unpack without end.
      const codec = this.#codecs.find((each) => each.name === name);
      if (!codec || !unused.delete(codec)) throw sealedError(runId, envelope.by);
      const answer = codec.decode({ bytes, keyId }, context);
      bytes = answer instanceof Uint8Array ? answer : await answer;
    }
    return bufferOver(bytes).toString();
  }

  #checkRequired(labels: readonly (readonly [string, unknown])[], [runId, field]: Place): void {
    const lacking = this.#codecs.find((codec) => codec.isRequired && !labels.some(([name]) => name === codec.name));
    if (!lacking) return;
    throw refusal(
      "unsupported",
      `The ${field} of run ${quote(runId)} has content that ${quote(lacking.name)} did not seal, which this store refuses. ` +
        "A process with no codec wrote it, or it was tampered with. If it is sound, accept plain content until the run has ended.",
    );
  }

  #contextOf(place: Place): CodecContext {
    return { runId: place[0], place: JSON.stringify(place), bytesMax: this.#bytesMax };
  }
}
