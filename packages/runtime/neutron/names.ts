import { WIRE_VERSION } from "../../core/log/events.ts";

// Small names that programs written for @neutron-build/workflow import.

/** The `v` of every event that this release writes. */
export const WIRE_FORMAT_VERSION: number = WIRE_VERSION;

/** Always false: a run parks without throwing, so a `catch` has no suspension to pass on. */
export const isSuspension = (_thrown: unknown): boolean => false;
