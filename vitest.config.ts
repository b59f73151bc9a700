import { defineConfig } from "vitest/config";
import projects from "./vitest.workspace.ts";

// Vitest 5 ignores a workspace file unless it is passed in here.
export default defineConfig({ test: { projects } });
