import { deliverEvent, waitForRun } from "dacapo";
import { cancelled, cardUpdated, planChanged } from "./subscription.ts";
import { subscribe } from "./world.ts";

const { runId, store, billing, runUntil } = await subscribe("2030-01-31");

await runUntil("2030-06-10");
await deliverEvent(store, runId, planChanged, { plan: "team" });
await runUntil("2032-03-15");
billing.cardWorks = false;
await runUntil("2032-04-20");
billing.cardWorks = true;
await deliverEvent(store, runId, cardUpdated);
await runUntil("2033-01-30");
await deliverEvent(store, runId, planChanged, { plan: "business" });
await runUntil("2035-01-15");
await deliverEvent(store, runId, cancelled);
await runUntil("2035-01-16");

const day = (time: number): string => new Date(time).toISOString().slice(0, 10);
for (const { issuedAt, plan, paidAt } of billing.invoices.values()) {
  console.log(day(issuedAt), plan.padEnd(9), paidAt === undefined ? "unpaid" : `paid ${day(paidAt)}`);
}
console.log(await waitForRun(store, runId));
