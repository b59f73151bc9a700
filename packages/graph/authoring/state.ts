import { ChangeBuilder } from "../storing/changes.ts";
import { Codec } from "./codec.ts";
import { misuse, show } from "../errors.ts";
import type { InterruptRequest } from "./requests.ts";
import type { Change, Identity } from "../storing/wire.ts";

export type WorkflowStatus = "running" | "suspended" | "completed" | "failed";

export interface RunInfo extends Identity {
  readonly status: WorkflowStatus;
  readonly executionAttempt: number | null;
  readonly interrupt: InterruptRequest | null;
}

/** A state's data: stored values, of which only those that are asked for are copied and later compared. */
class StateData {
  readonly #stored: ReadonlyMap<string, unknown>;
  readonly #codec: Codec;
  /** `undefined` marks a deleted key. */
  readonly #live = new Map<string, unknown>();
  readonly #appended = new Map<string, unknown[]>();
  readonly run: RunInfo | null;

  constructor(stored: ReadonlyMap<string, unknown>, codec: Codec, run: RunInfo | null) {
    this.#stored = stored;
    this.#codec = codec;
    this.run = run;
  }

  get(key: string): unknown {
    if (!this.#live.has(key) && this.#stored.has(key)) {
      const value = this.#codec.decode(this.#stored.get(key));
      const appended = this.#appended.get(key);
      this.set(key, appended ? (value as unknown[]).concat(appended) : value);
    }
    return this.#live.get(key);
  }

  set(key: string, value: unknown): void {
    if (typeof key !== "string") throw misuse(`The state key is ${show(key)}. Pass a string.`);
    this.#appended.delete(key);
    this.#live.set(key, value);
  }

  has(key: string): boolean {
    return this.#live.has(key) ? this.#live.get(key) !== undefined : this.#stored.has(key);
  }

  keys(): string[] {
    return [...new Set([...this.#stored.keys(), ...this.#live.keys()])].filter((key) => this.has(key));
  }

  append(key: string, items: readonly unknown[]): void {
    if (!this.#live.has(key) && Array.isArray(this.#stored.get(key))) {
      return void this.#appended.set(key, (this.#appended.get(key) ?? []).concat(items));
    }
    const list = this.get(key) ?? [];
    if (!Array.isArray(list)) throw misuse(`The state's ${show(key)} is ${show(list)}. Append only to an array.`);
    list.push(...items);
    this.set(key, list);
  }

  change(): Change | undefined {
    const builder = new ChangeBuilder();
    for (const [key, value] of this.#live) builder.compare(key, this.#stored.get(key), this.#codec.encode(value));
    for (const [key, items] of this.#appended) builder.append(key, this.#codec.encodeItems(items));
    return builder.build();
  }
}

const DATA = Symbol.for("dacapo.graph.state");
const NO_CODEC = new Codec(null);

const dataOf = (state: object): StateData => (state as { [DATA]: StateData })[DATA];
const attach = (state: object, value: StateData) => Object.defineProperty(state, DATA, { value, configurable: true });

/** The keys of a typed state, and none of an untyped one. */
type Declared<Data> = string extends keyof Data ? never : keyof Data & string;
type Undeclared<Data> = string extends keyof Data ? string : never;
type ItemOf<List> = unknown extends List ? unknown : List extends readonly (infer Item)[] ? Item : never;

/** What a run knows. `Data` types its keys; a subclass's own fields are kept as keys too. */
export class WorkflowState<Data extends object = Record<string, unknown>> {
  constructor(data?: NoInfer<Partial<Data>>) {
    if (data !== undefined && (typeof data !== "object" || data === null || Symbol.iterator in data)) {
      throw misuse(`The state's data is ${show(data)}. Pass a plain object.`);
    }
    attach(this, new StateData(new Map(), NO_CODEC, null));
    for (const [key, value] of Object.entries(data ?? {})) dataOf(this).set(key, value);
  }

  /** The value, or `fallback` where it is missing or null. Changing it in place changes the state. */
  get<Key extends Declared<Data>>(key: Key): Data[Key];
  get<Key extends Declared<Data>>(key: Key, fallback: NonNullable<Data[Key]>): NonNullable<Data[Key]>;
  get(key: Undeclared<Data>, fallback: number): number;
  get(key: Undeclared<Data>, fallback: string): string;
  get(key: Undeclared<Data>, fallback: boolean): boolean;
  get<Value = unknown>(key: Undeclared<Data>, fallback?: Value): Value;
  get(key: string, fallback?: unknown): unknown {
    const value = dataOf(this).get(key);
    return fallback === undefined ? value : (value ?? fallback);
  }

  set<Key extends keyof Data & string>(key: Key, value: Data[Key]): this {
    dataOf(this).set(key, value);
    return this;
  }

  /** Adds to an array, which it creates if need be, without reading the items that are there. */
  append<Key extends keyof Data & string>(key: Key, ...items: ItemOf<Data[Key]>[]): this {
    dataOf(this).append(key, items);
    return this;
  }

  has(key: string): boolean {
    return dataOf(this).has(key);
  }

  delete(key: keyof Data & string): this {
    dataOf(this).set(key, undefined);
    return this;
  }

  only<Key extends keyof Data & string>(keys: readonly Key[]): Pick<Data, Key> {
    const data = dataOf(this);
    return Object.fromEntries(keys.filter((key) => data.has(key)).map((key) => [key, data.get(key)])) as never;
  }

  except(keys: readonly string[]): Partial<Data> {
    const all = dataOf(this).keys();
    return this.only(all.filter((key) => !keys.includes(key)) as never[]) as never;
  }

  all(): Data {
    return this.except([]) as Data;
  }

  toJSON(): Data {
    return this.all();
  }

  isInterrupted(): boolean {
    return this.getStatus() === "suspended";
  }

  getInterruptRequest(): InterruptRequest | null {
    return dataOf(this).run?.interrupt ?? null;
  }

  /** This and the next three are null on a state that no run has handed out. */
  getStatus(): WorkflowStatus | null {
    return dataOf(this).run?.status ?? null;
  }

  getWorkflowId(): string | null {
    return dataOf(this).run?.workflowId ?? null;
  }

  getRunId(): string | null {
    return dataOf(this).run?.runId ?? null;
  }

  /** From 1. Also null while a `Scheduler` runs the graph: ask `inspect()` there. */
  getExecutionAttempt(): number | null {
    return dataOf(this).run?.executionAttempt ?? null;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): object {
    return this.all();
  }
}

/** Any `WorkflowState`, whatever its `Data`. */
export interface AnyState {
  all(): object;
  isInterrupted(): boolean;
  getInterruptRequest(): InterruptRequest | null;
}

export const isState = (value: unknown): value is WorkflowState => DATA in Object(value);

export const changeOf = (state: AnyState): Change | undefined => dataOf(state).change();

/** A subclass's own fields. Functions among them are behaviour. */
const fieldsOf = (state: object) => Object.entries(state).filter(([, value]) => typeof value !== "function");

/** What a state seeds a run with. */
export const seededWith = (state: AnyState, data: object | undefined): Record<string, unknown> => ({
  ...Object.fromEntries(fieldsOf(state)),
  ...state.all(),
  ...data,
});

function blankLike(model: AnyState): object {
  try {
    return Reflect.construct(model.constructor, []) as object;
  } catch {
    // The constructor needs arguments, which cannot be known here. What it stored is in the run's data.
    return Object.create(Object.getPrototypeOf(model) as object) as object;
  }
}

/** A state of the model's class over stored data, which it never changes. */
export function stateOver<State extends AnyState>(
  model: State,
  stored: ReadonlyMap<string, unknown>,
  codec: Codec,
  run: RunInfo | null,
): State {
  const data = new StateData(stored, codec, run);
  const state = attach(blankLike(model), data);
  for (const [key] of fieldsOf(model)) {
    Object.defineProperty(state, key, {
      get: () => data.get(key),
      set(value) {
        data.set(key, value);
      },
      enumerable: true,
      configurable: true,
    });
  }
  return state as State;
}
