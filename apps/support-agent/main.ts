import { mkdirSync } from "node:fs";
import { MemoryEventStore } from "dacapo";
import { SqliteEventStore } from "dacapo/sqlite";
import { Desk } from "./desk.ts";
import { modelFrom } from "./model.ts";
import { Shop } from "./shop.ts";
import { supportWorkflow } from "./support.ts";

const usage = `Commands:
  (none)                   a short tour, in memory
  ask TICKET MESSAGE       a customer writes; the orders are 1001 and 1002
  inbox                    the calls that wait for approval
  approve TICKET [CENTS]   approves, or approves another amount
  deny TICKET [REASON]
  continue TICKET          goes on after a retry delay or a deadline
The model is scripted, unless OPENAI_API_KEY is set. OPENAI_MODEL chooses the real one.`;

const model = modelFrom(process.env);
const by = process.env.USER || "support";

const approve = (desk: Desk, ticket: string, cents: number | undefined) =>
  desk.decide(ticket, by, ({ input }) => ({
    approved: true,
    input: cents === undefined ? undefined : { ...(input as object), cents },
  }));

async function tour(): Promise<void> {
  const desk = new Desk(new MemoryEventStore(), supportWorkflow(model, new Shop(":memory:")));
  console.log("A small refund needs nobody.");
  await desk.work("ticket-1", "The kettle of order 1001 leaks. Please refund it.");
  console.log("\nA large one parks its run.");
  await desk.work("ticket-2", "The espresso machine of order 1002 came with a dent. Please refund it.");
  console.log("\nA person approves a smaller amount.");
  await approve(desk, "ticket-2", 10_000);
}

function perform(desk: Desk, command: string, ticket: string | undefined, words: string | undefined): Promise<void> {
  if (command === "inbox") return desk.inbox();
  if (ticket === undefined) throw new Error(usage);
  if (command === "ask" && words !== undefined) return desk.work(ticket, words);
  if (command === "continue") return desk.work(ticket);
  if (command === "deny") return desk.decide(ticket, by, () => ({ approved: false, reason: words }));
  if (command !== "approve" || !/^-?\d*$/.test(words ?? "")) throw new Error(usage);
  return approve(desk, ticket, words === undefined ? undefined : Number(words));
}

async function main([command, ticket, ...words]: string[]): Promise<void> {
  if (command === undefined) return tour();
  mkdirSync(".dacapo", { recursive: true });
  const store = new SqliteEventStore(".dacapo/runs.db");
  try {
    const desk = new Desk(store, supportWorkflow(model, new Shop(".dacapo/shop.db")));
    await perform(desk, command, ticket, words.join(" ") || undefined);
  } finally {
    await store.close();
  }
}

await main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
