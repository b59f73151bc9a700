import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import { untilItWorks } from "../shared/lifecycle.ts";
import { noStoreError } from "../sql/versions.ts";
import { stateOf } from "./errors.ts";
import type { WithSession } from "./reader.ts";
import { type Additions, buildIndexes, checkSchema, migrate, type Schema } from "./schema.ts";
import type { Session } from "./session.ts";

const NO_SUCH_DATABASE = "3D000";
const BUILD_PAUSE_MS_FIRST = 200;
const BUILD_PAUSE_MS_MAX = 60_000;

export interface UpgradeContext {
  readonly schema: Schema;
  readonly where: string;
  readonly closing: AbortSignal;
  readonly withAnySession: WithSession;
  readonly connect: () => Promise<Session>;
}

/** Brings the schema up to date at the first call, and then sees to what a large table takes long over. */
export class Upgrade {
  readonly #context: UpgradeContext;
  readonly migrated: () => Promise<Additions>;
  /** For a view that may change nothing. */
  readonly checked: () => Promise<Additions>;
  #hasIndexes = false;

  constructor(context: UpgradeContext) {
    const { schema, where, withAnySession } = (this.#context = context);
    this.migrated = untilItWorks(async () => {
      const additions = { ...(await withAnySession((session) => migrate(session, schema, where))) };
      this.#hasIndexes = additions.indexes !== undefined;
      if (!this.#hasIndexes) void this.#buildIndexes().then(() => this.#hasIndexes && (additions.indexes = 1));
      return additions;
    });
    const check = () =>
      withAnySession((session) => checkSchema(session, schema, where)).catch((error: unknown) => {
        throw stateOf((error as Error).cause) === NO_SUCH_DATABASE ? noStoreError(where) : error;
      });
    const firstCheck = untilItWorks(check);
    let latest: Additions | undefined;
    // A worker may upgrade the store while the view is open.
    this.checked = async () => (latest?.indexes ? latest : (latest = await (latest ? check() : firstCheck())));
  }

  get hasIndexes(): boolean {
    return this.#hasIndexes;
  }

  /** The server finishes an index that was begun even if this process ends, and the next process goes on from there. */
  async #buildIndexes(): Promise<void> {
    const { schema, where, closing, connect } = this.#context;
    for (let pauseMs = BUILD_PAUSE_MS_FIRST; !closing.aborted; pauseMs = Math.min(2 * pauseMs, BUILD_PAUSE_MS_MAX)) {
      let session: Session | undefined;
      const close = () => session?.close();
      closing.addEventListener("abort", close);
      try {
        session = await connect();
        session.hold(false);
        if (!closing.aborted && (this.#hasIndexes = await buildIndexes(session, schema))) return;
      } catch (error) {
        const warning = `${where} lacks indexes that groups, priorities and quick counts need: ${messageOf(error)}`;
        if (pauseMs === BUILD_PAUSE_MS_MAX && !closing.aborted) process.emitWarning(warning, "DacapoWarning");
      } finally {
        closing.removeEventListener("abort", close);
        close();
      }
      await sleep(pauseMs, undefined, { ref: false });
    }
  }
}
