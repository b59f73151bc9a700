import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions, SecureVersion } from "node:tls";
import { refusal } from "../../core/errors.ts";
import { readPem } from "../sql/credentials.ts";
import type { Address, Parameter } from "./address.ts";

export interface TlsPolicy {
  /** In the order to try them. */
  readonly ways: readonly ("plain" | "tls")[];
  /** What asked for TLS, for messages. */
  readonly askedBy: string;
  /** Reads the files anew, since certificates are replaced. */
  options(): ConnectionOptions;
}

const MODE_OF_SSL: Readonly<Record<string, string>> = { true: "require", 1: "require", false: "disable", 0: "disable" };

/** The URL comes before the environment. Naming a certificate there, or a feature of TLS anywhere, asks for TLS. */
function modeOf({ parameters, isInUrl, written }: Address): [mode: string, askedBy: string] {
  const { sslmode, ssl, requiressl, channel_binding, sslnegotiation, sslrootcert } = parameters;
  const needs: Partial<Record<Parameter, boolean>> = {
    ssl: ssl !== undefined && MODE_OF_SSL[ssl] !== "disable",
    requiressl: requiressl === "1" && (isInUrl("requiressl") || sslmode === undefined),
    channel_binding: channel_binding === "require",
    sslnegotiation: sslnegotiation === "direct",
    sslrootcert: sslrootcert === "system" || (isInUrl("sslrootcert") && !isInUrl("sslmode")),
    sslcert: isInUrl("sslcert") && !isInUrl("sslmode"),
  };
  const needer = (Object.keys(needs) as Parameter[]).find((name) => needs[name]);
  const mode = ssl === undefined || isInUrl("sslmode") ? sslmode : (MODE_OF_SSL[ssl] ?? ssl);
  if (needer && mode === "disable" && isInUrl("sslmode")) {
    throw refusal("bad-request", `${written(needer)} needs TLS, and sslmode=disable forbids it. Keep one of them.`);
  }
  if (needer && !/require|verify/.test(mode ?? "")) return ["require", written(needer)];
  if (needer && !isInUrl("sslmode")) return [mode as string, written(needer)];
  if (mode !== undefined) return [mode, written(ssl === undefined || isInUrl("sslmode") ? "sslmode" : "ssl")];
  return sslrootcert || parameters.sslcert ? ["prefer", "The environment"] : ["allow", "The server"];
}

export function tlsPolicyOf(address: Address, option: boolean | ConnectionOptions | undefined): TlsPolicy {
  const { parameters, written } = address;
  const [mode, askedBy] =
    option === undefined ? modeOf(address) : [option ? "verify-full" : "disable", "The ssl option"];
  const isOptional = mode === "allow" || mode === "prefer";

  function file(parameter: Parameter, usual?: string): string | undefined {
    const given = parameters[parameter];
    if (given !== undefined) return readPem(given, written(parameter));
    const path = usual && option === undefined ? join(homedir(), ".postgresql", usual) : "";
    return existsSync(path) ? readPem(path, path) : undefined;
  }

  function options(): ConnectionOptions {
    const ca = parameters.sslrootcert === "system" ? undefined : file("sslrootcert", isOptional ? "" : "root.crt");
    const hasCertificate = parameters.sslcertmode !== "disable";
    // Where plain text would do, a check gains nothing. Unlike libpq's, our `require` checks.
    const isLax = isOptional || (mode === "require" && parameters.uselibpqcompat === "true");
    return {
      ca,
      crl: file("sslcrl"),
      cert: hasCertificate ? file("sslcert", "postgresql.crt") : undefined,
      key: hasCertificate ? file("sslkey", "postgresql.key") : undefined,
      passphrase: parameters.sslpassword,
      minVersion: parameters.ssl_min_protocol_version as SecureVersion | undefined,
      maxVersion: parameters.ssl_max_protocol_version as SecureVersion | undefined,
      ...((mode === "no-verify" || (isLax && parameters.sslrootcert === undefined && !ca)) && {
        rejectUnauthorized: false,
      }),
      // Anyone can have a certificate from a public authority, so only one's own authority is proof without the name.
      ...(ca !== undefined &&
        mode !== "verify-full" &&
        parameters.ssl === undefined && { checkServerIdentity: () => undefined }),
      ...(typeof option === "object" && option),
    };
  }

  const ways = { disable: ["plain"], allow: ["plain", "tls"], prefer: ["tls", "plain"] } as const;
  return { ways: ways[mode as keyof typeof ways] ?? ["tls"], askedBy, options };
}
