import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, quote, refusal, show } from "../core/errors.ts";
import { createDashboardHandler, type DashboardOptions } from "./dashboard/handler.ts";
import { isLoopback } from "./dashboard/origin.ts";
import { toNodeListener } from "./node.ts";

export interface ServeOptions extends DashboardOptions {
  /** Default 127.0.0.1. Any but a loopback address needs a `token`. */
  readonly host?: string | undefined;
  /** Default 4747. 0 takes a free one. */
  readonly port?: number | undefined;
}

export interface DashboardServer {
  /** It never holds the token: the page asks for that. */
  readonly url: string;
  /** Replaces the definitions, after the code has changed. */
  redefine(definitions: Pick<DashboardOptions, "workflows" | "events">): void;
  /** Lets requests in flight finish, briefly. The store stays open. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 2000;

export async function serveDashboard(options: ServeOptions): Promise<DashboardServer> {
  const { host = "127.0.0.1", port = 4747, ...rest } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw refusal("bad-request", `The port is ${show(port)}. Pass a whole number from 0 to 65535.`);
  }
  if (rest.token === undefined && !isLoopback(host)) {
    throw refusal(
      "bad-request",
      `The host ${quote(host)} is not loopback, so others could read and cancel runs. Set a token, or use 127.0.0.1.`,
    );
  }
  let handler = createDashboardHandler(rest);
  const server = createServer(toNodeListener((request) => handler(request)));
  try {
    await once(server.listen(port, host.replace(/^\[(.*)\]$/, "$1")), "listening");
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const why = isTaken ? "the port is in use. Choose another" : `${messageOf(error)}. Check the host and the port`;
    throw refusal("bad-request", `The dashboard cannot listen on ${quote(host)}, port ${port}: ${why}.`, error);
  }

  let closing: Promise<void> | undefined;
  const close = async () => {
    const impatience = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(impatience);
  };
  return {
    url: urlOf(server.address() as AddressInfo),
    redefine: (definitions) => void (handler = createDashboardHandler({ ...rest, ...definitions })),
    close: () => (closing ??= close()),
  };
}

function urlOf({ address, family, port }: AddressInfo): string {
  if (address === "0.0.0.0" || address === "::") return `http://localhost:${port}`;
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}
