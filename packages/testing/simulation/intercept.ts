import type {
  Append,
  ClaimDueRequest,
  ClaimRequest,
  Commit,
  EventStore,
  NewRun,
  SqlFeatures,
  StoreFeatures,
  StoreNotice,
} from "../../core/store/contract.ts";
import type { VirtualTime } from "./virtual-time.ts";

type Work = Parameters<SqlFeatures["transact"]>[0];

export type StoreCall =
  | { readonly method: "create"; readonly request: NewRun }
  | { readonly method: "claim"; readonly request: ClaimRequest }
  | { readonly method: "claimDue"; readonly request: ClaimDueRequest }
  | { readonly method: "commit"; readonly request: Commit }
  | { readonly method: "append"; readonly request: Append }
  | { readonly method: "other" };

export type AroundCall = <Result>(call: StoreCall, send: () => Promise<Result>) => Promise<Result>;

/** A store whose every call goes through `around`. A transaction counts as `other`. */
export function intercept(store: EventStore, around: AroundCall): EventStore {
  const other = <Result>(send: () => Promise<Result>) => around({ method: "other" }, send);
  const { sql } = store;
  return {
    clock: store.clock,
    limits: store.limits,
    isSealed: store.isSealed,
    create: (request) => around({ method: "create", request }, () => store.create(request)),
    claim: (request) => around({ method: "claim", request }, () => store.claim(request)),
    claimDue: (request) => around({ method: "claimDue", request }, () => store.claimDue(request)),
    commit: (request) => around({ method: "commit", request }, () => store.commit(request)),
    append: (request) => around({ method: "append", request }, () => store.append(request)),
    get: (runId) => other(() => store.get(runId)),
    getByKey: (key) => other(() => store.getByKey(key)),
    read: (request) => other(() => store.read(request)),
    list: (query) => other(() => store.list(query)),
    count: (query) => other(() => store.count(query)),
    renew: (runId, token, leaseMs) => other(() => store.renew(runId, token, leaseMs)),
    remove: (runId, guard) => other(() => store.remove(runId, guard)),
    subscribe: store.subscribe && ((listener: (notice: StoreNotice) => void) => store.subscribe?.(listener) ?? ignore),
    sql: sql && withTransact(sql, (work) => other(() => sql.transact(work))),
    features: store.features && interceptFeatures(store.features, other),
    readOnly: () => store.readOnly(),
    close: () => store.close(),
  };
}

const ignore = () => {};

function interceptFeatures(
  features: StoreFeatures,
  around: <Result>(send: () => Promise<Result>) => Promise<Result>,
): StoreFeatures {
  const { flow, search, rates, streams } = features;
  return {
    inboxBytes: features.inboxBytes,
    flow: flow && {
      slotsTaken: (workflow, group) => around(() => flow.slotsTaken(workflow, group)),
      backlog: (workflows) => around(() => flow.backlog(workflows)),
    },
    search: search && { count: (query) => around(() => search.count(query)) },
    rates: rates && { reserve: (request) => around(() => rates.reserve(request)) },
    streams: streams && {
      read: (request) => around(() => streams.read(request)),
      last: (stream) => around(() => streams.last(stream)),
      append: (request) => around(() => streams.append(request)),
      subscribe: streams.subscribe?.bind(streams),
    },
    sweep: () => around(async () => features.sweep?.()),
  };
}

export function withTransact(
  sql: SqlFeatures,
  transact: (work: Work) => ReturnType<SqlFeatures["transact"]>,
): SqlFeatures {
  return {
    create: (run, tx) => sql.create(run, tx),
    append: (append, tx) => sql.append(append, tx),
    get: (runId, tx) => sql.get(runId, tx),
    read: (request, tx) => sql.read(request, tx),
    transact,
  };
}

/** Time stands still during this store's calls, and a busy pass hears at once of what is appended. */
export const timed = (store: EventStore, time: VirtualTime): EventStore =>
  intercept(store, async ({ method }, send) => {
    const result = await time.during("call", send);
    if (method === "append") time.pollSoon();
    return result;
  });
