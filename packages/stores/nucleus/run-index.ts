import { checkOptions } from "../../core/definition.ts";
import { checkId } from "../../core/limits.ts";
import { OneAtATime } from "../ledger/concurrency.ts";
import { checkClient, type DocumentLike } from "./client.ts";

export interface RunIndexOptions {
  /** Default `wf_runs`. */
  readonly collection?: string;
}

/** What `executeRun` returns. */
interface Outcome {
  readonly status: string;
  readonly wakeAt?: string | undefined;
  readonly eventName?: string | undefined;
}

const PARKED = ["waiting", "sleeping", "retrying"];

/**
 * A document for each run, `{ runId, workflow, status, wakeAt, eventName, updatedAt }`, for your own queries.
 * The store alone decides what is due, so a document that is stale or missing strands nothing.
 */
export class RunIndex {
  readonly #documents: DocumentLike;
  readonly #collection: string;
  readonly #turns = new OneAtATime();

  constructor(documents: DocumentLike, options: RunIndexOptions = {}) {
    checkClient(documents, ["insert", "find", "update"], "RunIndex", "db.document");
    checkOptions(options, ["collection"], "RunIndex");
    this.#documents = documents;
    this.#collection = checkId(options.collection ?? "wf_runs", "collection");
  }

  record(runId: string, workflow: string, { status, wakeAt, eventName }: Outcome): Promise<void> {
    return this.#turns.take(runId, async () => {
      // An update merges, so what no longer applies is set to null.
      const fields = { workflow, status, wakeAt: wakeAt ?? null, eventName: eventName ?? null, updatedAt: now() };
      const updated = await this.#documents.update(this.#collection, { runId }, fields);
      if (updated === 0) await this.#documents.insert(this.#collection, { runId, ...fields });
    });
  }

  /** Sets a parked run's status to `wake`. A finished run keeps its own. */
  markWake(runId: string): Promise<void> {
    return this.#turns.take(runId, async () => {
      for (const status of PARKED) {
        const patch = { status: "wake", updatedAt: now() };
        if ((await this.#documents.update(this.#collection, { runId, status }, patch)) > 0) return;
      }
    });
  }

  /** The runs that were marked to wake, or whose `wakeAt` has come. */
  async due(at: Date = new Date()): Promise<{ runId: string; sleeping: boolean }[]> {
    const found = await Promise.all(
      [...PARKED, "wake"].map((status) => this.#documents.find(this.#collection, { status })),
    );
    const isDue = ({ status, wakeAt }: Record<string, unknown>) =>
      status === "wake" || (typeof wakeAt === "string" && Date.parse(wakeAt) <= at.getTime());
    const byRun = new Map(
      found
        .flat()
        .filter(isDue)
        .map(({ runId, status }) => [String(runId), status === "sleeping"]),
    );
    return [...byRun].map(([runId, sleeping]) => ({ runId, sleeping }));
  }
}

const now = () => new Date().toISOString();
