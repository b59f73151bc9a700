import type { Client, CustomTypesConfig, QueryConfig, QueryResult } from "pg";
import { refusal } from "../../core/errors.ts";
import type { Pooled } from "../sql/pool.ts";
import { unavailableError } from "../sql/server-options.ts";
import { exactNumber, type Rows } from "../sql/transact.ts";
import { cancelStatement, connectClient, socketOf } from "./pg-client.ts";
import type { Endpoint, ServerTerms } from "./server.ts";

const INT8 = 20;
const INT8_ARRAY = 1016;
const TEXT_ARRAY = 1009;
const PARAMETERS_MAX = 65_535;
/** The server answers a longer message by hanging up, which would look like an outage. */
const MESSAGE_BYTES_MAX = 2 ** 30 - 2 ** 20;

const exactNumbers = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(exactNumbers) : value === null ? null : exactNumber(value as string);

/** A connection for users' statements. Values travel as `pg` sends and reads them, but for `bigint`. */
export class UserSession implements Pooled {
  /** Why the connection ended, if it did so between statements. */
  endedBy: unknown;
  readonly #client: Client;
  readonly #endpoint: Endpoint;
  readonly #terms: ServerTerms;
  readonly #prepareValue: (value: unknown) => string | Buffer | null;
  readonly #types: CustomTypesConfig;
  #statementsUnderWay = 0;
  #closed = false;

  private constructor(client: Client, endpoint: Endpoint, terms: ServerTerms, prepareValue: (value: unknown) => never) {
    this.#client = client;
    this.#endpoint = endpoint;
    this.#terms = terms;
    this.#prepareValue = prepareValue;
    client.once("error", (error) => (this.endedBy = error));
    const parserOf = (oid: number) => client.getTypeParser(oid) as (text: string) => unknown;
    const readArray = (text: string) => exactNumbers(parserOf(TEXT_ARRAY)(text));
    this.#types = {
      getTypeParser: (oid: number) => (oid === INT8 ? exactNumber : oid === INT8_ARRAY ? readArray : parserOf(oid)),
    };
  }

  static async open(endpoint: Endpoint, terms: ServerTerms): Promise<UserSession> {
    const { default: pg } = await import("pg");
    const { prepareValue } = (pg as unknown as { utils: { prepareValue: (value: unknown) => never } }).utils;
    return new UserSession(await connectClient(endpoint), endpoint, terms, prepareValue);
  }

  get isUsable(): boolean {
    return !this.#closed && !socketOf(this.#client).destroyed;
  }

  get isBusy(): boolean {
    return this.#statementsUnderWay > 0;
  }

  /** One of the store's own. Without parameters it may hold several statements, and the last one's rows are given. */
  async query(text: string, values?: unknown[]): Promise<QueryResult> {
    const { timeoutMs, where } = this.#terms;
    const giveUp = () =>
      socketOf(this.#client).destroy(unavailableError(where, `it gave no answer in ${timeoutMs} ms`));
    const timer = setTimeout(giveUp, timeoutMs);
    const results = await this.#client.query(text, values).finally(() => clearTimeout(timer));
    return [results].flat().at(-1) as QueryResult;
  }

  /** A user's statement, which takes as long as it takes. */
  async run(text: string, params: readonly unknown[], rowMode: "array" | undefined): Promise<Rows> {
    const values = params.map(this.#prepareValue);
    const bytes = values.reduce((sum, value) => sum + Buffer.byteLength(value ?? ""), 0);
    if (values.length > PARAMETERS_MAX || bytes > MESSAGE_BYTES_MAX) {
      const given = `this statement has ${values.length}, of ${bytes} bytes`;
      throw refusal(
        "too-large",
        `Postgres takes ${PARAMETERS_MAX} parameters, of 1 GB in all, and ${given}. Split it.`,
      );
    }
    // The extended protocol takes one statement, so that text pasted into one cannot add another.
    const query = { text, values, rowMode, types: this.#types, queryMode: "extended" };
    this.#statementsUnderWay++;
    const { rows, rowCount } = await this.#client.query(query as QueryConfig).finally(() => this.#statementsUnderWay--);
    return { rows, rowCount: rowCount ?? 0 };
  }

  hold(held: boolean): void {
    if (held) socketOf(this.#client).ref();
    else socketOf(this.#client).unref();
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    // The server would not notice the closed socket, and free its locks, before the statement had ended.
    if (this.isBusy) void cancelStatement(this.#client, this.#endpoint);
    this.#client.end(() => {});
    this.hold(false);
  }
}
