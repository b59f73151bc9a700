import { setTimeout as sleep } from "node:timers/promises";
import type { StoreNotice } from "../../core/store/contract.ts";
import { connect, type Endpoint } from "./connection.ts";

const RECONNECT_MS = 500;

/** Passes on a channel's notices until `signal` aborts, over a connection that is opened again when it breaks. */
export async function listen(
  endpoint: Endpoint,
  channel: string,
  hear: (notice: StoreNotice) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    // Polling finds whatever is missed, and the commands' own connection reports what is wrong.
    await listenOnce(endpoint, channel, hear, signal).catch(() => {});
    await sleep(RECONNECT_MS, undefined, { ref: false });
  }
}

async function listenOnce(
  endpoint: Endpoint,
  channel: string,
  hear: (notice: StoreNotice) => void,
  signal: AbortSignal,
): Promise<void> {
  const client = await connect(endpoint);
  const ended = new Promise((resolve) => client.once("end", resolve));
  const leave = () => client.disconnect();
  signal.addEventListener("abort", leave);
  try {
    if (signal.aborted) return;
    client.on("message", (_channel: string, message: string) => {
      const [, kind, runId] = /^(due|finished) (.*)$/s.exec(message) ?? [];
      if (kind === "due" || kind === "finished") hear({ kind, runId });
    });
    await client.subscribe(channel);
    client.stream.unref();
    hear({ kind: "due" });
    hear({ kind: "finished" });
    await ended;
  } finally {
    signal.removeEventListener("abort", leave);
    leave();
  }
}
