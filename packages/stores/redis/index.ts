import { checkOptions } from "../../core/definition.ts";
import { resolveLimits } from "../../core/limits.ts";
import type {
  Append,
  AppendOutcome,
  ClaimDueRequest,
  ClaimDueResult,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  CreateResult,
  EventStore,
  NewRun,
  RowGuard,
  StoreNotice,
  StoreReader,
} from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { withUrl } from "../shared/url.ts";
import * as encoding from "./encoding.ts";
import { RedisReader } from "./reader.ts";
import { APPEND, CLAIM, CLAIM_DUE, COMMIT, COUNT_DUE, CREATE, REMOVE, RENEW } from "./scripts.ts";
import { type RedisStoreOptions, type Session, sessionFor } from "./session.ts";

export type { RedisStoreOptions };

const OPTIONS = ["url", "connectionString", "prefix", "driverOptions", "onWarning", "limits", "clock"];

/** Keeps runs in Redis 6.2 or later, without Cluster. Needs the package `ioredis`. */
export class RedisEventStore extends RedisReader implements EventStore {
  readonly clock: Clock | undefined;
  readonly #session: Session;
  readonly #listeners = new Set<(notice: StoreNotice) => void>();
  #listening: AbortController | undefined;
  #closed = false;

  constructor(urlOrOptions: string | RedisStoreOptions, more?: RedisStoreOptions) {
    const options = withUrl(urlOrOptions, more, ["redis", "rediss"]);
    checkOptions(options, OPTIONS, "RedisEventStore");
    const session = sessionFor(options);
    super(session.run, resolveLimits(options.limits));
    this.clock = options.clock;
    this.#session = session;
  }

  async create(newRun: NewRun): Promise<CreateResult> {
    const { run, texts } = encoding.encodeNewRun(newRun);
    const [created, row] = await this.#session.run<[number, encoding.Fields]>(CREATE, run, texts);
    return { created: created === 1, row: encoding.decodeRow(row) };
  }

  async claim(request: ClaimRequest): Promise<ClaimResult> {
    type Reply = ["missing" | "refused" | "claimed" | "created", encoding.ClaimReply];
    const { run, texts } = request.create ? encoding.encodeNewRun(request.create) : {};
    const [outcome, claim] = await this.#session.run<Reply>(CLAIM, { ...request, create: run }, texts);
    if (outcome === "missing") return { outcome };
    if (outcome === "refused") return { outcome, row: encoding.decodeRow(claim[0]) };
    return { outcome: "claimed", created: outcome === "created", ...encoding.decodeClaim(claim) };
  }

  async claimDue(request: ClaimDueRequest): Promise<ClaimDueResult> {
    const [claims, nextDueInMs] = await this.#session.run<[encoding.ClaimReply[], number | null]>(CLAIM_DUE, request);
    const claimed = claims.map(encoding.decodeClaim);
    return nextDueInMs === null ? { claimed } : { claimed, nextDueInMs };
  }

  countDue(workflows: readonly string[]): Promise<number> {
    return this.#session.run(COUNT_DUE, { workflows: [...new Set(workflows)] });
  }

  async renew(runId: string, token: string, leaseMs: number): Promise<boolean> {
    return (await this.#session.run(RENEW, { runId, token, leaseMs })) === 1;
  }

  async commit({ text, patch, release, ...commit }: Commit): Promise<CommitResult> {
    const released = release && { token: null, owner: null, dueAt: release.dueAt };
    const request = { ...commit, patch: encoding.encodeFields({ ...patch, ...released }) };
    const chunk = encoding.encodeChunk({ start: commit.position, count: commit.count, text });
    type Reply = [CommitResult["outcome"], number, number];
    const [outcome, inboxLength, now] = await this.#session.run<Reply>(COMMIT, request, [chunk]);
    return outcome === "fenced" ? { outcome } : { outcome, inboxLength, now };
  }

  append({ id, body, guard, patch, ...append }: Append): Promise<AppendOutcome> {
    const fields = { guard: encoding.encodeFields(guard), patch: encoding.encodeFields(patch) };
    return this.#session.run(APPEND, { ...append, ...fields, id: encoding.encodeEntryId(id) }, [body]);
  }

  async remove(runId: string, guard: RowGuard): Promise<boolean> {
    return (await this.#session.run(REMOVE, { runId, guard: encoding.encodeFields(guard) })) === 1;
  }

  subscribe(listener: (notice: StoreNotice) => void): () => void {
    this.#listeners.add(listener);
    if (!this.#listening && !this.#closed) {
      this.#listening = new AbortController();
      const tell = (notice: StoreNotice) => this.#listeners.forEach((each) => each(notice));
      this.#session.listen(tell, this.#listening.signal);
    }
    return () => void this.#listeners.delete(listener);
  }

  readOnly(): StoreReader {
    return new RedisReader(this.#session.runReadOnly, this.limits);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#listeners.clear();
    this.#listening?.abort();
    await this.#session.close();
  }
}
