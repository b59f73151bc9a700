const RECENT_MAX = 2000;

/** Keeps what was used last. What it drops is made again when it is next needed. */
export function recent<Value>(make: (name: string) => Value): (name: string) => Value {
  const values = new Map<string, Value>();
  return (name) => {
    const value = values.get(name) ?? make(name);
    values.delete(name);
    values.set(name, value);
    if (values.size > RECENT_MAX) values.delete(values.keys().next().value as string);
    return value;
  };
}

/** The key's value, which is made and put in if there is none. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}
