export type * from "../core/store/contract.ts";
export { INTERNAL_PREFIX, RUN_STATUSES } from "../core/store/contract.ts";
export * from "../core/store/rules.ts";
