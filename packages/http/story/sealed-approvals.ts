import { waitKindTag } from "../../core/row/waits.ts";
import type { StoreReader } from "../../core/store/contract.ts";
import { isEnvelope } from "../../core/store/envelope.ts";

/** Without its key a request cannot be read, and an inbox that left it out in silence would seem empty. */
export async function sealedApprovalsNotice(store: StoreReader): Promise<string | null> {
  const rows = await store.list({ waitingFor: waitKindTag("approval"), limit: 100 });
  if (!rows.some(({ waits }) => isEnvelope(waits))) return null;
  return "Some runs wait for approval, but their content is sealed. Give --store a module that has their keys.";
}
