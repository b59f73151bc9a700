export type { Codec, CodecContext, CodecOutput } from "./codec.ts";
export { compression } from "./compression.ts";
export { type EncryptionOptions, encryption } from "./encryption.ts";
export { withCodecs } from "./with-codecs.ts";
