import { existsSync, readFileSync } from "node:fs";
import { isIP } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { checkServerIdentity, type ConnectionOptions } from "node:tls";
import { isProblem, refusal, WorkflowError } from "../../core/errors.ts";
import { TIMER_MS_MAX } from "../../core/time.ts";
import { askPassword } from "../sql/credentials.ts";
import { type Password, reasonOf, unavailableError } from "../sql/server-options.ts";
import { type Address, addressOf, type Host } from "./address.ts";
import { explain, mayPass, rootOf, stateOf } from "./errors.ts";
import { type TlsPolicy, tlsPolicyOf } from "./tls.ts";

/** One try at a connection, with nothing left for a driver to work out. */
export interface Endpoint {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly database: string;
  readonly password: string | undefined;
  readonly ssl: false | ConnectionOptions;
  readonly channelBinding: string;
  readonly isDirectTls: boolean;
  readonly options: string | undefined;
  readonly applicationName: string;
  readonly connectMs: number;
}

export interface Dialled {
  query(text: string): Promise<{ readonly rows: readonly Readonly<Record<string, unknown>>[] }>;
  close(): void;
}

export interface ServerTerms {
  readonly url: string;
  readonly ssl: boolean | ConnectionOptions | undefined;
  readonly password?: Password | undefined;
  readonly timeoutMs: number;
  readonly where: string;
}

const ROLE = `select pg_is_in_recovery() as standby, current_setting('transaction_read_only') = 'on' as "read-only"`;
const REFUSED_BY_RULE = "28000";
const OFFERS_NO_TLS = /does not support (TLS|SSL)/;

/** The first line of libpq's password file that matches. */
function passwordInFile({ parameters, user, database }: Address, { name, port }: Host): string | undefined {
  const path = parameters.passfile ?? join(homedir(), ".pgpass");
  const wanted = [name.startsWith("/") ? "localhost" : name, String(port), database, user];
  for (const line of existsSync(path) ? readFileSync(path, "utf8").split(/\r?\n/) : []) {
    const fields = [...`${line}:`.matchAll(/((?:\\.|[^:\\])*):/gy)].map(([, field = ""]) =>
      field.replace(/\\(.)/g, "$1"),
    );
    if (wanted.every((value, n) => fields[n] === "*" || fields[n] === value)) return fields[4];
  }
  return undefined;
}

/** The server behind a URL, which may be at any of its hosts. */
export class Server {
  readonly url: string;
  readonly #address: Address;
  readonly #terms: ServerTerms;
  readonly #tls: TlsPolicy;
  /** The one that last answered is first, so that a dead host costs only one wait. */
  #hosts: readonly Host[];

  constructor(terms: ServerTerms, address: Address = addressOf(terms.url)) {
    this.url = terms.url;
    this.#address = address;
    this.#terms = terms;
    this.#tls = tlsPolicyOf(address, terms.ssl);
    this.#hosts = address.hosts;
  }

  /** Rejects with a `WorkflowError`. */
  async connect<Connection extends Dialled>(open: (endpoint: Endpoint) => Promise<Connection>): Promise<Connection> {
    const { timeoutMs, where } = this.#terms;
    const password = (await askPassword(this.#terms.password, timeoutMs, where)) ?? this.#address.parameters.password;
    const wanted = this.#address.parameters.target_session_attrs ?? "any";
    const failures: WorkflowError[] = [];
    let secondBest: Connection | undefined;
    for (const host of this.#hosts) {
      let connection: Connection | undefined;
      try {
        connection = await this.#dial(host, password ?? passwordInFile(this.#address, host), open);
        if ((wanted === "any" && this.#hosts.length === 1) || suits(wanted, (await connection.query(ROLE)).rows[0])) {
          this.#hosts = [host, ...this.#hosts.filter((other) => other !== host)];
          secondBest?.close();
          return connection;
        }
        if (wanted !== "any" && wanted !== "prefer-standby") {
          throw unavailableError(
            where,
            `${host.name}:${host.port} is not as ${this.#address.written("target_session_attrs")} asks`,
          );
        }
        secondBest?.close();
        secondBest = connection;
      } catch (error) {
        connection?.close();
        failures.push(explain(error, where));
      }
    }
    if (secondBest) return secondBest;
    // During a failover every host fails, each in its own way. A refusal, as of the password, is the one to mend.
    throw failures.find((error) => !isProblem(error, "store-unavailable")) ?? failures.at(-1);
  }

  /** Another way is tried only where the server has turned this one down. */
  async #dial<Connection>(host: Host, password: string | undefined, open: (endpoint: Endpoint) => Promise<Connection>) {
    let turnedDown: unknown;
    for (const way of this.#tls.ways) {
      try {
        return await open(this.#endpoint(host, password, way === "tls"));
      } catch (error) {
        const offersNoTls = OFFERS_NO_TLS.test(reasonOf(rootOf(error)));
        // Poolers refuse plain text under other codes.
        const isRule =
          stateOf(error) === REFUSED_BY_RULE || (stateOf(error) !== "" && /SSL|insecure/.test(reasonOf(rootOf(error))));
        if (!offersNoTls && !isRule) throw way === "tls" ? this.#explainTls(error) : error;
        if (!offersNoTls || turnedDown === undefined) turnedDown = error;
      }
    }
    throw this.#explainTls(turnedDown);
  }

  #explainTls(error: unknown): unknown {
    const reason = reasonOf(rootOf(error));
    const offersNoTls = OFFERS_NO_TLS.test(reason);
    if (error instanceof WorkflowError || stateOf(error) !== "" || mayPass(error)) return error;
    if (!offersNoTls && !/cert|SSL|TLS|CRL|altnames/i.test(reason)) return error;
    const remedy = offersNoTls
      ? "Turn TLS on there, or do not ask for it."
      : "If the server is the right one, give its authority's certificate as sslrootcert=FILE or ssl: { ca }. " +
        "sslmode=no-verify encrypts without a check.";
    const detail = `${this.#tls.askedBy} asks for TLS, which failed with ${this.#terms.where}: ${reason}. ${remedy}`;
    return refusal("store-refused", detail, rootOf(error));
  }

  #endpoint({ name, address, port }: Host, password: string | undefined, isTls: boolean): Endpoint {
    const { user, database, parameters } = this.#address;
    const seconds = Number(parameters.connect_timeout ?? 5);
    const timeZone = process.env.PGTZ && `-c TimeZone=${process.env.PGTZ.replace(/[\\\s]/g, "\\$&")}`;
    const named: ConnectionOptions =
      name === address
        ? {}
        : {
            servername: isIP(name) ? undefined : name,
            checkServerIdentity: (_, cert) => checkServerIdentity(name, cert),
          };
    return {
      host: address,
      port,
      user,
      database,
      password,
      ssl: isTls && { ...named, ...this.#tls.options() },
      channelBinding: parameters.channel_binding ?? "prefer",
      isDirectTls: isTls && parameters.sslnegotiation === "direct",
      options: [parameters.options, timeZone].filter(Boolean).join(" ") || undefined,
      applicationName: parameters.application_name ?? parameters.fallback_application_name ?? "dacapo",
      connectMs: seconds > 0 ? Math.min(seconds * 1000, TIMER_MS_MAX) : TIMER_MS_MAX,
    };
  }
}

/** Where any host will do, one that takes writes is still the best. */
function suits(wanted: string, role: Readonly<Record<string, unknown>> = {}): boolean {
  if (wanted === "primary") return !role.standby;
  if (wanted.endsWith("standby")) return role.standby === true;
  return role["read-only"] === (wanted === "read-only");
}
