import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { deleteRun, deliverEvent, workflow } from "../dacapo/index.ts";
import type { RunView } from "./dashboard/views.ts";
import { type ServeOptions, serveDashboard } from "./dashboard-server.ts";
import { clientOf } from "./fixtures/client.ts";
import { createWorld } from "./fixtures/world.ts";

const order = workflow("order", async (ctx) => {
  await ctx.step("charge", () => "a result that rows leave out");
  if ((await ctx.waitForEvent("paid")) === "again") return ctx.continueAsNew();
  return ctx.step("ship", () => null);
});

async function setUp(options: Partial<ServeOptions> = {}) {
  const world = createWorld(order);
  await world.start(order);
  const server = await serveDashboard({ store: world.store, port: 0, ...options });
  onTestFinished(server.close);
  const client = clientOf(server.url);
  const view = async (since = "") => (await client.get(`/view/run?run=r&since=${since}`)).body as RunView;
  return { ...world, server, client, view };
}

/** `fetch` does not let a caller set Host. */
async function statusWithHost(url: string, host: string, headers = {}): Promise<number | undefined> {
  const [response] = (await once(request(url, { headers: { host, ...headers } }).end(), "response")) as [
    IncomingMessage,
  ];
  await json(response);
  return response.statusCode;
}

describe("who may reach the dashboard", () => {
  it("listens on loopback, and on nothing else without a token", async () => {
    const { server, store } = await setUp();
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    // The port is in use, so nothing would be opened even if this check failed.
    const port = Number(new URL(server.url).port);
    await expect(serveDashboard({ store, port, host: "0.0.0.0" })).rejects.toThrow(/not loopback.*Set a token/);
    await expect(serveDashboard({ store, port, host: "" })).rejects.toThrow(/not loopback/);
    await expect(serveDashboard({ store, port, host: "0.0.0.0", token: "" })).rejects.toThrow(/not empty/);
    await expect(serveDashboard({ store, port })).rejects.toThrow(/port is in use/);
    await expect(serveDashboard({ store, port: 70_000 })).rejects.toThrow(/0 to 65535/);
  });

  it("answers only to this machine's names", async () => {
    const { url } = (await setUp()).server;
    for (const path of ["/view/runs", "/api/runs"]) {
      for (const host of ["localhost:9000", "127.0.0.1", "[::1]:4747", "runs.localhost"]) {
        expect(await statusWithHost(url + path, host), host).toBe(200);
      }
      for (const host of ["shop.example", "localhost.shop.example", "127.0.0.1.shop.example:4747"]) {
        expect(await statusWithHost(url + path, host), host).toBe(403);
      }
    }
  });

  it("refuses other origins, and changes nothing for them", async () => {
    const { client, store } = await setUp();
    const others: Record<string, string>[] = [
      { origin: "https://shop.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      { "sec-fetch-site": "same-site" },
    ];
    for (const headers of others) {
      expect((await client.post("/api/runs/r/cancel", {}, headers)).status).toBe(403);
      expect((await client.get("/view/runs", { headers })).status).toBe(403);
    }
    expect((await store.get("r"))?.inboxLength).toBe(0);
    expect((await client.post("/api/runs/r/cancel", {}, { origin: client.url })).status).toBe(202);
  });

  it("with a token, wants it for all data, under any name", async () => {
    const { client } = await setUp({ token: "sesame" });
    for (const name of ["overview", "runs", "approvals", "run", "values", "span"]) {
      expect((await client.get(`/view/${name}?run=r&span=1`)).status).toBe(401);
    }
    expect((await client.post("/api/runs/r/cancel", {})).status).toBe(401);
    const authorization = "Bearer sesame";
    expect(await statusWithHost(`${client.url}/view/runs`, "runs.shop.example", { authorization })).toBe(200);
    expect(
      (await client.get("/view/runs", { headers: { authorization, origin: "https://shop.example" } })).status,
    ).toBe(403);
  });
});

describe("the view of a run", () => {
  const names = ({ rows }: RunView) => rows.map(({ name, state }) => `${name}: ${state}`).sort();

  it("sends only the rows that changed, and reads only the events that are new", async () => {
    const { view, store, work } = await setUp();
    const first = await view();
    expect([first.isWhole, names(first)]).toEqual([true, ["charge: completed", "paid: waiting"]]);
    expect(JSON.stringify(first)).not.toContain("rows leave out");

    const read = vi.spyOn(store, "read");
    expect(await view(first.cursor)).toMatchObject({ isWhole: false, rows: [], removed: [] });
    expect(read).not.toHaveBeenCalled();

    await deliverEvent(store, "r", "paid");
    const [second, twin] = await Promise.all([view(first.cursor), view(first.cursor)]);
    expect(names(second)).toEqual(["paid: buffered"]);
    expect(twin).toEqual(second);
    expect(read.mock.calls).toEqual([[{ runId: "r", logFrom: 4, inboxFrom: 0 }]]);

    await work();
    const third = await view(second.cursor);
    expect([names(third), third.removed]).toEqual([["paid: completed", "ship: completed"], [second.rows[0]?.id]]);
  });

  it("starts afresh for a new generation, and for a new run with an old id", async () => {
    const { view, store, work, start } = await setUp();
    const first = await view();
    await deliverEvent(store, "r", "paid", "again");
    await deliverEvent(store, "r", "carried");
    await work();
    const second = await view(first.cursor);
    expect([second.isWhole, names(second)]).toEqual([
      true,
      ["carried: buffered", "charge: completed", "paid: waiting"],
    ]);

    await deliverEvent(store, "r", "paid");
    await work();
    await deleteRun(store, "r");
    await start(order);
    const third = await view(second.cursor);
    expect([third.isWhole, names(third)]).toEqual([true, ["charge: completed", "paid: waiting"]]);
  });

  it("still shows a run whose log is damaged", async () => {
    const { view, store } = await setUp();
    vi.spyOn(store, "read").mockResolvedValue({ log: [{ start: 0, count: 4, text: "[{" }], inbox: [] });
    expect(await view()).toMatchObject({
      run: { status: "waiting" },
      rows: [],
      logProblem: expect.stringContaining("corrupt"),
    });
  });
});
