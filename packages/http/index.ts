export type { Access, Authorize } from "./access.ts";
export { type ApiHandlerOptions, createApiHandler } from "./handler.ts";
export { toNodeListener } from "./node.ts";
