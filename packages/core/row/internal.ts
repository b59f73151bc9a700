import { INTERNAL_PREFIX } from "../store/contract.ts";

/** Whether dacapo runs this workflow for its own ends, out of sight of users' listings, hooks and metrics. */
export const isInternal = (workflow: string): boolean => workflow.startsWith(INTERNAL_PREFIX);
