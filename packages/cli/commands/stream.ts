import { labelOf } from "../../http/story/index.ts";
import { openStream } from "../../runtime/streams/read-stream.ts";
import { findRun } from "../find-run.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { styled } from "../output/printer.ts";
import { withStore } from "../stores.ts";

export function stream(
  invocation: Invocation,
  { run, after, soFar }: { run: string; after: string | undefined; soFar: boolean },
): Promise<ExitStatus> {
  const { out, json, shell } = invocation;
  return withStore(invocation, "existing", async (store) => {
    const { runId } = await findRun(store.readOnly(), run);
    const stopped = new AbortController();
    shell.onStopSignal(() => stopped.abort());
    try {
      for await (const entry of await openStream(store, runId, { after, signal: stopped.signal, follow: !soFar })) {
        const step = styled("dim", `${labelOf({ kind: "step", name: entry.step, n: entry.n })}  `);
        if (json) out.json(entry, "line");
        else if (entry.type === "restart")
          out.line(step, styled("yellow", "started again: what it wrote no longer counts"));
        else out.line(step, JSON.stringify(entry.value ?? null));
        // Waits for a slow reader, and ends with one that has left, as `head` does.
        if (await new Promise((written) => shell.stdout.write("", written))) break;
      }
    } catch (error) {
      if (!stopped.signal.aborted) throw error;
    }
    return EXIT.done;
  });
}
