import { afterAll } from "vitest";
import { releaseDatabases } from "./servers/databases.ts";

afterAll(releaseDatabases);
