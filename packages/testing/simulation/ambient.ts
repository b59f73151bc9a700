import { AsyncLocalStorage, createHook } from "node:async_hooks";
import { fileURLToPath } from "node:url";

// While a simulation runs, the globals through which workflow code can go wrong report to a watcher.
// Called from anywhere else, step bodies included, they behave as before.

export interface Watcher {
  /** `call` reads as in `Date.now() at /app/order.ts:12:7`. */
  random(call: string): number;
  now(call: string): number;
  /** A timer or a request, which the log knows nothing of. */
  foreign(call: string): void;
  race(call: string, arms: readonly unknown[], endsOnRejection: boolean): void;
}

const current = new AsyncLocalStorage<Watcher | undefined>();

export const watched = <Value>(watcher: Watcher | undefined, code: () => Value): Value => current.run(watcher, code);

type AnyFunction = (...args: never[]) => unknown;

const isLibrary = (place: string) => /[\\/]node_modules[\\/]|^node:/.test(place);

/** The `file:line:column` of each caller of `callee`, innermost first. */
function callersOf(callee: AnyFunction): string[] {
  const holder = { stack: "" };
  // A source map hook may use the globals that are being watched.
  const stack = watched(undefined, () => (Error.captureStackTrace(holder, callee), String(holder.stack)));
  return stack.split("\n").flatMap((line) => {
    const [, inParentheses, bare] = /^\s*at (?:async )?(?:.*? \((.+:\d+:\d+)\)|(.+:\d+:\d+))$/.exec(line) ?? [];
    const place = inParentheses ?? bare;
    if (place === undefined) return [];
    return place.startsWith("file://") ? fileURLToPath(place.replace(/\?[^:]*/, "")) : place;
  });
}

function describeCall(name: string, callee: AnyFunction): string {
  const callers = callersOf(callee);
  const place = callers.find((each) => !isLibrary(each)) ?? callers[0];
  return place === undefined ? name : `${name} at ${place}`;
}

/** Returns the arguments to go on with, or the value to answer with. */
type Intercept = (watcher: Watcher, args: unknown[], callee: AnyFunction) => unknown[] | number;

function replace(owner: object, key: string, trap: "apply" | "construct", intercept: Intercept): () => void {
  const original: unknown = Reflect.get(owner, key);
  if (typeof original !== "function") return () => {};
  function apply(target: AnyFunction, self: unknown, args: unknown[]): unknown {
    const watcher = current.getStore();
    const answer = watcher ? intercept(watcher, args, apply) : args;
    return typeof answer === "number" ? answer : Reflect.apply(target, self, answer);
  }
  function construct(target: AnyFunction, args: unknown[], newTarget: AnyFunction): object {
    const watcher = current.getStore();
    return Reflect.construct(
      target,
      watcher ? [intercept(watcher, args, construct)].flat() : args,
      newTarget,
    ) as object;
  }
  const proxy = new Proxy(original as AnyFunction, trap === "apply" ? { apply } : { construct });
  Reflect.set(owner, key, proxy);
  return () => void (Reflect.get(owner, key) === proxy && Reflect.set(owner, key, original));
}

function replaceAll(): (() => void)[] {
  const foreign = (name: string) =>
    replace(globalThis, name, "apply", (watcher, args, callee) => {
      // A logger that flushes by a timer is no fault of the workflow.
      const [caller] = callersOf(callee);
      if (caller !== undefined && !isLibrary(caller)) watcher.foreign(`${name}() at ${caller}`);
      return args;
    });
  const race = (name: "race" | "any") =>
    replace(Promise, name, "apply", (watcher, args, callee) => {
      if (Array.isArray(args[0])) watcher.race(describeCall(`Promise.${name}()`, callee), args[0], name === "race");
      return args;
    });
  return [
    replace(Math, "random", "apply", (watcher, _, callee) => watcher.random(describeCall("Math.random()", callee))),
    replace(Date, "now", "apply", (watcher, _, callee) => watcher.now(describeCall("Date.now()", callee))),
    replace(globalThis, "Date", "construct", (watcher, args, callee) =>
      args.length === 0 ? watcher.now(describeCall("new Date()", callee)) : args,
    ),
    ...["setTimeout", "setInterval", "setImmediate", "fetch"].map(foreign),
    race("race"),
    race("any"),
  ];
}

let users = 0;
let restorers: (() => void)[] = [];

/** Simulations may overlap: the last to end puts the globals back. */
export async function withWatchedGlobals<Value>(work: () => Promise<Value>): Promise<Value> {
  if (users++ === 0) restorers = replaceAll();
  try {
    return await work();
  } finally {
    if (--users === 0) for (const restore of restorers.toReversed()) restore();
  }
}

/** Async resources that end within the turn. */
const INSTANT = new Set(["PROMISE", "Microtask", "TickObject"]);

/** Also reports every other timer and I/O that workflow code begins. It slows all promises, so it is for one run. */
export async function withWatchedIo<Value>(work: () => Promise<Value>): Promise<Value> {
  function init(_: number, type: string): void {
    const watcher = INSTANT.has(type) ? undefined : current.getStore();
    const callers = watcher ? callersOf(init) : [];
    const place = callers.find((each) => !isLibrary(each));
    if (place === undefined || callers.some((each) => each.startsWith("node:internal/console"))) return;
    watcher?.foreign(`a timer or I/O at ${place}`);
  }
  const hook = createHook({ init }).enable();
  try {
    return await work();
  } finally {
    hook.disable();
  }
}
