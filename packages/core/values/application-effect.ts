import type * as EffectSchema from "effect/Schema";
import { refusal } from "../errors.ts";

/**
 * The Schema module of the application's own Effect, for the schemas that it made. The build leaves this import to
 * the application, and bundles the Effect that dacapo uses for itself.
 */
export async function applicationSchema(): Promise<typeof EffectSchema> {
  try {
    return await import("effect/Schema");
  } catch (error) {
    throw refusal("unsupported", "An Effect Schema needs the package effect beside dacapo: npm install effect", error);
  }
}
