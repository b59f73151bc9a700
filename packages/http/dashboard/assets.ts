import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { refusal } from "../../core/errors.ts";

// By the package's name, since this module is elsewhere in the build than in the source.
const pathOf = (name: string) =>
  join(createRequire(import.meta.url).resolve("dacapo/package.json"), "../dist/dashboard", name);

const FILES = new Map([
  ["/", ["index.html", "text/html; charset=utf-8"]],
  ["/app.js", ["app.js", "text/javascript; charset=utf-8"]],
  ["/app.css", ["app.css", "text/css; charset=utf-8"]],
  ["/icon.svg", ["icon.svg", "image/svg+xml"]],
] as const);

/** The page's file at this path, if it is one. */
export async function assetAt(pathname: string): Promise<Response | undefined> {
  const [name, type] = FILES.get(pathname as "/") ?? [];
  if (name === undefined || type === undefined) return undefined;
  try {
    return new Response(await readFile(pathOf(name)), { headers: { "content-type": type } });
  } catch (error) {
    throw refusal("internal", `The dashboard's ${name} is missing. In a checkout, run "pnpm build".`, error);
  }
}
