import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  type KeyObject,
  randomBytes,
} from "node:crypto";
import { setImmediate } from "node:timers";
import { checkOptions } from "../core/definition.ts";
import { quote, refusal, show } from "../core/errors.ts";
import { checkId } from "../core/limits.ts";
import type { Codec } from "./codec.ts";

export interface EncryptionOptions {
  /** By id. A key is 32 bytes, or those in Base64. Keep an old one for as long as any run uses it. */
  readonly keys: Readonly<Record<string, Uint8Array | string>>;
  /** The id of the key that seals. */
  readonly current: string;
  /** `refuse` rejects content that is not sealed. Set it once no plain run is left. Default `accept`. */
  readonly plain?: "accept" | "refuse";
}

// Sealed bytes are a salt, a nonce, the tag and the ciphertext. GCM with random nonces is safe for 2^32 messages under
// one key, which a busy store writes within days. So the cipher's key is derived from the user's and the salt, and a
// process draws a new salt long before that.

const CIPHER = "aes-256-gcm";
const KEY_BYTES = 32;
const [SALT_END, NONCE_END, TAG_END] = [16, 28, 44];
const MESSAGES_A_SALT = 2 ** 24;
const DERIVED_KEPT_MAX = 1000;

const NONCE_BYTES = NONCE_END - SALT_END;
const NONCES_A_DRAW = 64;

let drawn: Buffer | undefined;
let used = 0;

/**
 * A draw costs nearly as much as sealing, so it serves many messages. What is left goes at the end of that round of the
 * event loop, or the copies of a process that is restored from a snapshot would all use the same.
 */
function nextNonce(): Buffer {
  if (!drawn || used === drawn.length) {
    if (!drawn) setImmediate(() => (drawn = undefined));
    drawn = randomBytes(NONCES_A_DRAW * NONCE_BYTES);
    used = 0;
  }
  return drawn.subarray(used, (used += NONCE_BYTES));
}

function secretOf(id: string, given: unknown): KeyObject {
  const isBase64 = typeof given === "string" && /^[\w+/-]{43}=?$/.test(given.trim());
  const bytes = isBase64 ? Buffer.from(given, "base64") : given;
  if (bytes instanceof Uint8Array && bytes.length === KEY_BYTES) return createSecretKey(bytes);
  // The message never shows the key.
  const found =
    typeof given === "string"
      ? `text of ${given.length} characters`
      : given instanceof Uint8Array
        ? `${given.length} bytes`
        : typeof given;
  throw refusal(
    "bad-request",
    `The key ${quote(id)} is ${found}. Pass ${KEY_BYTES} bytes, as a Uint8Array or in Base64; "openssl rand -base64 32" makes one.`,
  );
}

/** Seals content with AES-256-GCM, bound to its place in its run. */
export function encryption(options: EncryptionOptions): Codec {
  if (typeof options !== "object") throw refusal("bad-request", "encryption takes { keys, current }. Pass an object.");
  checkOptions(options, ["keys", "current", "plain"], "encryption");
  const { keys, current, plain = "accept" } = options;
  if (typeof keys !== "object" || keys === null || keys instanceof Uint8Array) {
    throw refusal("bad-request", 'keys is no object of keys by their ids. Pass one such as { "2026-12": key }.');
  }
  const secrets = new Map(Object.entries(keys).map(([id, key]) => [checkId(id, "key's id"), secretOf(id, key)]));
  if (!secrets.has(current)) {
    throw refusal(
      "bad-request",
      `current is no id in keys. Pass one of these: ${[...secrets.keys()].map(quote).join(", ")}.`,
    );
  }
  if (plain !== "accept" && plain !== "refuse") {
    throw refusal("bad-request", `plain is ${show(plain)}. Pass "accept" or "refuse".`);
  }

  const derive = (secret: KeyObject, salt: Uint8Array) =>
    createSecretKey(createHmac("sha256", secret).update(salt).digest());
  const derived = new Map<string, KeyObject>();
  let sealing: { readonly salt: Buffer; readonly key: KeyObject; messagesLeft: number } | undefined;

  return {
    name: CIPHER,
    isRequired: plain === "refuse",
    encode(bytes, { place }) {
      if (!sealing || sealing.messagesLeft-- === 0) {
        const salt = randomBytes(SALT_END);
        sealing = { salt, key: derive(secrets.get(current) as KeyObject, salt), messagesLeft: MESSAGES_A_SALT };
      }
      const nonce = nextNonce();
      const cipher = createCipheriv(CIPHER, sealing.key, nonce).setAAD(Buffer.from(place));
      const body = cipher.update(bytes);
      cipher.final();
      return { bytes: Buffer.concat([sealing.salt, nonce, cipher.getAuthTag(), body]), keyId: current };
    },
    decode({ bytes, keyId = "" }, { runId, place }) {
      const secret = secrets.get(keyId);
      if (!secret) {
        const lacking = `Run ${quote(runId)} is sealed with the key ${quote(keyId)}, which this process lacks.`;
        throw refusal("unsupported", `${lacking} Nothing was changed. Add that key to encryption's keys.`);
      }
      try {
        const salt = Buffer.from(bytes.subarray(0, SALT_END));
        const name = salt.toString("latin1") + keyId;
        if (derived.size >= DERIVED_KEPT_MAX) derived.clear();
        const key = derived.get(name) ?? (derived.set(name, derive(secret, salt)).get(name) as KeyObject);
        const decipher = createDecipheriv(CIPHER, key, bytes.subarray(SALT_END, NONCE_END), {
          authTagLength: TAG_END - NONCE_END,
        });
        decipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(NONCE_END, TAG_END));
        const opened = decipher.update(bytes.subarray(TAG_END));
        decipher.final();
        return opened;
      } catch (error) {
        throw refusal(
          "corrupt-log",
          `Run ${quote(runId)} does not open with the key ${quote(keyId)}: that id has another key here than where it ` +
            "was sealed, or the stored bytes were changed or moved. Nothing was written. Check the key, or restore the run.",
          error,
        );
      }
    },
  };
}
