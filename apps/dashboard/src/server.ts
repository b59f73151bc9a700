import { useEffect, useRef, useState } from "preact/hooks";
import { cell, storedText, useCell } from "./cell.ts";

export const token = storedText("token");
/** The name that is recorded with what this browser sends. */
export const operator = storedText("operator");
export const needsToken = cell(false);
token.subscribe(() => token.get() || needsToken.set(true));
/** Counts the changes made from this page. Each makes every view load again at once. */
const changes = cell(0);

let clockOffsetMs = 0;

/** The server's time, so that a browser with a wrong clock still says "5s ago". */
export const serverNow = (): number => Date.now() + clockOffsetMs;

export class Refusal extends Error {
  /** 0 if there was no answer. */
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

/** A remedy that names a function is for programmers. The page shows what that function would. */
const forOperators = (detail: string) =>
  detail.replace(/(?<=\.) [^."]*\b(?:getRun|getHistory|listRuns|listApprovals|listSchedules)\b[^."]*\.$/, "");

const ANSWER_TIMEOUT_MS = 60_000;

async function request(path: string, init: RequestInit): Promise<unknown> {
  const headers = {
    "content-type": "application/json",
    ...(token.get() && { authorization: `Bearer ${token.get()}` }),
  };
  const signal = AbortSignal.any([AbortSignal.timeout(ANSWER_TIMEOUT_MS), ...(init.signal ? [init.signal] : [])]);
  const response = await fetch(path, { ...init, headers, signal }).catch(() => {
    throw new Refusal(0, "The dashboard's server does not answer.");
  });
  const body = (await response.json().catch(() => undefined)) as { detail?: string; now?: number } | undefined;
  if (response.status === 401) needsToken.set(true);
  if (!response.ok || !body)
    throw new Refusal(response.status, forOperators(body?.detail ?? `Unexpected answer ${response.status}.`));
  if (body.now !== undefined) clockOffsetMs = body.now - Date.now();
  return body;
}

export type Query = Readonly<Record<string, string | undefined>>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function view<View>(name: string, query: Query, signal?: AbortSignal): Promise<View> {
  return request(withQuery(`view/${name}`, query), { signal: signal ?? null }) as Promise<View>;
}

export const refresh = (): void => changes.set(changes.get() + 1);

/** Makes a change through the public API. The parts of the path are encoded here. */
export function postQuietly<Answer = { status: string }>(path: readonly string[], body: object): Promise<Answer> {
  const url = `api/${path.map(encodeURIComponent).join("/")}`;
  return request(url, { method: "POST", body: JSON.stringify(body) }) as Promise<Answer>;
}

export const post: typeof postQuietly = <Answer>(path: readonly string[], body: object) =>
  postQuietly<Answer>(path, body).finally(refresh);

/** False if an earlier delivery had this `id`. */
export async function deliver(runId: string, delivery: { name: string; payload: unknown; id: string; wait?: string }) {
  const { status } = await post(["runs", runId, "events"], { ...delivery, by: operator.get().trim() || "dashboard" });
  return status === "accepted";
}

/** `crypto.randomUUID` is missing on a page served over plain HTTP from another machine. */
export const randomSuffix = (): string => `${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}`;

export const deliveryId = (): string => `dashboard-${randomSuffix()}`;

export interface Loaded<Data> {
  /** The last that loaded. It may be for an earlier `key`, which `isStale` tells. */
  readonly data?: Data | undefined;
  readonly isStale: boolean;
  readonly error?: Refusal | undefined;
}

/** For each view whose answer is overdue or was an error: since when it has not been known to be true. */
export const staleViews = cell<ReadonlyMap<unknown, number>>(new Map());

function markStale(view: unknown, since: number | undefined): void {
  const views = new Map(staleViews.get());
  if (views.has(view) === (since !== undefined)) return;
  if (since === undefined) views.delete(view);
  else views.set(view, since);
  staleViews.set(views);
}

const OVERDUE_MS = 4000;
/** A slow store is left idle for this many times as long as its answer took. */
const REST_FACTOR = 4;
const REST_MS_MAX = 15_000;

/** Loads whenever `key` changes, and then every `intervalMs`, if given, while the page is visible. */
export function useLoaded<Data>(
  key: string,
  load: (signal: AbortSignal, previous: Data | undefined) => Promise<Data>,
  intervalMs?: number,
): Loaded<Data> {
  const [state, setState] = useState<{ key?: string; data?: Data; failure?: { key: string; error: Refusal } }>({});
  const latest = useRef(state);
  latest.current = state;
  const changeCount = useCell(changes);

  useEffect(() => {
    const stop = new AbortController();
    let timer: number | undefined;
    let overdue: number | undefined;
    const tick = async () => {
      const began = performance.now();
      const askedAt = serverNow();
      let restMs = intervalMs;
      let isFresh = true;
      overdue = window.setTimeout(() => markStale(stop, askedAt), OVERDUE_MS);
      try {
        const data = await load(stop.signal, latest.current.key === key ? latest.current.data : undefined);
        if (!stop.signal.aborted) setState({ key, data });
      } catch (error) {
        if (!stop.signal.aborted) setState((before) => ({ ...before, failure: { key, error: error as Refusal } }));
        restMs ??= REST_MS_MAX / 5;
        // A refusal, such as of a run that does not exist, is an answer.
        const { status } = error as Refusal;
        isFresh = (status >= 400 && status < 500) || status === 501;
      }
      if (stop.signal.aborted) return;
      clearTimeout(overdue);
      markStale(stop, isFresh ? undefined : askedAt);
      if (restMs === undefined) return;
      const backoffMs = Math.min(REST_FACTOR * (performance.now() - began), REST_MS_MAX);
      timer = window.setTimeout(whenVisible, Math.max(restMs, backoffMs));
    };
    const whenVisible = () => {
      if (document.hidden) document.addEventListener("visibilitychange", tick, { once: true, signal: stop.signal });
      else void tick();
    };
    void tick();
    return () => {
      stop.abort();
      clearTimeout(timer);
      clearTimeout(overdue);
      markStale(stop, undefined);
    };
  }, [key, intervalMs, changeCount]);

  return {
    data: state.data,
    isStale: state.key !== key,
    error: state.failure?.key === key ? state.failure.error : undefined,
  };
}
