import { type Schema, type SchemaCodec, type SchemaInput, type SchemaOutput, schemaCodec } from "../../dacapo/index.ts";
import { validateAtOnce } from "./event-schema.ts";
import { checkName, misuse, show } from "../errors.ts";
import { START, STOP } from "../storing/wire.ts";

/** What a node takes and returns. Its name routes it, and tells event types apart for the compiler. */
export interface Event<Name extends string = string> {
  getEventName(): Name;
}

export type EventClass<Instance extends Event = Event> = (abstract new (
  ...args: never
) => Instance) & {
  readonly eventName: string;
};

export interface EventSpec {
  readonly name: string;
  readonly schema?: Schema;
  readonly codec?: SchemaCodec;
  /** Present on parallel events. A function, so that it can name classes that are declared later. */
  readonly branches?: () => readonly EventClass[];
}

const SPEC = Symbol.for("dacapo.graph.event");
const SOURCE = Symbol.for("dacapo.graph.source");
const FORK = Symbol.for("dacapo.graph.fork");

export const NAME_CHARS_MAX = 128;

export const specOf = (event: unknown): EventSpec | undefined => (Object(event) as { [SPEC]?: EventSpec })[SPEC];

export const specOfClass = (eventClass: unknown): EventSpec | undefined =>
  typeof eventClass === "function" ? specOf(eventClass.prototype) : undefined;

/** What an event with a schema came from. A schema may transform, so its output cannot be validated a second time. */
type Source = { readonly given: unknown } | { readonly stored: unknown };

export const sourceOf = (event: Event): Source => (event as unknown as { [SOURCE]: Source })[SOURCE];

/** Defined rather than assigned, so that a field named `__proto__` stays a field. */
export function defineFields<Target extends object>(target: Target, fields: unknown): Target {
  for (const [key, value] of Object.entries(fields ?? {})) {
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  }
  return target;
}

export function fillEvent(event: object, fields: unknown, source?: Source): void {
  defineFields(event, fields);
  if (source) Object.defineProperty(event, SOURCE, { value: source });
}

export function eventClassOf<Name extends string>(
  spec: EventSpec & { readonly name: Name },
): { new (fields?: unknown): Event<Name>; readonly eventName: Name } {
  const { name, schema } = spec;
  class NamedEvent {
    static readonly eventName = name;

    constructor(fields: unknown = {}) {
      if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
        throw misuse(`The event ${show(name)} was given ${show(fields)}. Pass an object of fields.`);
      }
      const { output, given } = schema ? validateAtOnce(schema, fields, name) : { output: fields, given: undefined };
      fillEvent(this, output, schema && { given });
    }

    getEventName(): Name {
      return name;
    }
  }
  Object.defineProperty(NamedEvent.prototype, SPEC, { value: spec });
  return NamedEvent;
}

function checkEventName<Name extends string>(name: Name): Name {
  if (name === START || name === STOP) {
    throw misuse(`The event name ${show(name)} belongs to StartEvent or StopEvent. Choose another.`);
  }
  return checkName(name, "event's name", NAME_CHARS_MAX) as Name;
}

type FieldsArgument<Fields> = {} extends Fields ? [fields?: Fields] : [fields: Fields];

/**
 * The base of an event class: `class Paid extends Event("paid")<{ id: string }> {}`. The name is stored with runs.
 * With a schema, the fields are validated, and what JSON cannot hold survives.
 */
export function Event<const Name extends string>(
  name: Name,
): {
  new <Fields extends object = {}>(...fields: FieldsArgument<Fields>): Readonly<Fields> & Event<Name>;
  readonly eventName: Name;
};
export function Event<const Name extends string, S extends Schema>(
  name: Name,
  schema: S,
): {
  new (...fields: FieldsArgument<SchemaInput<S>>): Readonly<SchemaOutput<S>> & Event<Name>;
  readonly eventName: Name;
};
export function Event(name: string, schema?: Schema): unknown {
  checkEventName(name);
  if (schema === undefined) return eventClassOf({ name });
  return eventClassOf({ name, schema, codec: schemaCodec(schema, `event ${show(name)}`) });
}

const Start: { new (): Event<"start">; readonly eventName: "start" } = eventClassOf({ name: START });
const Stop: { new (): Event<"stop">; readonly eventName: "stop" } = eventClassOf({ name: STOP });

/** The first event of a run, unless the workflow names another. */
export class StartEvent extends Start {}

/** Ends the run, or a branch. Only a branch's result is kept. */
export class StopEvent<Result = unknown> extends Stop {
  readonly result: Result;

  constructor(result?: Result) {
    super();
    this.result = (result ?? null) as Result;
  }

  getResult(): Result {
    return this.result;
  }
}

/** Forks the run when a node returns it, and reaches the join node once every branch has stopped. */
export interface ParallelEvent<Name extends string = string, Results extends object = Record<string, unknown>>
  extends Event<Name> {
  /** The first event of each branch. */
  readonly branches: Readonly<Record<string, Event>>;
  /** What the branch gave its `StopEvent`. Throws for a name that has no result. */
  getResult<Branch extends keyof Results & string>(branch: Branch): Results[Branch];
  hasResult(branch: string): boolean;
  getAllResults(): Results;
}

interface Fork {
  readonly branches: Readonly<Record<string, Event>>;
  readonly results: ReadonlyMap<string, unknown>;
}

export const setFork = (event: object, fork: Fork): void => void Object.defineProperty(event, FORK, { value: fork });
const forkOf = (event: object): Fork => (event as { [FORK]: Fork })[FORK];

function checkBranches(name: string, branches: unknown): Fork["branches"] {
  const isNamed = typeof branches === "object" && branches !== null && !(Symbol.iterator in branches);
  if (!isNamed || specOf(branches)) {
    throw misuse(
      `The branches of ${show(name)} have no names. Pass an object, as in { left: new A(), right: new B() }.`,
    );
  }
  for (const [branch, first] of Object.entries(branches)) {
    checkName(branch, `name of a branch of ${show(name)}`, 255);
    if (!specOf(first)) throw misuse(`The branch ${show(branch)} of ${show(name)} is ${show(first)}. Pass an event.`);
  }
  return Object.freeze({ ...branches });
}

/**
 * The base of a parallel event class: `class Checks extends ParallelEvent("checks") {}`. Listing the events that its
 * `branches` begin with has them checked when the graph is built, and drawn in diagrams.
 */
export function ParallelEvent<const Name extends string>(
  name: Name,
  branches: readonly EventClass[] | (() => readonly EventClass[]) = [],
): {
  new <Results extends object = Record<string, unknown>>(
    branches: Readonly<Record<string, Event>>,
  ): ParallelEvent<Name, Results>;
  readonly eventName: Name;
} {
  const listed = typeof branches === "function" ? branches : () => branches;
  return class extends eventClassOf<string>({ name: checkEventName(name), branches: listed }) {
    constructor(given: unknown) {
      super();
      setFork(this, { branches: checkBranches(name, given), results: new Map() });
    }

    get branches(): Fork["branches"] {
      return forkOf(this).branches;
    }

    getResult(branch: string): unknown {
      const { results } = forkOf(this);
      if (results.has(branch)) return results.get(branch);
      const known = results.size > 0 ? `It has ${[...results.keys()].map(show).join(", ")}` : "Ask in the join node";
      throw misuse(`The event ${show(name)} has no result for the branch ${show(branch)}. ${known}.`);
    }

    hasResult(branch: string): boolean {
      return forkOf(this).results.has(branch);
    }

    getAllResults(): object {
      return Object.fromEntries(forkOf(this).results);
    }
  } as never;
}
