import { useEffect, useState } from "preact/hooks";

/** A value outside the component tree, which components can follow. */
export interface Cell<Value> {
  get(): Value;
  set(value: Value): void;
  subscribe(listener: () => void): () => void;
}

export function cell<Value>(value: Value): Cell<Value> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      if (Object.is(next, value)) return;
      value = next;
      for (const listener of [...listeners]) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

export function useCell<Value>(source: Cell<Value>): Value {
  const [, setSeen] = useState(source.get());
  useEffect(() => {
    const follow = () => setSeen(() => source.get());
    follow();
    return source.subscribe(follow);
  }, [source]);
  return source.get();
}

/** Text that the browser keeps between visits. Where it refuses to, the text lasts as long as the page. */
export function storedText(name: string): Cell<string> {
  const key = `dacapo.${name}`;
  const text = cell("");
  try {
    text.set(localStorage.getItem(key) ?? "");
    text.subscribe(() => (text.get() ? localStorage.setItem(key, text.get()) : localStorage.removeItem(key)));
    // Other tabs follow, so signing out in one signs out of all. A null key means that everything was cleared.
    addEventListener("storage", (event) => (event.key ?? key) === key && text.set(localStorage.getItem(key) ?? ""));
  } catch {}
  return text;
}
