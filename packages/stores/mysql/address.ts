import type { ConnectionOptions } from "node:tls";
import { quote, refusal } from "../../core/errors.ts";
import { readPem } from "../sql/credentials.ts";

export interface Address {
  /** For mysql2, without the parameters that are read here. */
  readonly uri: string;
  readonly host: string;
  readonly port: number;
  readonly socketPath: string | undefined;
  readonly database: string;
  /** Plain text will do where the server has no TLS. */
  readonly prefersTls: boolean;
  /** mysql2's `ssl`, which may name one of its profiles. Reads the files anew, since certificates are replaced. */
  tls(): (ConnectionOptions & { readonly verifyIdentity?: boolean }) | string | undefined;
}

// Clients spell these in many ways, so names and values are compared without case, "-" and "_".
const plain = (word: string) => word.toLowerCase().replace(/[-_]/g, "");

const SWITCHES = ["ssl", "sslmode", "sslaccept", "usessl", "requiressl", "tls"];
/** Prisma's `sslcert` is the authority's, where there is no key to go with it. */
const FILES = ["sslca", "sslrootcert", "sslcert", "sslkey"];

type Mode = "off" | "preferred" | "unchecked" | "authority" | "identity";

const MODES: readonly (readonly [Mode, RegExp])[] = [
  ["identity", /^(true|1|required?|verifyidentity|verifyfull|strict|acceptinvalidcerts)$/],
  ["authority", /^verifyca$/],
  ["unchecked", /^(noverify|skipverify)$/],
  ["preferred", /^prefer(red)?$/],
  ["off", /^(false|0|disabled?)$/],
];

/** These would change how statements are sent or what shape rows have, or are for another client's pool. */
const DROPPED =
  /^(multiplestatements|flags|stream|queryformat|rowsasarray|nesttables|socket(path)?|connectionlimit|pooltimeout)$/;

function databaseOf(url: URL): string {
  try {
    const database = decodeURIComponent(url.pathname.slice(1));
    if (database !== "") return database;
  } catch {
    // Reported below.
  }
  throw refusal("bad-request", "The store's URL names no database. Pass one like mysql://user:password@host/database.");
}

const cannotFollow = (what: string) =>
  refusal(
    "bad-request",
    `The store cannot connect with ${what}. Use ssl-mode (DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY), ssl-ca, ssl-cert and ssl-key.`,
  );

/** mysql2's own form: its options as JSON, or a profile's name. */
function driversOwn(value: string): ConnectionOptions | string {
  try {
    if (value !== "Amazon RDS") return { ...JSON.parse(value.startsWith("{") ? value : "") };
    return value;
  } catch {
    throw cannotFollow("this value of ssl");
  }
}

export function addressOf(given: string, option: boolean | ConnectionOptions | undefined): Address {
  const url = new URL(given);
  const socketPath = url.searchParams.get("socketPath") ?? url.searchParams.get("socket") ?? undefined;
  const files = new Map<string, () => string>();
  const asked = new Set<Mode>();
  let own: ConnectionOptions | string | undefined;
  for (const [written, value] of [...url.searchParams]) {
    const name = plain(written);
    const mode = MODES.find(([, pattern]) => pattern.test(plain(value)))?.[0];
    if (FILES.includes(name)) files.set(name, () => readPem(value, `${written}=${value}`));
    else if (SWITCHES.includes(name) && mode) asked.add(mode);
    else if (name === "ssl") own = driversOwn(value);
    else if (/ssl|tls/.test(name))
      throw cannotFollow(SWITCHES.includes(name) ? `${written}=${quote(value)}` : quote(written));
    else if (!DROPPED.test(name)) continue;
    url.searchParams.delete(written);
  }
  const strictest = MODES.find(([mode]) => asked.has(mode))?.[0] ?? (files.size > 0 ? "identity" : "off");
  const mode = option === undefined ? strictest : option ? "identity" : "off";

  function tls(): ReturnType<Address["tls"]> {
    if (mode === "off" || mode === "preferred") {
      if (own && option === undefined) return typeof own === "string" ? own : { ...own };
      if (mode === "off") return undefined;
    }
    const [cert, key] = [files.get("sslcert")?.(), files.get("sslkey")?.()];
    const ca = (files.get("sslca") ?? files.get("sslrootcert"))?.() ?? (key ? undefined : cert);
    return {
      ...(typeof own === "object" && own),
      ...(ca && { ca }),
      ...(key && { cert, key }),
      rejectUnauthorized: mode === "identity" || mode === "authority",
      // Anyone can have a certificate from a public authority, so only one's own authority is proof without the name.
      verifyIdentity: mode === "identity" || !ca,
      ...(typeof option === "object" && option),
    };
  }

  const host = decodeURIComponent(url.hostname).replace(/^\[(.*)\]$/, "$1") || "localhost";
  const prefersTls = mode === "preferred" && !own;
  return {
    uri: url.href,
    host,
    port: Number(url.port || 3306),
    socketPath,
    database: databaseOf(url),
    prefersTls,
    tls,
  };
}
