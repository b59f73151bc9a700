import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { storeConformance } from "../../testing/conformance/index.ts";
import { SqliteEventStore } from "./index.ts";

const folder = mkdtempSync(join(tmpdir(), "dacapo-sqlite-"));
let files = 0;
const freshPath = () => join(folder, `${files++}.db`);
afterAll(() => rmSync(folder, { recursive: true }));

storeConformance("SqliteEventStore", (options) => new SqliteEventStore(freshPath(), options));
