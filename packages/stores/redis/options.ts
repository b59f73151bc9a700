import { checkOptions } from "../../core/definition.ts";
import { quote, refusal, show } from "../../core/errors.ts";
import { checkCount, checkId } from "../../core/limits.ts";
import type { StoreOptions } from "../../core/store/contract.ts";
import { optionsOf, redactUrl, type UrlOptions, withUrl } from "../shared/url.ts";
import { type WarningOptions, warnerOf } from "../shared/warning.ts";

export interface RedisStoreOptions extends StoreOptions, UrlOptions, WarningOptions {
  /** In place of `url`: some nodes of a Redis or Valkey Cluster. The first one's user and password serve for all. */
  readonly cluster?: readonly string[] | undefined;
  /** Begins the name of every key. Default `dacapo:`, or the URL's `?prefix=`. */
  readonly prefix?: string;
  /** A write is acknowledged once this many replicas have it. Default 0, or the URL's `?replicas=`. */
  readonly replicas?: number | undefined;
  /** How many parts a new store on a cluster is split into, for good. Default 128, or the URL's `?partitions=`. */
  readonly partitions?: number | undefined;
  /** Passed on to ioredis, such as `{ tls: { ca } }`. */
  readonly driverOptions?: object;
}

export interface Settings {
  /** The primary, or the nodes through which the cluster is found. */
  readonly urls: readonly [string, ...string[]];
  readonly isCluster: boolean;
  readonly database: number;
  readonly prefix: string;
  readonly replicas: number;
  readonly partitions: number | undefined;
  readonly driverOptions: object | undefined;
  readonly warn: (message: string) => void;
}

const PARTITIONS_MAX = 4096;
const OUR_PARAMETERS = ["prefix", "replicas", "partitions"];
const OPTIONS = [
  "url",
  "connectionString",
  "cluster",
  ...OUR_PARAMETERS,
  "driverOptions",
  "onWarning",
  "limits",
  "clock",
];
/** The driver takes a URL's query as options. These are the ones that make sense as text. */
const DRIVER_PARAMETERS =
  /^(db|family|username|password|path|tls|protocol|connectionName|keepAlive|noDelay|\w+Timeout)$/;
const SCHEMES = ["redis", "rediss"];

/** `redis+cluster://user:password@a:1,b:2?query` is no URL that `URL` can read. Each of its nodes is. */
function nodesOf(url: unknown): string[] | undefined {
  const match = typeof url === "string" && /^(rediss?)\+cluster:\/\/([^/?#]*@)?([^/?#]*)(.*)$/is.exec(url.trim());
  if (!match) return undefined;
  const [, scheme, credentials = "", hosts = "", rest] = match;
  return hosts.split(",").map((host) => `${scheme}://${credentials}${host.trim()}${rest}`);
}

export function settingsOf(
  given: string | RedisStoreOptions,
  more: RedisStoreOptions | undefined,
): [Settings, StoreOptions] {
  const options = optionsOf(given, more);
  checkOptions(options, OPTIONS, "RedisEventStore");
  if (options.cluster !== undefined && options.url !== undefined) {
    throw refusal("bad-request", "The store was given both url and cluster. Pass one of them.");
  }
  const nodes: unknown = options.cluster ?? nodesOf(options.url);
  if (nodes !== undefined && (!Array.isArray(nodes) || nodes.length === 0)) {
    throw refusal(
      "bad-request",
      `cluster is ${show(nodes)}. Pass a list of at least one node, as in ["redis://host:6379"].`,
    );
  }
  const isCluster = nodes !== undefined;
  const urls = (nodes ?? [options.url]).map((url: string) => withUrl({ url }, undefined, SCHEMES).url) as [string];
  const { pathname, searchParams } = new URL(urls[0]);
  if (!/^\/?\d*$/.test(pathname)) {
    throw refusal(
      "bad-request",
      `The path of ${redactUrl(urls[0])} is not a database. Use a number, as in /0, or none.`,
    );
  }
  const countOf = (name: "replicas" | "partitions", least: number) => {
    const text = searchParams.get(name) ?? undefined;
    const value = options[name] ?? (text !== undefined && /^\d+$/.test(text) ? Number(text) : text);
    return value === undefined ? undefined : checkCount(value, name, least);
  };
  const settings: Settings = {
    urls,
    isCluster,
    database: Number(pathname.slice(1)),
    prefix: checkId(options.prefix ?? searchParams.get("prefix") ?? "dacapo:", "prefix"),
    replicas: countOf("replicas", 0) ?? 0,
    partitions: countOf("partitions", 1),
    driverOptions: options.driverOptions,
    warn: warnerOf(options),
  };
  const fault = faultOf(settings);
  if (fault) throw refusal("bad-request", fault);
  for (const name of searchParams.keys()) {
    if (OUR_PARAMETERS.includes(name) || DRIVER_PARAMETERS.test(name)) continue;
    settings.warn(
      `The Redis URL has the parameter ${quote(name)}, which dacapo does not know. Use ${OUR_PARAMETERS.join(", ")}.`,
    );
  }
  return [settings, options];
}

function faultOf({ isCluster, urls, database, prefix, partitions = 0 }: Settings): string | undefined {
  if (!isCluster)
    return partitions > 0 ? "Only a cluster has partitions. Leave the option out, or pass cluster." : undefined;
  if (urls.some((url) => new URL(url).hostname === ""))
    return "A node of the cluster has no host. Write each as host:port.";
  if (database !== 0) return `A cluster has only database 0, and the URL names ${database}. Use a prefix instead.`;
  if (/[{}]/.test(prefix))
    return `The prefix ${quote(prefix)} has a brace, which would put every run on one node. Remove it.`;
  return partitions > PARTITIONS_MAX ? `partitions is ${partitions}. Pass ${PARTITIONS_MAX} at most.` : undefined;
}
