import { createRequire } from "node:module";
import { join } from "node:path";
import { installRelease, PREVIOUS_RELEASE } from "../../../packages/dev/releases/install.ts";
import { enginesOf } from "./driving.ts";

const load = createRequire(join(installRelease(PREVIOUS_RELEASE), "package.json"));
const { PostgresEventStore } = load("dacapo/postgres") as typeof import("dacapo/postgres");

export const { direct, scheduled } = enginesOf(load("dacapo"), (url) => new PostgresEventStore(url));
