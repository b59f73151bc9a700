import { runToCreate, type Write } from "../../core/store/writes.ts";

/** Roughly how much a write sends, in UTF-16 units. */
export function sizeOf(write: Write): number {
  if (write.kind === "append") return write.request.body.length + (write.request.patch?.note?.length ?? 0);
  if (write.kind === "commit") {
    const { text, patch } = write.request;
    return text.length + (patch?.waits?.length ?? 0) + (patch?.note?.length ?? 0);
  }
  const run = runToCreate(write);
  let size = run?.note.length ?? 0;
  for (const chunk of run?.log ?? []) size += chunk.text.length;
  for (const entry of run?.restore?.inbox ?? []) size += entry.body.length;
  return size;
}
