import { createTestRuntime, type TestRuntime } from "dacapo/testing";
import { expect, it } from "vitest";
import { createApi } from "./api.ts";
import { Crm } from "./crm.ts";
import { defineWorkflows } from "./workflows.ts";

const filesOf = (count: number, contacts: number) =>
  Array.from({ length: count }, (_, file) => ({
    id: `file-${file}`,
    emails: Array.from({ length: contacts }, (_contact, n) => `${file}-${n}@example.com`),
  }));

function service() {
  const crm = new Crm(() => t.now());
  const workflows = defineWorkflows(() => t.store, crm);
  const t: TestRuntime = createTestRuntime({ now: "2030-03-01T00:00:00Z", workflows: Object.values(workflows) });
  const api = createApi(t.store, workflows);
  const send = (method: string, path: string, body: unknown) =>
    api.request(path, { method, body: JSON.stringify(body) });
  const get = async (path: string): Promise<unknown> => (await api.request(path)).json();
  return { t, crm, send, get };
}

it("serves a small tenant during a big one's backlog, and stays under the CRM's limit", async () => {
  const { t, crm, send, get } = service();
  await send("POST", "/tenants/big/imports", filesOf(30, 200));
  await t.advance("1s");
  await send("POST", "/tenants/small/imports", filesOf(1, 200));
  await t.advance("1s");
  expect(await get("/tenants/small/imports/file-0")).toEqual({
    status: "completed",
    heldBy: null,
    progress: { done: 200, of: 200 },
  });
  expect(await get("/tenants/big/imports/file-29")).toMatchObject({ status: "pending", heldBy: "concurrency" });
  expect(await get("/tenants/big/imports")).toMatchObject({ running: 2 });

  await t.advance("5m");
  expect(await get("/tenants/big/imports")).toMatchObject({ completed: 30 });
  expect([crm.contacts.get("big")?.size, crm.refusals, crm.reindexed]).toEqual([6000, 0, ["small", "big"]]);
});

it("lets a tenant's few contacts pass its own large files", async () => {
  const { t, send, get } = service();
  await send("POST", "/tenants/big/imports", filesOf(30, 200));
  await t.advance("1s");
  await send("POST", "/tenants/big/imports", [{ id: "one", emails: ["ana@example.com"] }]);
  await t.advance("2s");
  expect(await get("/tenants/big/imports/one")).toMatchObject({ status: "completed" });
});

it("takes an upload once, however often it is sent, and refuses a bad one", async () => {
  const { send } = service();
  const upload = async () => (await send("POST", "/tenants/a/imports", filesOf(2, 1))).json();
  expect([await upload(), await upload()]).toEqual([{ accepted: 2 }, { accepted: 0 }]);
  expect((await send("POST", "/tenants/a/imports", [{ id: "x", emails: ["nobody"] }])).status).toBe(422);
});

it("sends each tenant's digest on Monday at nine, in its own time zone", async () => {
  const { t, crm, send } = service();
  await send("PUT", "/tenants/paris/digest", { timezone: "Europe/Paris" });
  await send("PUT", "/tenants/tokyo/digest", { timezone: "Asia/Tokyo" });
  expect((await send("PUT", "/tenants/mars/digest", { timezone: "Mars/Olympus" })).status).toBe(400);
  await t.advance("7d");
  expect(crm.digests).toEqual(["tokyo 2030-03-04T00:00:00.000Z", "paris 2030-03-04T08:00:00.000Z"]);
});
