import { refusal } from "../../core/errors.ts";

/** Loads an optional peer: `loadDriver("mysql2", "dacapo/mysql", () => import("mysql2"))`. */
export async function loadDriver<Module>(name: string, neededBy: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    const code = error instanceof Error && "code" in error ? error.code : undefined;
    if (code !== "ERR_MODULE_NOT_FOUND" && code !== "MODULE_NOT_FOUND") throw error;
    throw refusal("store-refused", `${neededBy} needs the package ${name}. Install it: npm install ${name}`, error);
  }
}
