/** Where a piece of content is stored. */
export interface CodecContext {
  readonly runId: string;
  /** The run's id, the field and the position in it, as one text. Bind secret content to it, so that it cannot be moved. */
  readonly place: string;
  /** No content that a codec has made smaller was longer than this. */
  readonly bytesMax: number;
}

export interface CodecOutput {
  readonly bytes: Uint8Array;
  /** Stored in the clear, and given back to `decode`. */
  readonly keyId?: string | undefined;
}

/**
 * One reversible change to what runs store. A `WorkflowError` from `decode` blocks the run. Any other error is taken
 * for an outage, as of a key service, and the call is made again.
 */
export interface Codec {
  /** Stored with all that it encodes, so it must never change. Letters, digits, `.`, `_` and `-`. */
  readonly name: string;
  /** False if it keeps nothing secret. Default true, which also keeps errors' text out of dacapo's logs and traces. */
  readonly hides?: boolean;
  /** True refuses stored content that this codec did not encode. */
  readonly isRequired?: boolean;
  /** `undefined` leaves these bytes as they are, and `decode` is not called for them. */
  encode(bytes: Uint8Array, context: CodecContext): CodecOutput | undefined | Promise<CodecOutput | undefined>;
  decode(encoded: CodecOutput, context: CodecContext): Uint8Array | Promise<Uint8Array>;
}
