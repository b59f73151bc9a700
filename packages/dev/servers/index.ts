// Outside vitest, import server.ts, databases.ts and programs.ts directly.
export { type DatabaseKind, freshDatabase } from "./databases.ts";
export { describeWith } from "./describe-with.ts";
export { findProgram, type Program } from "./programs.ts";
export type { ServerKind } from "./recipes.ts";
export { type Server, type ServerOptions, startServer } from "./server.ts";
