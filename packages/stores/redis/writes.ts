import { refusal } from "../../core/errors.ts";
import type {
  Append,
  AppendOutcome,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  CreateResult,
  NewRun,
  RunRow,
} from "../../core/store/contract.ts";
import type { Answer, Requests, Write } from "../../core/store/writes.ts";
import { freeKey, reserveKey } from "./cluster/keys.ts";
import {
  type ClaimReply,
  decodeClaim,
  decodeRow,
  encodeChunk,
  encodeEntryId,
  encodeFields,
  encodeNewRun,
} from "./encoding.ts";
import type { Partition } from "./layout.ts";
import type { Freed } from "./lua/rows.ts";
import { APPEND, CLAIM, COMMIT, CREATE, REMOVE, RENEW } from "./lua/runs.ts";
import type { Request, Script } from "./lua/script.ts";
import type { Call, Session } from "./session.ts";
import { freeSlots, renewSlot, reserveSlots, type Slot } from "./slots.ts";

/** A claim that needs a key and a slot takes three. More mean that others keep getting in between. */
const TRIES_MAX = 8;

const contended = () => refusal("store-unavailable", "Other writers kept changing the run's key or slot. Try again.");

/** Runs a `rowScript`, and gives back the slots and keys that it freed. */
export async function changeRows<Reply>(
  session: Session,
  place: Partition | string,
  script: Script,
  request: Request,
  call: Call = {},
): Promise<Reply> {
  const [reply, freed] = await session.run<[Reply, Freed[]]>(place, script, request, { isDurable: true, ...call });
  if (freed.length > 0) {
    await Promise.all(
      freed.map(([kind, name, ticket]) =>
        kind === "key" ? freeKey(session, name, ticket) : freeSlots(session, name, [ticket]),
      ),
    );
  }
  return reply;
}

export function write(session: Session, { kind, request }: Write): Promise<Answer> {
  switch (kind) {
    case "create":
      return create(session, request);
    case "claim":
      return claim(session, request);
    case "renew":
      return renew(session, request);
    case "commit":
      return commit(session, request);
    case "append":
      return append(session, request);
    case "remove":
      return changeRows(session, request.runId, REMOVE, { ...request, guard: encodeFields(request.guard) }).then(
        Boolean,
      );
  }
}

type Opened = readonly [
  outcome: "created" | "claimed" | "refused" | "missing" | "needs-key" | "needs-slot" | "needs-renewal",
  claim: ClaimReply,
  isCreated?: number,
  ownSlot?: string | null,
];

/** Runs a script that may create `run`. On a cluster, that takes the run's key first: the answer may be its holder. */
async function open(
  session: Session,
  script: Script,
  request: Request & { runId: string },
  run: NewRun | undefined,
): Promise<Opened | RunRow> {
  const { run: encoded, texts } = run ? encodeNewRun(run) : {};
  const key = run?.key as string;
  let keyTicket: string | undefined;
  for (let tries = 0; tries < TRIES_MAX; tries++) {
    const reply = await changeRows<Opened>(
      session,
      request.runId,
      script,
      { ...request, create: encoded, keyTicket },
      { texts },
    );
    const [outcome, , isCreated] = reply;
    if (keyTicket && !isCreated) await freeKey(session, key, keyTicket);
    if (outcome !== "needs-key") return reply;
    const reserved = await reserveKey(session, key, request.runId);
    if (typeof reserved !== "string" && reserved.runId !== request.runId) return reserved;
    keyTicket = typeof reserved === "string" ? reserved : undefined;
  }
  throw contended();
}

async function create(session: Session, run: NewRun): Promise<CreateResult> {
  const opened = await open(session, CREATE, { runId: run.runId }, run);
  if ("runId" in opened) return { created: false, row: opened };
  return { created: opened[0] === "created", row: decodeRow(opened[1][0]) };
}

async function claim(session: Session, { create: run, concurrency, ...request }: ClaimRequest): Promise<ClaimResult> {
  const { workflow, leaseMs } = request;
  const reserve = async (group = "", replaces?: string) =>
    (await reserveSlots(session, { ...concurrency, workflow, leaseMs, replaces }, [group]))[0];
  // Ahead of a run that may be created, so that no scheduler finds it unclaimed in between.
  let slot: Slot | undefined = run && concurrency && (await reserve(run.group));
  let created = false;
  for (let tries = 0; tries < TRIES_MAX; tries++) {
    const opened = await open(session, CLAIM, { ...request, isLimited: concurrency !== undefined, slot }, run);
    const [outcome, reply, isCreated, ownSlot] = "runId" in opened ? (["refused"] as const) : opened;
    const claimed = outcome === "claimed" ? decodeClaim(reply) : undefined;
    created ||= Boolean(isCreated);
    if (slot && !claimed?.row.holdsSlot) await freeSlots(session, workflow, [slot.ticket]);
    if (claimed) return { outcome: "claimed", created, ...claimed };
    if (outcome === "missing") return { outcome };
    const row = reply ? decodeRow(reply[0]) : (opened as RunRow);
    if (outcome === "refused") return { outcome, row };
    slot = outcome === "needs-renewal" ? await renewSlot(session, workflow, ownSlot as string, leaseMs) : undefined;
    slot ??= await reserve(row.group, ownSlot ?? undefined);
    if (!slot) return { outcome: "refused", row, isFull: true };
  }
  throw contended();
}

async function renew(session: Session, request: Requests["renew"]): Promise<boolean> {
  type Reply = [outcome: "renewed" | "lost" | "needs-renewal", workflow: string, ticket: string];
  const [outcome, workflow, ticket] = await changeRows<Reply>(session, request.runId, RENEW, { ...request });
  if (outcome !== "needs-renewal") return outcome === "renewed";
  const slot = await renewSlot(session, workflow, ticket, request.leaseMs);
  if (!slot) return false;
  const [second] = await changeRows<Reply>(session, request.runId, RENEW, { ...request, slot });
  if (second !== "renewed") await freeSlots(session, workflow, [ticket]);
  return second === "renewed";
}

async function commit(session: Session, { text, patch, release, ...rest }: Commit): Promise<CommitResult> {
  const released = release && { token: null, owner: null, slot: null, slotToken: null, dueAt: release.dueAt };
  const request = { ...rest, patch: encodeFields({ ...patch, ...released }) };
  const texts = [encodeChunk({ start: rest.position, count: rest.count, text })];
  type Reply = [CommitResult["outcome"], number, number];
  const [outcome, inboxLength, now] = await changeRows<Reply>(session, rest.runId, COMMIT, request, { texts });
  return outcome === "fenced" ? { outcome } : { outcome, inboxLength, now };
}

function append(session: Session, { id, body, guard, patch, ...rest }: Append): Promise<AppendOutcome> {
  const request = { ...rest, id: encodeEntryId(id), guard: encodeFields(guard), patch: encodeFields(patch) };
  return changeRows(session, rest.runId, APPEND, request, { texts: [body] });
}
