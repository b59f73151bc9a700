import { useLayoutEffect } from "preact/hooks";
import { route } from "./route.ts";

// The browser restores a place before the page has loaded what was there, and so lands at the top.
history.scrollRestoration = "manual";

const places = new Map<string, number>();

/** Opens each `view` at its top, or, if it `isRemembered`, where it was left, as soon as it is tall enough. */
export function useScrollMemory(view: string, isRemembered: boolean): void {
  useLayoutEffect(() => {
    const wanted = isRemembered ? (places.get(view) ?? 0) : 0;
    const left = new AbortController();
    const { signal } = left;
    let isRestoring = true;
    const restore = () => {
      if (isRestoring) scrollTo(0, wanted);
      isRestoring &&= Math.abs(scrollY - wanted) > 1;
    };
    const growth = new ResizeObserver(restore);
    growth.observe(document.body);
    restore();
    for (const type of ["wheel", "touchstart", "keydown", "pointerdown"]) {
      addEventListener(type, () => (isRestoring = false), { signal, passive: true });
    }
    // By the time of the next render the old page is gone, and its place with it.
    const unsubscribe = route.subscribe(() => isRestoring || places.set(view, scrollY));
    return () => {
      left.abort();
      unsubscribe();
      growth.disconnect();
    };
  }, [view]);
}
