import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface Call {
  service: string;
  idempotencyKey: string;
  pid: number;
  at: number;
}

export interface Shop {
  url: string;
  /** Every request that arrived: evidence of what ran, kept apart from the workflow's log. */
  calls: Call[];
  close(): void;
}

/** Stands in for the warehouse, the bank, the carrier and the mailer. It answers once `onCall` has settled. */
export async function openShop(onCall: (call: Call) => Promise<void>): Promise<Shop> {
  const calls: Call[] = [];
  const server = createServer(async ({ url = "", headers }, response) => {
    const idempotencyKey = String(headers["idempotency-key"]);
    const call = { service: url.slice(1), idempotencyKey, pid: Number(headers["x-pid"]), at: Date.now() };
    calls.push(call);
    await onCall(call);
    response.end(`${call.service}-${idempotencyKey.slice(0, 4)}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, calls, close: () => server.close() };
}
