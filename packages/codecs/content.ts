import { WorkflowError } from "../core/errors.ts";
import type {
  Append,
  Chunk,
  Claimed,
  Commit,
  InboxEntry,
  NewRun,
  ReadResult,
  RowPatch,
  RunRow,
} from "../core/store/contract.ts";
import { isEnvelope } from "../core/store/envelope.ts";
import { openNote, sealNote } from "./note.ts";
import type { Place, Sealer } from "./sealer.ts";

type Change = (text: string, place: Place) => Promise<string>;

const isOutage = (error: unknown) => !(error instanceof WorkflowError) || error.problem.status === 503;

const CHANGES_AT_ONCE = 64;

/** In order, and a few at a time, since a codec may call a service for each. */
async function mapFew<Item>(items: readonly Item[], change: (item: Item) => Promise<Item>): Promise<Item[]> {
  if (items.length === 1) return [await change(items[0] as Item)];
  const changed: Item[] = [];
  while (changed.length < items.length) {
    changed.push(...(await Promise.all(items.slice(changed.length, changed.length + CHANGES_AT_ONCE).map(change))));
  }
  return changed;
}

const changeChunks = (change: Change, runId: string, field: string, chunks: readonly Chunk[]) =>
  mapFew(chunks, async (chunk) => ({
    ...chunk,
    text: await change(chunk.text, [runId, field, chunk.start, chunk.count]),
  }));

const changeEntries = (change: Change, runId: string, entries: readonly InboxEntry[]) =>
  mapFew(entries, async (entry) => ({ ...entry, body: await change(entry.body, [runId, "inbox", entry.id]) }));

/** Knows which parts of the contract's requests and answers are content, and where each is stored. */
export class Content {
  readonly #sealer: Sealer;
  readonly #seal: Change;
  readonly #open: Change;

  constructor(sealer: Sealer) {
    this.#sealer = sealer;
    this.#seal = (text, place) => sealer.seal(text, place);
    this.#open = (text, place) => sealer.open(text, place);
  }

  async sealRun(run: NewRun): Promise<NewRun> {
    const { runId, restore } = run;
    return {
      ...run,
      note: await sealNote(this.#sealer, runId, run.note),
      log: await changeChunks(this.#seal, runId, "log", run.log),
      restore: restore && {
        ...restore,
        inbox: await changeEntries(this.#seal, runId, restore.inbox),
        state: await this.#sealPatch(runId, restore.state),
      },
    };
  }

  sealRuns(runs: readonly NewRun[]): Promise<NewRun[]> {
    return mapFew(runs, (run) => this.sealRun(run));
  }

  sealCommit(commit: Commit): Promise<Commit> {
    const { runId, position, count, patch } = commit;
    const sealing =
      count === 0 ? Promise.resolve(commit.text) : this.#seal(commit.text, [runId, "log", position, count]);
    return sealing.then<Commit>((text) =>
      patch?.waits || patch?.note
        ? this.#sealPatch(runId, patch).then((sealed) => ({ ...commit, text, patch: sealed }))
        : { ...commit, text },
    );
  }

  async sealAppend(append: Append): Promise<Append> {
    const { runId, id, patch } = append;
    const body = await this.#seal(append.body, [runId, "inbox", id]);
    return { ...append, body, patch: patch && (await this.#sealPatch(runId, patch)) };
  }

  async sealStream(runId: string, chunk: Chunk): Promise<Chunk> {
    return (await changeChunks(this.#seal, runId, "stream", [chunk]))[0] as Chunk;
  }

  openStream(runId: string, chunks: readonly Chunk[]): Promise<Chunk[]> {
    return changeChunks(this.#open, runId, "stream", chunks);
  }

  async openRead(runId: string, { log, inbox }: ReadResult): Promise<ReadResult> {
    return {
      log: await changeChunks(this.#open, runId, "log", log),
      inbox: await changeEntries(this.#open, runId, inbox),
    };
  }

  /** What does not open stays sealed, so that a run with a missing key can still be listed, claimed and blocked. */
  async openRow(row: RunRow, staysSealedOn = (error: unknown) => !isOutage(error)): Promise<RunRow> {
    if (row.note === "" && row.waits === "") return row;
    const orSealed = (text: string, place: Place) =>
      this.#open(text, place).catch((error: unknown) => (staysSealedOn(error) ? undefined : Promise.reject(error)));
    const note = await openNote(this.#sealer, row.runId, row.note, orSealed);
    if (row.waits === "") return { ...row, note };
    const waits = await orSealed(row.waits, [row.runId, "waits"]);
    // Plain waits that were refused are not shown.
    return { ...row, note, waits: waits ?? (isEnvelope(row.waits) ? row.waits : "") };
  }

  openRows(rows: readonly RunRow[]): Promise<RunRow[]> {
    return mapFew(rows, (row) => this.openRow(row));
  }

  /** Never rejects, or the claim would be lost with its answer. The holder meets the error when it reads. */
  async openClaimed<Answer extends Claimed>({ whole, ...claimed }: Answer): Promise<Answer> {
    const row = await this.openRow(claimed.row, () => true);
    const opened = whole && (await this.openRead(row.runId, whole).catch(() => undefined));
    return { ...claimed, row, ...(opened && { whole: opened }) } as Answer;
  }

  async #sealPatch<Patch extends RowPatch>(runId: string, patch: Patch): Promise<Patch> {
    const { waits, note } = patch;
    return {
      ...patch,
      // A list that is only made smaller would hide the waits from readers for nothing.
      ...(waits && (this.#sealer.hides || isEnvelope(waits)) && { waits: await this.#seal(waits, [runId, "waits"]) }),
      ...(note && { note: await sealNote(this.#sealer, runId, note) }),
    };
  }
}
