import { useCell } from "../cell.ts";
import { staleViews } from "../server.ts";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

/** Whether what the page shows is still being confirmed by the server. */
export function Freshness() {
  const times = [...useCell(staleViews).values()];
  return (
    <span class={times.length > 0 ? "live is-off" : "live"} role="status">
      {times.length > 0 ? `Stale since ${CLOCK.format(Math.min(...times))}` : "Live"}
    </span>
  );
}
