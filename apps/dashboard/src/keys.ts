import { useLayoutEffect, useRef } from "preact/hooks";

export type Bindings = Readonly<Record<string, (() => void) | false | undefined>>;

/** Single-key shortcuts. They rest while text is being typed or a dialog is open. */
export function useKeys(bindings: Bindings): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      const isTyping = (event.target as Element).closest("input:not([type=checkbox]), textarea, select");
      const action = latest.current[event.key];
      if (!action || isTyping || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

/** Moves the focus to the next or the previous of the elements that match. */
export function moveFocus(selector: string, by: 1 | -1): void {
  const items = [...document.querySelectorAll<HTMLElement>(selector)];
  const at = items.findIndex((item) => item.contains(document.activeElement));
  items[at === -1 ? 0 : at + by]?.focus();
}
