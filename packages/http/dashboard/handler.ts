import { quote, refusal, WorkflowError } from "../../core/errors.ts";
import { tokenCheck } from "../access.ts";
import { createApiHandler } from "../handler.ts";
import type { EndpointOptions } from "../options.ts";
import { errorResponse, type Handler, logError } from "../responses.ts";
import { problemResponse } from "../../runtime/webhook/web.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { nowOf } from "../../runtime/verbs/store.ts";
import { activityOf } from "./activity.ts";
import { assetAt } from "./assets.ts";
import { checkHost, checkOrigin } from "./origin.ts";
import { countsView, runsView, selectionView } from "./run-lists.ts";
import { streamView } from "./stream.ts";
import { Viewer } from "./viewer.ts";

export interface DashboardOptions extends EndpointOptions {
  readonly token?: string | undefined;
}

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "cache-control": "no-store",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** The page, the public API under /api, through which the page makes every change, and its own views under /view. */
export function createDashboardHandler({ token, ...options }: DashboardOptions): Handler {
  const checkToken = token === undefined ? undefined : tokenCheck(token);
  const api = createApiHandler({ ...options, basePath: "/api", token, authorize: () => true });
  const viewer = new Viewer(options.store, options.workflows ?? []);

  const route: Handler = async (request) => {
    if (!checkToken) checkHost(request);
    const { pathname, searchParams } = new URL(request.url);
    const isRead = request.method === "GET" || request.method === "HEAD";
    // The page holds no data, and a link to it may be followed from anywhere.
    const asset = isRead ? await assetAt(pathname) : undefined;
    if (asset) return asset;
    checkOrigin(request);
    if (pathname.startsWith("/api/")) return api(request);
    checkToken?.(request);
    const view = isRead ? await viewAt(options.store, viewer, pathname, searchParams) : undefined;
    if (view) return Response.json(view);
    throw refusal(
      "not-found",
      `There is nothing at ${quote(pathname)}. The dashboard is at /, and the API under /api/.`,
    );
  };

  return async (request) => {
    // An operator is shown what is wrong with the store, where logging it at every poll would flood their terminal.
    const response = await route(request).catch((error: unknown) =>
      error instanceof WorkflowError ? problemResponse(error.problem) : errorResponse(error, logError),
    );
    for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value);
    return response;
  };
}

function viewAt(
  store: EventStore,
  viewer: Viewer,
  pathname: string,
  query: URLSearchParams,
): Promise<object> | undefined {
  const given = (name: string) => query.get(name) || undefined;
  const runId = query.get("run") ?? "";
  switch (pathname) {
    case "/view/overview":
      return viewer.overview();
    case "/view/activity":
      return activityOf(store, given("range") ?? "24h", nowOf(store));
    case "/view/runs":
      return runsView(store, given);
    case "/view/counts":
      return countsView(store, given);
    case "/view/selection":
      return selectionView(store, given);
    case "/view/schedules":
      return viewer.schedules(given("after"));
    case "/view/stream":
      return streamView(store, runId, given("after"));
    case "/view/approvals":
      return viewer.approvals(given("after"));
    case "/view/run":
      return viewer.run(runId, given("since"));
    case "/view/values":
      return viewer.values(runId);
    case "/view/delivery":
      return viewer.delivery(runId, query.get("id") ?? "");
    case "/view/span":
      return viewer.span(runId, Number(query.get("span")));
    default:
      return undefined;
  }
}
