import { createRequire } from "node:module";
import type * as Otel from "@opentelemetry/api";

export type Api = typeof Otel;

export const SCOPE = "dacapo";

/** Where every copy of the OpenTelemetry API keeps what an SDK has registered. */
const REGISTRY = Symbol.for("opentelemetry.js.api.1");

let loaded: Api | null | undefined;

/** The API, once an SDK has registered for this signal. Until then nothing is loaded, and this is one lookup. */
export function apiFor(signal: "trace" | "metrics"): Api | undefined {
  const registry = (globalThis as { [REGISTRY]?: Record<string, unknown> })[REGISTRY];
  if (registry?.[signal] === undefined) return undefined;
  if (loaded === undefined) {
    try {
      loaded = createRequire(import.meta.url)("@opentelemetry/api") as Api;
    } catch {
      // The SDK has a copy that we cannot reach. The docs ask for it as a direct dependency.
      loaded = null;
    }
  }
  return loaded ?? undefined;
}
