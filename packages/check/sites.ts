import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { SourceLine } from "./report.ts";

const FRAMES_MAX = 30;
const FRAME = /^\s*at (?:async )?(?:[^(]*\((.+):(\d+):\d+\)|(.+):(\d+):\d+)$/;

/** The folder of all our modules, in the source and in the build. There is none in an application's own bundle. */
const ownFolder = /^(.*[\\/](?:packages(?=[\\/]check[\\/]sites\.ts$)|dist(?:[\\/]cjs)?(?=[\\/]chunks[\\/])))/.exec(
  import.meta.url?.startsWith("file:") ? fileURLToPath(import.meta.url) : "",
)?.[1];
const OWN_TESTS = /\.test\.ts$|[\\/]fixtures[\\/]/;

function isUsers(file: string): boolean {
  if (file.startsWith("node:") || file.includes(`${sep}node_modules${sep}`)) return false;
  return ownFolder === undefined || !file.startsWith(ownFolder + sep) || OWN_TESTS.test(file);
}

/** The innermost frame of a stack that is in the user's own code, as `file:line`. */
export function siteIn(stack: unknown): string | undefined {
  if (typeof stack !== "string") return undefined;
  for (const frame of stack.split("\n")) {
    const match = FRAME.exec(frame);
    if (!match) continue;
    const place = match[1] ?? (match[3] as string);
    const file = place.startsWith("file://") ? fileURLToPath(place) : place;
    if (isUsers(file)) return `${file}:${match[2] ?? match[4]}`;
  }
  return undefined;
}

/** Reads the stack as text, which is the form that source maps are applied to. */
export function currentSite(): string | undefined {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES_MAX;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;
  return siteIn(stack);
}

export function parseSite(site: string | undefined): SourceLine | null {
  if (site === undefined) return null;
  const colon = site.lastIndexOf(":");
  return { file: site.slice(0, colon), line: Number(site.slice(colon + 1)) };
}
