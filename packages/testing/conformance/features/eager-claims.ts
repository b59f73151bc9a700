import assert from "node:assert/strict";
import { assertHas, assertSame, type Cases, newRun } from "../session.ts";

const IF_DUE = { ifDue: true, token: "t2" } as const;

export const claimingEagerly: Cases = {
  async "a run that it creates is claimed, and again on a repeat"(s) {
    const request = { ...IF_DUE, create: newRun("r") };
    assertHas(await s.claim("r", request), { created: true });
    assertHas((await s.claim("r", request)).row, { token: "t2", strikes: 0 });
  },

  async "a run that is parked or held is left as it is"(s) {
    await s.create("parked");
    await s.park("parked", { status: "waiting" });
    await s.hold("held");
    for (const runId of ["parked", "held"]) {
      const request = { ...IF_DUE, create: newRun(runId, { nonce: "nonce-2" }) };
      assertHas(await s.unchanged(runId, () => s.tryClaim(runId, request)), { outcome: "refused" });
    }
  },

  async "sent behind an append, it claims only a run that the append has woken"(s) {
    for (const runId of ["woken", "refusing"]) {
      await s.create(runId);
      await s.park(runId, { status: "waiting", inboxOpen: runId === "woken" });
    }
    const [accepted, claim, closed, refused] = await Promise.all([
      s.append("woken", "a"),
      s.tryClaim("woken", IF_DUE),
      s.append("refusing", "a"),
      s.tryClaim("refusing", IF_DUE),
    ]);
    assertSame([accepted, closed, refused.outcome], ["accepted", "closed", "refused"]);
    assert.ok(claim.outcome !== "missing");
    // A store may take two calls in either order.
    const isClaimed = claim.outcome === "claimed";
    assertHas(claim.row, { inboxLength: Number(isClaimed), token: isClaimed ? "t2" : null });
  },
};
