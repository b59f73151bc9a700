import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const LOOPBACK = "127.0.0.1";

/** In what a client sends: the end of a transaction, or a write that is one by itself. */
const COMMITS = {
  transaction: /\bcommit\b/i,
  step: /step-completed/,
  delivery: /event-received/,
  start: /run-started/,
};
const LISTENS = /\b(listen|subscribe)\b/i;

export type CommitKind = keyof typeof COMMITS;
export const COMMIT_KINDS = Object.keys(COMMITS) as CommitKind[];

/** With pipelining, the first answer may be to an earlier command, so the cut waits a little longer. */
const ANSWER_GRACE_MS = 20;

interface Link {
  readonly client: Socket;
  readonly server: Socket;
  listens: boolean;
}

const cut = ({ client, server }: Link) => [client, server].forEach((socket) => socket.destroy());

/** Stands between the cast and a database, on loopback. */
export class Proxy {
  /** The kind of each commit whose answer was lost. */
  readonly answersLost: CommitKind[] = [];
  readonly #links = new Set<Link>();
  readonly #armed = new Set<CommitKind>();
  readonly #listeners: Server[] = [];

  /** Returns the URL to use in place of `url`. One proxy may stand before several servers. */
  async open(url: string): Promise<string> {
    const target = new URL(url);
    const port = Number(target.port);
    const listener = createServer({ noDelay: true });
    this.#listeners.push(listener);
    listener.on("connection", (client) => this.#link(client, connect({ port, host: LOOPBACK, noDelay: true })));
    await once(listener.listen(0, LOOPBACK), "listening");
    target.port = String((listener.address() as AddressInfo).port);
    return target.href;
  }

  /** Each returns how many connections it cut. */
  cutAll(): number {
    return [...this.#links].map(cut).length;
  }

  cutListeners(): number {
    return [...this.#links].filter((link) => link.listens).map(cut).length;
  }

  /** The next commit of each kind reaches the database, and its connection is cut in place of the answer. */
  loseAnswers(kinds: readonly CommitKind[]): void {
    for (const kind of kinds) this.#armed.add(kind);
  }

  /** Holds up what some clients send, so that it arrives after their leases have ended. */
  async stall(choose: () => boolean, ms: number): Promise<void> {
    const stalled = [...this.#links].filter(choose);
    for (const { client } of stalled) client.pause();
    await sleep(ms);
    for (const { client } of stalled) client.resume();
  }

  close(): void {
    for (const listener of this.#listeners) listener.close();
    this.cutAll();
  }

  #link(client: Socket, server: Socket): void {
    const link: Link = { client, server, listens: false };
    this.#links.add(link);
    let doomed = false;
    client.on("data", (data: Buffer) => {
      if (doomed) return;
      server.write(data);
      const text = data.toString("latin1");
      link.listens ||= LISTENS.test(text);
      const kind = [...this.#armed].find((each) => COMMITS[each].test(text));
      if (kind === undefined) return;
      this.#armed.delete(kind);
      doomed = true;
      server.once("data", () => {
        this.answersLost.push(kind);
        setTimeout(cut, ANSWER_GRACE_MS, link);
      });
    });
    server.on("data", (data: Buffer) => doomed || client.write(data));
    // What was sent before a process died still arrives, as it would over a network.
    client.on("error", () => {}).on("close", () => server.end());
    server.on("error", () => {}).on("close", () => (this.#links.delete(link), client.end()));
  }
}
