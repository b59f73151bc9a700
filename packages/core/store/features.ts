import { refusal, type WorkflowError } from "../errors.ts";
import type { StoreFeatures } from "./contract.ts";

export type FeatureName = Exclude<keyof StoreFeatures, "sweep">;

export function missingFeature(name: FeatureName, neededBy: string): WorkflowError {
  return refusal(
    "unsupported",
    `${neededBy} needs the store feature "${name}", which this store lacks. ` +
      "Use the Postgres, MySQL, SQLite, Redis, file or memory store, or add the feature to yours.",
  );
}

/** `neededBy` begins the sentence of the 501, as in "A step's rate". */
export function requireFeature<Features extends Partial<Record<Name, unknown>>, Name extends FeatureName>(
  store: { readonly features?: Features | undefined },
  name: Name,
  neededBy: string,
): NonNullable<Features[Name]> {
  const feature = store.features?.[name];
  if (!feature) throw missingFeature(name, neededBy);
  return feature;
}
