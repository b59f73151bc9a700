import type { StoreReader } from "../core/store/contract.ts";
import { hasEntriesAfter, openStream } from "../runtime/streams/read-stream.ts";
import { isOver } from "../core/row/note.ts";
import { readRow } from "./reading.ts";
import { errorResponse } from "./responses.ts";

/** Proxies close a connection that is silent for long, often after 30 or 60 seconds. */
const HEARTBEAT_MS = 15_000;
const HEADERS = { "content-type": "text/event-stream; charset=utf-8", "x-accel-buffering": "no" };

/** A run's stream from after the entry `after`. An error that comes too late for a status ends it as a `problem` event. */
export async function streamResponse(
  store: StoreReader,
  runId: string,
  after: string | undefined,
  onError: (error: unknown) => void,
): Promise<Response> {
  const left = new AbortController();
  const entries = await openStream(store, runId, { after, signal: left.signal });
  // EventSource connects again whenever a response ends, until it gets a 204.
  if (isOver(await readRow(store, runId)) && !(await hasEntriesAfter(store, runId, after))) {
    left.abort();
    return new Response(null, { status: 204 });
  }

  let heartbeat: NodeJS.Timeout | undefined;
  const text = new ReadableStream<string>({
    start(controller) {
      // Servers hold the headers back until the first bytes.
      controller.enqueue(": open\n\n");
      heartbeat = setInterval(
        () => Number(controller.desiredSize) > 0 && controller.enqueue(":\n\n"),
        HEARTBEAT_MS,
      ).unref();
    },
    async pull(controller) {
      let last = "event: end\ndata: {}\n\n";
      try {
        const { done, value } = await entries.next();
        if (!done) return controller.enqueue(`id: ${value.id}\ndata: ${JSON.stringify(value)}\n\n`);
      } catch (error) {
        if (!left.signal.aborted) last = `event: problem\ndata: ${await errorResponse(error, onError).text()}\n\n`;
      }
      clearInterval(heartbeat);
      if (left.signal.aborted) return;
      controller.enqueue(last);
      controller.close();
    },
    async cancel() {
      clearInterval(heartbeat);
      left.abort();
      await entries.return(undefined).catch(() => {});
    },
  });
  return new Response(text.pipeThrough(new TextEncoderStream()), { headers: HEADERS });
}
