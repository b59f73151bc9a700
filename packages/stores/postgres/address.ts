import { isIP } from "node:net";
import { userInfo } from "node:os";
import { quote, refusal } from "../../core/errors.ts";
import { warnerOf } from "../shared/warning.ts";

// A URL as libpq reads it. Its grammar is not the web's: there may be several hosts, or none.

/** libpq's parameters that the store follows, each with the variable that stands in for it. */
const VARIABLES = {
  host: "PGHOST",
  hostaddr: "PGHOSTADDR",
  port: "PGPORT",
  dbname: "PGDATABASE",
  user: "PGUSER",
  password: "PGPASSWORD",
  passfile: "PGPASSFILE",
  options: "PGOPTIONS",
  application_name: "PGAPPNAME",
  connect_timeout: "PGCONNECT_TIMEOUT",
  target_session_attrs: "PGTARGETSESSIONATTRS",
  channel_binding: "PGCHANNELBINDING",
  sslmode: "PGSSLMODE",
  requiressl: "PGREQUIRESSL",
  sslnegotiation: "PGSSLNEGOTIATION",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  sslcrl: "PGSSLCRL",
  ssl_min_protocol_version: "PGSSLMINPROTOCOLVERSION",
  ssl_max_protocol_version: "PGSSLMAXPROTOCOLVERSION",
  gssencmode: "PGGSSENCMODE",
  sslcertmode: "PGSSLCERTMODE",
  require_auth: "PGREQUIREAUTH",
  requirepeer: "PGREQUIREPEER",
  sslcrldir: "PGSSLCRLDIR",
} as const;

const URL_ONLY = [
  "ssl",
  "sslpassword",
  "uselibpqcompat",
  "fallback_application_name",
  "service",
  "replication",
  "schema",
] as const;

export type Parameter = keyof typeof VARIABLES | (typeof URL_ONLY)[number];

/** Tuning of libpq's, and what Prisma and hosting providers add. None changes where or how safely we connect. */
const PASSED_OVER = `client_encoding keepalives keepalives_idle keepalives_interval keepalives_count tcp_user_timeout
  sslcompression sslsni sslaccept krbsrvname gsslib gssdelegation load_balance_hosts min_protocol_version
  max_protocol_version pgbouncer connection_limit pool_timeout socket_timeout statement_cache_size supa`.split(/\s+/);

const TLS_VERSIONS = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];

/** The values that the store can follow. It can follow none of some parameters, which it must not pass over. */
const CHOICES: Partial<Record<Parameter, readonly string[]>> = {
  sslmode: ["disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"],
  ssl: ["true", "1", "require", "verify-full", "no-verify", "false", "0"],
  sslnegotiation: ["postgres", "direct"],
  channel_binding: ["disable", "prefer", "require"],
  target_session_attrs: ["any", "read-write", "primary", "read-only", "standby", "prefer-standby"],
  ssl_min_protocol_version: TLS_VERSIONS,
  ssl_max_protocol_version: TLS_VERSIONS,
  gssencmode: ["disable", "prefer"],
  sslcertmode: ["disable", "allow"],
  replication: ["false", "off", "no", "0"],
  require_auth: [],
  requirepeer: [],
  sslcrldir: [],
  service: [],
};

export interface Host {
  /** What the certificate must name, or a socket's folder. */
  readonly name: string;
  /** What is dialled. */
  readonly address: string;
  readonly port: number;
}

export interface Address {
  readonly hosts: readonly Host[];
  readonly user: string;
  readonly database: string;
  /** From the URL, or else from the environment. */
  readonly parameters: Readonly<Partial<Record<Parameter, string>>>;
  isInUrl(parameter: Parameter): boolean;
  /** A parameter for a message, as it was written. */
  written(parameter: Parameter): string;
}

const PARTS = /^postgres(?:ql)?:\/\/(?:(?![^@]*\?\w+=)([^/:]*)(?::([^/]*))?@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/is;
const FORM = "Pass one like postgres://user:password@host/database, with special characters percent-encoded.";

const badUrl = (why: string) => refusal("bad-request", `The store's URL ${why}. ${FORM}`);

function decoded(text: string, part: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw badUrl(`has a stray "%" in its ${part}`);
  }
}

function parametersOf(url: string): Map<string, string> {
  const match = PARTS.exec(url.trim());
  if (!match) throw badUrl("is not a postgres URL");
  const [, user = "", password = "", authority = "", dbname = "", query = ""] = match;
  const places = authority.split(",").map((place) => /^(?:\[(.*)\]|([^:]*))(?::(\d*))?$/.exec(place));
  if (places.includes(null)) throw badUrl("has a host or a port that cannot be read");
  const host = places.map((place) => place?.[1] ?? place?.[2]).join();
  const port = places.map((place) => place?.[3]).join();
  const parts = Object.entries({ user, password, host, port: /\d/.test(port) ? port : "", dbname });
  const given = [...parts.map(([part, text]) => [part, decoded(text, part)] as const), ...new URLSearchParams(query)];
  return new Map(given.filter(([, value]) => value !== ""));
}

function hostsOf({ host = "", hostaddr = "", port = "" }: Address["parameters"]): Host[] {
  const [names, addresses, ports] = [host.split(","), hostaddr.split(","), port.split(",")];
  const count = Math.max(names.length, addresses.length);
  if (ports.length !== 1 && ports.length !== count) throw badUrl(`has ${ports.length} ports for ${count} hosts`);
  if (host && hostaddr && names.length !== addresses.length) throw badUrl("has not one hostaddr for each host");
  return Array.from({ length: count }, (_, n) => {
    const port = Number(ports[ports.length === 1 ? 0 : n] || 5432);
    if (!Number.isInteger(port) || port < 1 || port > 65_535) throw badUrl("has a port that is not from 1 to 65535");
    if (addresses[n] && !isIP(addresses[n])) throw badUrl("has a hostaddr that is not an IP address");
    const name = names[n] || addresses[n] || "localhost";
    if (name.startsWith("@")) throw badUrl("has an abstract socket as its host, which the store cannot reach");
    return { name, address: addresses[n] || name, port };
  });
}

export function addressOf(url: unknown, env: NodeJS.ProcessEnv = process.env): Address {
  if (typeof url !== "string" || url === "") throw refusal("bad-request", `The store was given no URL. ${FORM}`);
  const inUrl = parametersOf(url);
  const known = [...Object.keys(VARIABLES), ...URL_ONLY, ...PASSED_OVER];
  for (const name of [...inUrl.keys()].filter((each) => !known.includes(each))) {
    if (/ssl|tls/i.test(name))
      throw refusal("bad-request", `The store's URL has ${quote(name)}. Ask for TLS with sslmode.`);
    warnerOf({})(
      `The store's URL has ${quote(name)}, which is not a parameter of Postgres's, and is ignored. Check its spelling.`,
    );
  }

  const variables: Partial<Record<string, string>> = {
    ...VARIABLES,
    ...(!inUrl.has("host") && { service: "PGSERVICE" }),
  };
  const inEnvironment = Object.entries(variables).map(([name, variable]) => [
    name,
    env[variable as string] || undefined,
  ]);
  const parameters: Address["parameters"] = Object.fromEntries([...inEnvironment, ...inUrl]);
  const isInUrl = (name: Parameter) => inUrl.has(name);
  const written = (name: Parameter) =>
    `${isInUrl(name) ? name : variables[name]}=${quote(parameters[name] ?? "").slice(1, -1)}`;

  for (const [name, choices] of Object.entries(CHOICES) as [Parameter, string[]][]) {
    if (parameters[name] === undefined || choices.includes(parameters[name])) continue;
    const remedy = choices.length > 0 ? `Use one of ${choices.join(", ")}.` : "Leave it out.";
    throw refusal("bad-request", `The store cannot connect with ${written(name)}. ${remedy}`);
  }
  if (!/^-?\d+$/.test(parameters.connect_timeout ?? "0")) {
    throw refusal("bad-request", `The store cannot connect with ${written("connect_timeout")}. Give whole seconds.`);
  }
  const user = parameters.user ?? env.USER ?? env.USERNAME ?? userInfo().username;
  return { hosts: hostsOf(parameters), user, database: parameters.dbname ?? user, parameters, isInUrl, written };
}

/** For messages. An unescaped "/" in a password would leave part of it in the host and the database. */
export function labelOf({ user, hosts, database }: Address): string {
  const places = hosts.map(({ name, port }) => `${isIP(name) === 6 ? `[${name}]` : name}:${port}`);
  return database.includes("@") ? "(URL hidden)" : `postgres://${user}@${places.join()}/${database}`;
}
