import { isProblem, messageOf, quote, refusal } from "../../core/errors.ts";
import type { Machine } from "../../core/machine/machine.ts";
import type { Operation, Work } from "../../core/machine/operation.ts";
import { requireFeature } from "../../core/store/features.ts";
import { encodeJson } from "../../core/values/json.ts";
import type { Claim } from "../pass/claim.ts";
import { entryText, type StoredEntry } from "./chunks.ts";
import { type Author, StreamWriter } from "./writer.ts";

const ignore = () => {};

/** What one attempt at a body writes to its run's stream. */
export class StepStream {
  readonly #claim: Claim;
  readonly #machine: Machine;
  readonly #author: Author;
  readonly #source: Omit<StoredEntry, "type">;
  readonly #onFailure: (error: Error) => void;
  /** Settles once all that was written so far is durable, or `onFailure` has been called. */
  #flushed: Promise<void> = Promise.resolve();
  #failure: Error | undefined;
  #isClosed = false;

  constructor(claim: Claim, machine: Machine, operation: Operation<Work>, onFailure: (error: Error) => void) {
    const { id, name, n, request } = operation;
    this.#claim = claim;
    this.#machine = machine;
    this.#author = { id, name, isSettled: () => this.#isClosed && operation.state !== "open" };
    const kind = request.kind === "step" ? undefined : request.kind;
    this.#source = { kind, step: name, n, attempt: request.failedAttempts + 1 };
    this.#onFailure = onFailure;
  }

  /** Tells readers that the body starts again, if an earlier attempt wrote anything. */
  restart(): void {
    if (this.#claim.store.features?.streams) void this.#add("restart", () => undefined);
  }

  /** Never throws. The promise need not be awaited: its failure is the step's too. */
  write(value: unknown): Promise<void> {
    const subject = () => `value that step ${quote(this.#author.name)} wrote to the stream`;
    return this.#add("value", () => {
      try {
        return encodeJson(value, subject, this.#machine.host.limits);
      } catch (error) {
        if (isProblem(error, "validation") || isProblem(error, "too-large")) throw error;
        throw refusal(
          "validation",
          `The ${subject()} threw when it was read: ${messageOf(error)}. Write plain data.`,
          error,
        );
      }
    });
  }

  /** Never rejects. */
  async flushed(): Promise<void> {
    for (let seen: unknown; seen !== this.#flushed; ) await (seen = this.#flushed);
  }

  close(): void {
    this.#isClosed = true;
  }

  #add(type: string, encode: () => string | undefined): Promise<void> {
    const written = new Promise<void>((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      if (this.#isClosed) throw new DOMException("The step has ended, so it can write no more.", "AbortError");
      try {
        const streams = requireFeature(this.#claim.store, "streams", "A step's write()");
        const value = encode();
        StreamWriter.of(this.#claim, streams, this.#machine).add({
          author: this.#author,
          isRestart: value === undefined,
          text: entryText({ type, ...this.#source }, value),
          bytes: Buffer.byteLength(value ?? ""),
          done: (error) => (error ? reject(error) : resolve()),
        });
      } catch (error) {
        throw (this.#failure = error as Error);
      }
    });
    // In order, so that what came before a refused value is durable before the step fails.
    this.#flushed = this.#flushed.then(() => written).catch((error: Error) => this.#fail(error));
    const answer = this.#flushed.then(() => written);
    written.catch(ignore);
    answer.catch(ignore);
    return answer;
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#onFailure(error);
  }
}
