import { createHash } from "node:crypto";
import type { EventStore } from "../core/store/contract.ts";
import { toIso } from "../core/time.ts";
import { recall, remember } from "../runtime/receipts/receipts.ts";
import { accessTo } from "../runtime/verbs/access.ts";
import { nowOf } from "../runtime/verbs/store.ts";
import type { Decision } from "./questions.ts";

// A run may be deleted the moment that its last approval is decided, as a graph's is by default. A receipt lets a
// reviewer whose answer was lost, or who came second, still be told the truth. It keeps no input and no reason.

interface Receipt {
  readonly by: string;
  readonly at: string;
  /** Of each way to write the decision. */
  readonly digests: readonly string[];
}

const digestOf = (id: string, { approved, by, input, reason }: Decision) =>
  createHash("sha256")
    .update(JSON.stringify([id, { approved, by, input, reason }]))
    .digest("hex");

/** The decision is durable in its run by now, so a failure here must not be reported as its own. */
export async function keepReceipt(
  store: EventStore,
  id: string,
  forms: readonly [Decision, ...Decision[]],
): Promise<void> {
  const receipt: Receipt = {
    by: forms[0].by,
    at: toIso(nowOf(store)),
    digests: forms.map((form) => digestOf(id, form)),
  };
  await remember(accessTo(store), ["approval", id], receipt).catch(() => {});
}

export async function findReceipt(
  store: EventStore,
  id: string,
  decision: Decision,
): Promise<(Receipt & { readonly isSame: boolean }) | undefined> {
  const receipt = await recall<Receipt>(accessTo(store), ["approval", id]);
  return receipt && { ...receipt, isSame: receipt.digests.includes(digestOf(id, decision)) };
}
