import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { executeRun, getRun, Scheduler, startRun, waitForRun, workflow } from "../../dacapo/index.ts";
import { checkout } from "../../dev/repository.ts";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { failedWith, runUsing } from "../sql/fixtures/in-step.ts";
import { CLIENTS, openClients, PRISMA_SCHEMA } from "./fixtures/clients.ts";
import { PostgresEventStore } from "./index.ts";

/** Below node_modules, where the client finds its runtime. */
function generatePrismaClient(): string {
  const cache = join(checkout, "node_modules", ".cache");
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "prisma-"));
  writeFileSync(join(folder, "schema.prisma"), PRISMA_SCHEMA);
  // Generating needs no schema engine. Naming one keeps Prisma from downloading it.
  const env = { ...process.env, CHECKPOINT_DISABLE: "1", PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  const command = [join(checkout, "node_modules/prisma/build/index.js"), "generate", "--no-hints"];
  const { status, stderr } = spawnSync(process.execPath, command, { cwd: folder, env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return folder;
}

describeWith("postgres", "a step in the application's own transaction", () => {
  let url: string;
  let folder: string;
  let store: PostgresEventStore;
  let admin: pg.Client;
  let app: Awaited<ReturnType<typeof openClients>>;
  const prismaClient = () => join(folder, "client", "index.js");
  const paid = async (like: string): Promise<string[]> =>
    (await admin.query("select payee from payouts where payee like $1 order by 1", [like])).rows.map(
      ({ payee }) => payee,
    );

  beforeAll(async () => {
    ({ url } = await freshDatabase("postgres"));
    folder = generatePrismaClient();
    [store, admin, app] = [new PostgresEventStore(url), new pg.Client(url), await openClients(url, prismaClient())];
    await admin.connect();
    await admin.query("create table payouts (id serial primary key, payee text)");
  }, 120_000);
  afterAll(() =>
    Promise.all([store.close(), admin.end(), app.close()]).finally(() => rmSync(folder, { recursive: true })),
  );

  it("is applied once by each client, when its process is killed before the record, before COMMIT or after it", {
    timeout: 120_000,
  }, async () => {
    const program = join(import.meta.dirname, "fixtures/killed-payer.ts");
    const { signal, stderr } = spawnSync(process.execPath, [program, url, prismaClient()], {
      encoding: "utf8",
      timeout: 90_000,
    });
    expect(signal, stderr).toBe("SIGKILL");
    const payout = workflow("payout", (ctx) => {
      const { source, pay } = app.clients[ctx.runId.split(" ")[0] as "pg"];
      return ctx.transaction("pay", (trx) => pay(trx, ctx.runId).then(() => "successor"), { using: source });
    });
    const scheduler = new Scheduler({ store, workflows: [payout] });
    scheduler.start();
    onTestFinished(() => scheduler.stop());
    for (const name of CLIENTS) {
      const runIds = ["committed", "recorded", "written"].map((moment) => `${name} ${moment}`);
      const outcomes = await Promise.all(runIds.map((runId) => waitForRun(store, runId)));
      expect(outcomes.map(({ output }) => output)).toEqual(["killed", "successor", "successor"]);
      expect(await paid(`${name} %`)).toEqual(runIds);
    }
  });

  describe.each(CLIENTS)("of %s", (name) => {
    it("starts a run, or leaves none", async () => {
      const order = workflow("order", async () => null);
      const checkOut = (runId: string) =>
        app.clients[name].source(async (_, tx) => {
          await startRun({ workflow: order, runId, store, tx });
          if (runId.endsWith("undone")) throw new Error("out of stock");
        });
      await expect(checkOut(`${name}-undone`)).rejects.toThrow("out of stock");
      await checkOut(`${name}-kept`);
      expect([
        await getRun(store, `${name}-undone`),
        await executeRun({ workflow: order, runId: `${name}-kept`, store }),
      ]).toMatchObject([null, { status: "completed" }]);
    });

    it("runs again after a conflict, and fails for any other error", async () => {
      const { source, pay, raw } = app.clients[name];
      const payee = randomUUID();
      const troubles = ["do $$ begin raise using errcode = '40P01'; end $$", "select 1 / 0"];
      const body = async (trx: unknown) => {
        await pay(trx, payee);
        await raw(trx, troubles.shift() ?? "select 1");
      };
      expect([await runUsing(store, source, body), troubles, await paid(payee)]).toMatchObject([
        { status: "failed" },
        [],
        [],
      ]);
    });

    it("keeps nothing that the body sends after its timeout", async () => {
      const { source, pay, raw } = app.clients[name];
      const payee = randomUUID();
      const [mayGoOn, isLetGo] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      const body = async (trx: unknown) => {
        await Promise.allSettled([raw(trx, "select pg_sleep(600)::text")]);
        await mayGoOn.promise;
        await pay(trx, payee);
      };
      expect(
        await runUsing(store, (work) => source(work).finally(isLetGo.resolve), body, { timeout: 300 }),
      ).toMatchObject(failedWith(/Timed out/));
      mayGoOn.resolve();
      await isLetGo.promise;
      expect(await paid(payee)).toEqual([]);
    });
  });

  it.each(["pg", "drizzle", "kysely", "prisma"] as const)("runs again when %s loses its connection", async (name) => {
    const { source, pay, raw } = app.clients[name];
    const payee = randomUUID();
    const troubles = ["select pg_terminate_backend(pg_backend_pid())"];
    const body = (trx: unknown) =>
      pay(trx, payee)
        .then(() => raw(trx, troubles.shift() ?? "select 1"))
        .then(() => null);
    expect([await runUsing(store, source, body), await paid(payee)]).toMatchObject([{ status: "completed" }, [payee]]);
  });

  it("names a step that loses its connection every time, and leaves the run for another try", async () => {
    const fatal = workflow("fatal", (ctx) =>
      ctx.transaction("hang up", (tx) => tx.query("select pg_terminate_backend(pg_backend_pid())")),
    );
    const runId = randomUUID();
    await expect(executeRun({ workflow: fatal, runId, store, leaseMs: 1000 })).rejects.toMatchObject({
      problem: { status: 503, detail: expect.stringMatching(/^The transaction "hang up" was rolled back/) },
    });
    expect((await store.get(runId))?.finishedAt).toBeNull();
  });
});
