import { executeRun, workflow } from "dacapo";
import { SqliteEventStore } from "dacapo/sqlite";

const double = workflow("double", (ctx, n: number) => ctx.step("double", () => 2 * n));
const store = new SqliteEventStore(":memory:");

// @ts-expect-error: the types are dacapo's, and not `any`.
export const mistyped = () => executeRun({ workflow: double, runId: "d", store, input: "21" });

void executeRun({ workflow: double, runId: "d", store, input: 21 }).then(({ output }) => console.log(output));
