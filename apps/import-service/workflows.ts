import { defineRate, type EventStore, startRun, workflow } from "dacapo";
import { z } from "zod";
import { CALLS_A_SECOND, type Crm } from "./crm.ts";

const BATCH = 100;

export const Import = z.object({ tenant: z.string().min(1).max(100), emails: z.array(z.email()).max(10_000) });

const crmRate = defineRate("crm", { limit: CALLS_A_SECOND, per: "1s" });

/** The store is asked for late, because a test runtime makes its own from these workflows. */
export function defineWorkflows(store: () => EventStore, crm: Crm) {
  // A tenant that uploads forty files gets one new search index, after the last.
  const reindex = workflow(
    "reindex",
    (ctx, tenant: string) => ctx.step("rebuild", () => void crm.reindexed.push(tenant)),
    { debounce: { by: (tenant) => tenant, period: "30s", max: "10m" } },
  );

  const importContacts = workflow(
    "import",
    async (ctx, { tenant, emails }) => {
      for (let done = 0; done < emails.length; done += BATCH) {
        ctx.setState({ done, of: emails.length });
        await ctx.step("upsert", () => crm.upsert(tenant, emails.slice(done, done + BATCH)), {
          rate: crmRate.for(tenant),
          retries: 3,
          retryDelay: "5s",
        });
      }
      ctx.setState({ done: emails.length, of: emails.length });
      await ctx.step("ask for a new index", async ({ idempotencyKey }) => {
        await startRun({ workflow: reindex, runId: idempotencyKey, store: store(), input: tenant });
      });
    },
    {
      input: Import,
      group: ({ tenant }) => tenant,
      concurrency: { perGroup: 2, total: 8 },
      // Someone who adds a few contacts is waiting at their screen.
      priority: ({ emails }) => (emails.length <= 10 ? 1 : 0),
      tags: ({ tenant }) => ({ tenant }),
    },
  );

  const digest = workflow("digest", (ctx, tenant: string) =>
    ctx.step("send", () => void crm.digests.push(`${tenant} ${ctx.info.scheduledAt}`)),
  );

  return { importContacts, reindex, digest };
}

export type Workflows = ReturnType<typeof defineWorkflows>;
