import { refusal } from "../../core/errors.ts";

/** A connection URL for a message: without its password, and without its query, which may hold one. */
export function redactUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped "/", "?" or "#" in a password ends the authority early, and would leave part of it in the host.
  if (!parsed || !url.includes("://") || (url.includes("@") && !parsed.username && !parsed.password)) {
    return "(URL hidden)";
  }
  if (`${parsed.pathname}${parsed.search}${parsed.hash}`.includes("@")) return "(URL hidden)";
  return `${parsed.protocol}//${parsed.username ? `${parsed.username}@` : ""}${parsed.host}${parsed.pathname}`;
}

export interface UrlOptions {
  readonly url?: string | undefined;
  /** Another name for `url`. */
  readonly connectionString?: string | undefined;
}

/** Reads a constructor's `(url)`, `(options)` or `(url, options)`. */
export function optionsOf<Options extends UrlOptions>(
  urlOrOptions: string | Options,
  more: Options | undefined,
): Options {
  const options = (
    typeof urlOrOptions === "string" ? { ...more, url: urlOrOptions } : { ...more, ...urlOrOptions }
  ) as Options;
  return { ...options, url: options.url ?? options.connectionString };
}

/** As `optionsOf`, with the URL checked. The first of `schemes` is the one to suggest. */
export function withUrl<Options extends UrlOptions>(
  urlOrOptions: string | Options,
  more: Options | undefined,
  schemes: readonly string[],
): Options & { readonly url: string } {
  const options = optionsOf(urlOrOptions, more);
  const { url } = options;
  const remedy = `Pass one like ${schemes[0]}://user:password@host/database`;
  if (typeof url !== "string" || url === "") throw refusal("bad-request", `The store was given no URL. ${remedy}.`);
  if (!URL.canParse(url) || !schemes.includes(new URL(url).protocol.slice(0, -1))) {
    throw refusal(
      "bad-request",
      `The store's URL is not a ${schemes[0]} URL. ${remedy}, with special characters percent-encoded.`,
    );
  }
  return { ...options, url };
}
