import { quote } from "../../core/errors.ts";
import { deriveUuid } from "../../core/ids.ts";
import { type DataOf, EXTERNAL_SEQ_BASE, type FinalEvent } from "../../core/log/events.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { accessTo, probe } from "../verbs/access.ts";
import { weighed } from "../verbs/inbox-limits.ts";
import { type Entry, SUCCESSOR_MARK, type SuccessorTerms, sendToKey, successorKeyOf } from "./send.ts";

/** A workflow that never waits for the event would otherwise be started for ever. */
const IGNORED_MAX = 3;

/** A failed run keeps its deliveries, for a retry. */
export const mayOweSuccessor = (final: FinalEvent): boolean =>
  final.type !== "run-failed" && final.data.unconsumed.length > 0;

export const newTarget = (workflow: string, nonce: string): { runId: string; nonce: string } => ({
  runId: `${workflow.slice(0, 100).toWellFormed()}:${nonce}`,
  nonce,
});

interface Orphan extends Entry {
  readonly start: SuccessorTerms;
}

async function orphansOf(store: EventStore, row: RunRow, { data }: FinalEvent): Promise<Orphan[]> {
  const unconsumed = new Set(data.unconsumed.map((seq) => seq - EXTERNAL_SEQ_BASE));
  const inboxFrom = [...unconsumed].reduce((a, b) => Math.min(a, b));
  const { inbox } = await retryTransient(() => store.read({ runId: row.runId, inboxFrom }));
  const hasConsumed = await hasTakenDelivery(store, row);
  return inbox.flatMap(({ index, id, body }) => {
    if (!unconsumed.has(index)) return [];
    const event = JSON.parse(body) as { name: string; data: DataOf<"event-received"> };
    const given = event.data.start as SuccessorTerms | undefined;
    if (!given) return [];
    const start = { ...given, ignoredBy: hasConsumed ? undefined : (given.ignoredBy ?? 0) + 1 };
    if ((start.ignoredBy ?? 0) <= IGNORED_MAX)
      return [{ id, body: JSON.stringify({ ...event, data: { ...event.data, start } }), start }];
    warn(
      row,
      `${start.ignoredBy} runs in a row ended without consuming an event, so ${quote(event.name)} is not handed on again`,
    );
    return [];
  });
}

async function hasTakenDelivery(store: EventStore, { runId, logStart }: RunRow): Promise<boolean> {
  const { log } = await retryTransient(() => store.read({ runId, logFrom: logStart }));
  const isTaking = ({ type }: { type: string }) => type === "event-consumed" || type === "event-rejected";
  return log.some(({ text }) => (JSON.parse(text) as { type: string }[]).some(isTaking));
}

function warn({ runId }: RunRow, what: string): void {
  process.emitWarning(`${what}. It stays in the history of run ${quote(runId)}.`, "DacapoWarning");
}

/** Passes on the deliveries with `start` that a finished run did not consume. Anyone may call it, and again. */
export async function handOver(store: EventStore, row: RunRow, final: FinalEvent): Promise<void> {
  const access = accessTo(store);
  if ((await probe(access, row.runId, SUCCESSOR_MARK.id)) !== "duplicate") return;
  const entries = await orphansOf(store, row, final);
  const terms = entries[0]?.start.terms;
  if (!terms) return;
  const key = successorKeyOf(row);
  // A run that was created twice has one nonce, and other events the second time.
  const batch = deriveUuid(row.runId, row.nonce, entries[0]?.id ?? "");
  const { outcome } = await sendToKey(access, {
    key,
    entries,
    subject: ["handed over", batch],
    findHolder: () => retryTransient(() => store.getByKey(key)),
    successor: { terms, target: (hop) => newTarget(terms.workflow, deriveUuid("successor", batch, hop)) },
    async append({ runId, nonce }, { id, body }) {
      // These were accepted once, so no limit refuses them now, and a failed run keeps them for its retry.
      const { weight } = weighed(store, body);
      const append = {
        runId,
        id,
        body,
        guard: { nonce },
        ...(weight && { weight: { ...weight, untakenBytesMax: Number.MAX_SAFE_INTEGER } }),
      };
      await access.append({ runId, ...SUCCESSOR_MARK, guard: { nonce } });
      const answer = await access.append(append);
      const holder = answer === "closed" ? await access.get(runId) : null;
      if (holder?.status !== "failed") return answer;
      await access.append({ runId, ...SUCCESSOR_MARK, guard: { nonce }, evenIfClosed: true });
      return access.append({ ...append, evenIfClosed: true });
    },
  });
  if (outcome === "closed") warn(row, `A finished run keeps the key ${quote(key)}, so an event has no run to go to`);
}
