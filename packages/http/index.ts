export type { Access, Authorize } from "./access.ts";
export { createApiHandler } from "./handler.ts";
export { toNodeListener } from "./node.ts";
export type { ApiHandlerOptions } from "./options.ts";
