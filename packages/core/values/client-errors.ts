import { classTag, isRecord } from "./json.ts";

// HTTP and database clients hang their whole request on an error, credentials included.

const CREDENTIAL =
  /authorization|cookie|passw|secret|credential|api[-_]?key|private[-_]?key|token$|^auth$|^_?(raw)?headers?$/i;
const PLUMBING = /^_?(request|req|config|options|client|connection|socket|agent|pool)$/i;

/** Asked only of headers, of live objects and of a call's options. Elsewhere a `token` may be what failed to parse. */
export const isCredential = (name: string): boolean => CREDENTIAL.test(name);

export const isPlumbing = (name: string): boolean => PLUMBING.test(name);

/** The copy of a live object, less what was only there to make the call. Headers have been sifted already. */
export function withoutCredentials(copy: unknown): unknown {
  if (Array.isArray(copy)) return copy.map(withoutCredentials);
  if (!isRecord(copy)) return copy;
  const isKept = ([key, value]: [string, unknown]) =>
    key === "headers" ? isRecord(value) : !isCredential(key) && !(isPlumbing(key) && isRecord(value));
  return Object.fromEntries(
    Object.entries(copy)
      .filter(isKept)
      .map(([key, value]) => [key, key === "data" || key === "body" ? value : withoutCredentials(value)]),
  );
}

function pick(from: unknown, keys: readonly string[]): Record<string, unknown> | undefined {
  return isRecord(from) ? Object.fromEntries(keys.map((key) => [key, from[key]])) : undefined;
}

/** Without the user, the password and the query, where keys travel. */
const bareUrl = (url: unknown) =>
  typeof url === "string" ? url.replace(/[?#].*/s, "").replace(/^([^/]*\/\/)[^/]*@/, "$1") : undefined;

/** What tells of the failure in an object whose own fields do not, or hold too much. */
export function clientView(given: object): Record<string, unknown> | undefined {
  const value = given as Record<string, unknown>;
  const tag = classTag(value);
  if (tag === "Response") return { ...pick(value, ["status", "statusText", "headers"]), url: bareUrl(value.url) };
  if (tag === "Request") return { method: value.method, url: bareUrl(value.url) };
  if (typeof value.emit === "function" && typeof value.statusCode === "number") {
    return pick(value, ["statusCode", "statusMessage", "headers", "body"]);
  }
  if (value.isAxiosError !== true) return undefined;
  // Its `toJSON` leaves out the response only because of the cycle, and shows every credential of the request.
  const { request: _, config, response, ...own } = value;
  return {
    ...own,
    isAxiosError: true,
    config: isRecord(config)
      ? { ...pick(config, ["method", "timeout"]), baseURL: bareUrl(config.baseURL), url: bareUrl(config.url) }
      : undefined,
    response: pick(response, ["status", "statusText", "headers", "data"]),
  };
}
