import type { EventStore } from "dacapo";

/** Makes a store take the writes of an executor that has lost its claim, to show that the checker notices. */
export function withoutFence(store: EventStore, ownToken: (runId: string) => string | undefined): EventStore {
  const [commit, renew, get] = [store.commit.bind(store), store.renew.bind(store), store.get.bind(store)];
  // An executor also learns of a takeover by looking at the row.
  store.get = (runId) => get(runId).then((row) => row && { ...row, token: ownToken(runId) ?? row.token });
  store.renew = (runId, token, leaseMs) => renew(runId, token, leaseMs).then(() => true);
  store.commit = async (request) => {
    const result = await commit(request);
    const row = result.outcome === "fenced" && (await store.get(request.runId));
    if (!row) return result;
    const { runId, token } = request;
    const claim = await store.claim({
      runId,
      token,
      workflow: row.workflow,
      owner: "stale",
      leaseMs: 1000,
      steal: true,
    });
    // A finished run takes no claim. The write is then dropped without a word, and its writer goes on.
    if (claim.outcome !== "claimed") return { outcome: "committed", inboxLength: row.inboxLength, now: Date.now() };
    return commit({ ...request, position: claim.row.logLength });
  };
  return store;
}
