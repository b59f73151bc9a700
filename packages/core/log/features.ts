import type { CursorEvent } from "./events.ts";

// A `feature-required` event names one of these. A release that does not know the event or the name blocks the run,
// unharmed, where it would otherwise have run it wrongly.

/** Chosen when the run starts, and recorded again in each generation. */
export const RUN_FEATURES = ["flow", "tags", "schedule", "debounce", "onFailure", "successor", "fork"] as const;

/** Recorded in the generation that needs them, before the first event that does. */
const GENERATION_FEATURES = ["startAt", "scopes", "since", "rate", "compensate", "restart", "agents"] as const;

export type Feature = (typeof RUN_FEATURES)[number] | (typeof GENERATION_FEATURES)[number];

const KNOWN = new Set<string>([...RUN_FEATURES, ...GENERATION_FEATURES]);

export const isKnownFeature = (name: string): name is Feature => KNOWN.has(name);

/** True for an event that keeps its position and otherwise means nothing to a replay. */
export const isPassedOver = (event: CursorEvent): boolean => event.type === "feature-required" || "ignorable" in event;
