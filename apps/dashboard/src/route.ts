import { cell } from "./cell.ts";
import { type Query, withQuery } from "./server.ts";

// Everything that a link should carry is in the fragment, so the page also works under a proxy's prefix.

const PAGES = ["runs", "approvals", "overview", "schedules"] as const;

export interface Route {
  readonly page: "run" | (typeof PAGES)[number];
  readonly runId: string;
  readonly query: Query;
}

function parse(hash: string): Route {
  const [, path = "", search = ""] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const query = Object.fromEntries(new URLSearchParams(search));
  const encodedId = /^\/runs\/(.+)$/s.exec(path)?.[1];
  if (encodedId === undefined) return { page: PAGES.find((page) => path === `/${page}`) ?? "runs", runId: "", query };
  try {
    return { page: "run", runId: decodeURIComponent(encodedId), query };
  } catch {
    return { page: "run", runId: encodedId, query };
  }
}

export const route = cell(parse(location.hash));
addEventListener("hashchange", () => route.set(parse(location.hash)));

/** The list of runs as it was last filtered and paged, to go back to. */
export const lastList = cell("#/runs");
const rememberList = () => route.get().page === "runs" && lastList.set(withQuery("#/runs", route.get().query));
route.subscribe(rememberList);
rememberList();

export const runsLink = (query: Query = {}): string => withQuery("#/runs", query);
export const approvalsLink = (query: Query = {}): string => withQuery("#/approvals", query);
export const overviewLink = (query: Query = {}): string => withQuery("#/overview", query);
export const schedulesLink = (query: Query = {}): string => withQuery("#/schedules", query);
export const runLink = (runId: string, query: Query = {}): string =>
  withQuery(`#/runs/${encodeURIComponent(runId)}`, query);

export function go(link: string): void {
  location.hash = link;
}

/** Changes the link without adding to the browser's history. */
export function replace(link: string): void {
  route.set(parse(link));
  // Safari throws after a hundred calls in a few seconds, as from a held key.
  try {
    history.replaceState(null, "", link);
  } catch {}
}
