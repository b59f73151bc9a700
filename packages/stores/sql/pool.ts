import { refusal } from "../../core/errors.ts";
import { closedError } from "../shared/lifecycle.ts";
import { Slots } from "./slots.ts";

export interface Pooled {
  readonly isUsable: boolean;
  /** Whether the connection keeps the process alive. */
  hold(held: boolean): void;
  close(): void;
}

export interface PoolOptions<Connection> {
  readonly connect: () => Promise<Connection>;
  readonly size: number;
  /** A connection that has been idle this long is closed. */
  readonly idleMs: number;
  /** How long a caller waits for its turn. Default: for ever. */
  readonly waitMs?: number;
  readonly where: string;
}

/** Connections that are opened on demand, and that let the process end while they are idle. */
export class Pool<Connection extends Pooled> {
  readonly #options: PoolOptions<Connection>;
  readonly #slots: Slots;
  readonly #idle: { readonly connection: Connection; readonly since: number }[] = [];
  readonly #busy = new Set<Connection>();
  #sweeper: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(options: PoolOptions<Connection>) {
    this.#options = options;
    this.#slots = new Slots(options.size);
  }

  async use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const connection = await this.acquire();
    try {
      return await work(connection);
    } finally {
      this.release(connection);
    }
  }

  async acquire(): Promise<Connection> {
    const { connect, size, waitMs, where } = this.#options;
    if (!this.#slots.tryTake() && !(await this.#slots.take(waitMs))) {
      throw refusal("store-unavailable", `${where} kept all ${size} connections busy. Check it, or raise poolSize.`);
    }
    try {
      if (this.#closed) throw closedError();
      const connection = this.#reuse() ?? (await connect());
      if (this.#closed) {
        connection.close();
        throw closedError();
      }
      connection.hold(true);
      this.#busy.add(connection);
      return connection;
    } catch (error) {
      this.#slots.give();
      throw error;
    }
  }

  release(connection: Connection): void {
    this.#busy.delete(connection);
    if (connection.isUsable && !this.#closed) {
      connection.hold(false);
      this.#idle.push({ connection, since: performance.now() });
      this.#sweeper ??= setInterval(() => this.#sweep(), this.#options.idleMs / 2).unref();
    } else connection.close();
    this.#slots.give();
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#sweeper);
    for (const { connection } of this.#idle.splice(0)) connection.close();
    for (const connection of this.#busy) connection.close();
  }

  /** The most recently used, so that the others can age and close. */
  #reuse(): Connection | undefined {
    // Also here, because timers stand still in a process that is suspended between requests.
    this.#sweep();
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
      if (idle.connection.isUsable) return idle.connection;
      idle.connection.close();
    }
    return undefined;
  }

  #sweep(): void {
    const oldest = performance.now() - this.#options.idleMs;
    while (this.#idle[0] && this.#idle[0].since < oldest) this.#idle.shift()?.connection.close();
  }
}
