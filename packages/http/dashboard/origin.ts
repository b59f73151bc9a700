import { BlockList, isIP } from "node:net";
import { quote, refusal } from "../../core/errors.ts";

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

/** By its spelling alone: a name that resolves to loopback today may belong to somebody else's DNS. */
export function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[(.*)\]$/, "$1").toLowerCase();
  const version = isIP(bare);
  return version === 0 ? bare === "localhost" : loopback.check(bare, version === 4 ? "ipv4" : "ipv6");
}

/** Without a token, this is what stops a site that points its own name at this machine. Any port, for tunnels. */
export function checkHost(request: Request): void {
  const { hostname } = new URL(request.url);
  if (isLoopback(hostname) || hostname.endsWith(".localhost")) return;
  throw refusal(
    "forbidden",
    `The Host ${quote(hostname)} is not this machine. Use localhost, or start the dashboard with a token.`,
  );
}

/** The scheme is not compared, because a proxy in front may have ended TLS. */
export function checkOrigin(request: Request): void {
  const origin = request.headers.get("origin");
  const site = request.headers.get("sec-fetch-site") ?? "none";
  const isOwnOrigin = origin === null || URL.parse(origin)?.host === new URL(request.url).host;
  if (isOwnOrigin && (site === "none" || site === "same-origin")) return;
  throw refusal(
    "forbidden",
    `The request comes from another site${origin === null ? "" : `, ${quote(origin)}`}. ` +
      "Use the dashboard's own page. A proxy must pass the Host header on unchanged.",
  );
}
