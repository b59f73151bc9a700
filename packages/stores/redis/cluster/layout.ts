import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, quote, refusal } from "../../../core/errors.ts";
import { untilItWorks } from "../../shared/lifecycle.ts";
import { redactUrl } from "../../shared/url.ts";
import { Connection } from "../connection.ts";
import { notSetUpError, translate } from "../errors.ts";
import type { Layout, Partition } from "../layout.ts";
import type { Settings } from "../options.ts";
import { partitionsOf, slotOf } from "./slots.ts";

const DEFAULT_PARTITIONS = 128;
/** How long a call waits for a slot that is moving, before it answers 503. */
const MOVE_WAIT_MS = 5000;
const MOVE_PAUSE_MS_MAX = 100;
/** A primary that takes this long may have frozen and been replaced. */
const SLOW_MS = 1500;
const MAP_AGE_MS_MIN = 100;

type Address = [host: string | null, port: number];
type SlotsReply = [from: number, to: number, primary: Address, ...replicas: Address[]][];

interface Range {
  readonly from: number;
  readonly to: number;
  readonly primary: Connection;
}

/**
 * Finds each slot's primary, and follows it through failovers and resharding. The driver's own cluster client would
 * send a command again by itself, and cannot keep a WAIT on the connection that made the write.
 */
export class ClusterLayout implements Layout {
  readonly #settings: Settings;
  readonly #connections = new Map<string, Connection>();
  readonly #seeds: readonly Connection[];
  #partitions: readonly Partition[] | undefined;
  #ranges: readonly Range[] = [];
  /** They know the map too, when the only primary that we knew of has died. */
  #replicas: readonly Connection[] = [];
  #isClosed = false;
  #mapping: Promise<void> | undefined;
  #outdated = new AbortController();
  readonly #created = untilItWorks(() => this.#readPartitions(true));
  readonly #found = untilItWorks(() => this.#readPartitions(false));

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#seeds = settings.urls.map((url) => this.#connectionTo(new URL(url).hostname, new URL(url).port));
  }

  partitions(mayCreate: boolean): Promise<readonly Partition[]> {
    return mayCreate ? this.#created() : this.#found();
  }

  async reach<Reply>(
    { slot }: Pick<Partition, "slot">,
    work: (primary: Connection) => Promise<Reply>,
    isHurried = false,
  ): Promise<Reply> {
    const giveUpAt = performance.now() + MOVE_WAIT_MS;
    for (let tries = 0; ; tries++) {
      const primary = this.#primaryOf(slot) ?? (await this.#remap().then(() => this.#primaryOf(slot)));
      if (!primary)
        throw refusal(
          "store-unavailable",
          `No node of the cluster serves slot ${slot}. Run redis-cli --cluster check.`,
        );
      try {
        return await this.#watched(work(primary), primary, isHurried);
      } catch (error) {
        // These three say that the command was not run. An ASK is not followed: a partition moves as a whole.
        const redirection = /^(MOVED|ASK|TRYAGAIN) /.exec(messageOf(error))?.[1];
        const remapped = redirection === "TRYAGAIN" ? undefined : this.#remap().catch(() => {});
        const mayWait = isHurried ? redirection === "MOVED" && tries === 0 : performance.now() < giveUpAt;
        if (!redirection || !mayWait) throw translate(error, primary.url, this.#settings);
        await remapped;
        if (this.#primaryOf(slot) === primary) await sleep(Math.min(2 ** tries, MOVE_PAUSE_MS_MAX));
      }
    }
  }

  async primaries(): ReturnType<Layout["primaries"]> {
    const partitions = await this.#found();
    await this.#remap();
    const byUrl = new Map<string, Partition[]>();
    for (const partition of partitions) {
      const url = this.#primaryOf(partition.slot)?.url ?? this.#settings.urls[0];
      byUrl.set(url, [...(byUrl.get(url) ?? []), partition]);
    }
    return { byUrl, outdated: this.#outdated.signal };
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.close();
    this.#isClosed = true;
  }

  #primaryOf(slot: number): Connection | undefined {
    return this.#ranges.find(({ from, to }) => from <= slot && slot <= to)?.primary;
  }

  #watched<Reply>(call: Promise<Reply>, { url }: Connection, isHurried: boolean): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#remap().catch(() => {});
        if (isHurried) reject(refusal("store-unavailable", `Redis at ${redactUrl(url)} is slow to answer. Check it.`));
        else timer.refresh();
      }, SLOW_MS).unref();
      void call.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  #connectionTo(host: string, port: string | number): Connection {
    const url = new URL(this.#settings.urls[0]);
    url.hostname = host.includes(":") && !host.startsWith("[") ? `[${host}]` : host;
    url.port = String(port || 6379);
    const connection = this.#connections.get(url.host) ?? new Connection(url.href, this.#settings);
    this.#connections.set(url.host, connection);
    if (this.#isClosed) connection.close();
    return connection;
  }

  /** Calls that fail together share one reading of the map. */
  #remap(): Promise<void> {
    return (this.#mapping ??= this.#readMap().finally(() => {
      const forget = () => (this.#mapping = undefined);
      if (this.#ranges.length === 0) forget();
      else setTimeout(forget, MAP_AGE_MS_MIN).unref();
    }));
  }

  async #readMap(): Promise<void> {
    const before = this.#ranges;
    const nodes = [...new Set([...this.#seeds, ...before.map(({ primary }) => primary), ...this.#replicas])];
    const ask = (node: Connection) =>
      node
        .use(({ client }) => client.call("cluster", "slots"))
        .then(
          (reply) => ({ reply: reply as SlotsReply, asked: new URL(node.url).hostname }),
          (error: unknown) => Promise.reject(translate(error, node.url, this.#settings)),
        );
    // A few at a time, in no fixed order, so that neither a dead node nor one with an old map always has the say.
    const shuffled = nodes.map((node) => ({ node, order: Math.random() })).sort((a, b) => a.order - b.order);
    const askAny = (some: typeof shuffled) => Promise.any(some.map(({ node }) => ask(node)));
    const { reply, asked } = await askAny(shuffled.slice(0, 3))
      .catch((error: unknown) => (nodes.length > 3 ? askAny(shuffled) : Promise.reject(error)))
      .catch(({ errors }: AggregateError) => Promise.reject(errors[0]));

    const nodeAt = ([host, port]: Address) => this.#connectionTo(host && host !== "?" ? host : asked, port);
    this.#ranges = reply
      .map(([from, to, primary]) => ({ from, to, primary: nodeAt(primary) }))
      .sort((a, b) => a.from - b.from);
    this.#replicas = reply.flatMap(([, , , ...replicas]) => replicas.map(nodeAt));
    const textOf = (ranges: readonly Range[]) => ranges.map(({ from, to, primary }) => [from, to, primary.url]).join();
    if (textOf(before) === textOf(this.#ranges)) return;
    for (const { primary } of before) if (!this.#ranges.some((range) => range.primary === primary)) primary.drop();
    this.#outdated.abort();
    this.#outdated = new AbortController();
  }

  async #readPartitions(mayCreate: boolean): Promise<readonly Partition[]> {
    const { prefix, partitions, replicas, urls } = this.#settings;
    const key = `${prefix}partitions`;
    const stored = await this.reach({ slot: slotOf(key) }, (primary) =>
      primary.use(async ({ client, replicated }) => {
        const isNew = mayCreate && (await client.get(key)) === null;
        if (isNew) await client.set(key, partitions ?? DEFAULT_PARTITIONS, "NX");
        if (isNew && replicas > 0) await replicated(undefined);
        return client.get(key);
      }),
    );
    if (stored === null) throw notSetUpError(urls[0], prefix);
    if (!/^[1-9]\d{0,3}$/.test(stored)) {
      throw refusal(
        "store-refused",
        `The key ${quote(key)} holds ${quote(stored)}, and not a number of partitions. Use another prefix.`,
      );
    }
    if (partitions !== undefined && partitions !== Number(stored)) {
      throw refusal(
        "store-refused",
        `The store under the prefix ${quote(prefix)} has ${stored} partitions, and cannot be given ${partitions}. Leave the option out.`,
      );
    }
    // A primary that is down is checked when it is first written to.
    if (mayCreate) for (const { primary } of this.#ranges) primary.checkSettings().catch(() => {});
    return (this.#partitions ??= partitionsOf(prefix, Number(stored)));
  }
}
