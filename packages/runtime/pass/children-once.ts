import { cancelInboxId, uniqueInboxId } from "../../core/ids.ts";
import { inboxText } from "../../core/log/encode.ts";
import { WIRE_VERSION } from "../../core/log/events.ts";
import type { Child, Operation } from "../../core/machine/operation.ts";
import type { RunRow } from "../../core/store/contract.ts";
import { readInbox } from "../reading/load.ts";
import type { Writer } from "./writer.ts";

// Creating a run is not fenced. So a stalled worker's create can land after its successor's child has run and been
// deleted, and bring that child back. A child that has a retention therefore starts no step until it knows that it is
// the first: because its parent has confirmed it, or is still waiting to hear from it.

/** For children that exist. It ends the pass if the claim is lost, so that no stalled worker confirms its own. */
export async function confirmChildren(writer: Writer, rows: ReadonlyMap<Operation<Child>, RunRow>): Promise<void> {
  const { claim, machine } = writer;
  await writer.flush(true);
  await writer.catchUp();
  const unheard = [...rows].filter(([child]) => !machine.mailbox.answerTo(child));
  const confirm = ({ runId, nonce, createdAt }: RunRow) => {
    const body = JSON.stringify({ v: WIRE_VERSION, type: "child-confirmed", ignorable: true, data: { createdAt } });
    return claim.store.append({ runId, id: uniqueInboxId(`confirm:${createdAt}`), body, guard: { nonce } });
  };
  await Promise.all(unheard.map(([, row]) => claim.ask(() => confirm(row))));
}

export function mayBeDuplicate({ claim, machine }: Writer): boolean {
  const { mailbox } = machine;
  if (machine.start.data.parent?.heard === undefined || machine.generation > 0 || !machine.isNew) return false;
  return !mailbox.cancel && !mailbox.confirmations.includes(claim.row.createdAt);
}

export async function cancelIfDuplicate(writer: Writer): Promise<void> {
  const { store, runId, row } = writer.claim;
  const { parent } = writer.machine.start.data;
  if (!parent) return;
  // In this order: a child tells its parent before it is deleted, unless the parent has completed or been cancelled.
  const heard = await writer.claim.ask(() => readInbox(store, parent.runId, parent.heard ?? 0, 0));
  const found = await writer.claim.ask(() => store.get(parent.runId));
  const isListening = found?.nonce === parent.nonce && found.status !== "completed" && found.status !== "cancelled";
  if (isListening && !heard.some(({ type, data }) => type === "child-finished" && data.nonce === row.nonce)) return;
  await writer.catchUp(true);
  if (!mayBeDuplicate(writer)) return;
  const reason = "A stalled worker created it when its parent no longer waited for it.";
  const body = inboxText("cancel-requested", "", { reason });
  await writer.claim.ask(() => store.append({ runId, id: cancelInboxId(false), body, guard: { nonce: row.nonce } }));
  await writer.catchUp(true);
}
