import type { Row } from "../shared.ts";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

const PATHS = {
  alert: "M8 2 1.5 13.5h13zM8 6.5v3M8 11.6v.1",
  check: "m3 8.5 3.2 3.2L13 4.8",
  child: "M4 2.5v5a2 2 0 0 0 2 2h7M10 6.5l3 3-3 3",
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  compensation: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  contrast: `${RING}v12.5M8 5h5.3M8 8h6M8 11h5.3`,
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  delivery: "M2 3.5h12v9H2zM2 4.5l6 4.5 6-4.5",
  info: `${RING}M8 7.5V11M8 5v.1`,
  keyboard: "M1.5 4h13v8h-13zM4.5 6.6h.1M7 6.6h.1M9.2 6.6h.1M11.5 6.6h.1M5.5 9.5h5",
  mark: "M4 14V2.5h8L10 5.5l2 3H4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.4 10.4 14 14",
  sleep: "M13.5 9.5A5.75 5.75 0 0 1 6.5 2.5a5.75 5.75 0 1 0 7 7",
  step: RING,
  "step-completed": `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  "step-failed": `${RING}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
  value: "M3 6h10.5M2.5 10H13M6.5 2.5l-1 11M10.5 2.5l-1 11",
  wait: "M4 2h8M4 14h8M5 2v2.5l6 7V14M11 2v2.5l-6 7V14",
};

export function iconOf({ kind, state }: Pick<Row, "kind" | "state">): keyof typeof PATHS {
  return kind === "step" && (state === "completed" || state === "failed") ? `step-${state}` : kind;
}

export function Icon({ name }: { readonly name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
