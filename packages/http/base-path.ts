import { refusal, show } from "../core/errors.ts";

export function checkBasePath(basePath: unknown): string {
  if (typeof basePath === "string" && /^(\/[\w.~-]+)*\/?$/.test(basePath)) return basePath.replace(/\/$/, "");
  throw refusal("bad-request", `The basePath is ${show(basePath)}. Pass a path such as "/api".`);
}
