import { spawn } from "node:child_process";
import { once } from "node:events";
import { cancelRun, getHistory, listRuns, startRun, workflow } from "dacapo";
import { describe, expect, it, onTestFinished } from "vitest";
import { describeWith } from "../../packages/dev/servers/index.ts";
import { openWorld, type World } from "./fixtures/world.ts";

const minutes = 60_000;
const callsTo = ({ providers }: World, service: string) => providers.calls.filter((call) => call.service === service);

async function expectShipped(world: World): Promise<void> {
  expect(await world.order()).toMatchObject({ status: "shipped", run: "completed" });
  expect([...world.providers.charges.values()]).toEqual([{ order: "A1", cents: 4200, refunded: false }]);
  expect([...world.providers.reservations.values()]).toEqual(["shipped", "shipped", "shipped"]);
}

async function expectReleased(world: World, why: string): Promise<void> {
  expect(await world.order()).toMatchObject({ status: "abandoned", error: expect.stringContaining(why) });
  expect([...world.providers.charges.values()].filter(({ refunded }) => !refunded)).toEqual([]);
  expect([...world.providers.reservations.values()]).toEqual(["released", "released", "released"]);
}

const suite = (kind: "sqlite" | "postgres") => () => {
  async function awaitingPayment(): Promise<World> {
    const world = await openWorld(kind);
    await world.checkOut();
    await world.work();
    expect(await world.order()).toMatchObject({ status: "open", run: "waiting" });
    return world;
  }

  it("makes one order of a double checkout", async () => {
    const world = await openWorld(kind);
    expect((await Promise.all([world.checkOut(), world.checkOut()])).sort((a, b) => a - b)).toEqual([200, 201]);
    await world.send("paid");
    await world.work();
    expect(await world.checkOut()).toBe(200);
    await world.work();
    await expectShipped(world);
    expect((await listRuns(world.store)).runs.map((run) => run.workflow).sort()).toEqual(["order", "shipment"]);
  });

  it("keeps no order whose run could not be started", async () => {
    const world = await openWorld(kind);
    await startRun({ workflow: workflow("other", async () => {}), runId: "A1", store: world.store });
    expect(await world.checkOut()).toBe(409);
    expect(await world.order()).toEqual({ error: "There is no such order." });
  });

  it("releases the reservations that were in flight when another failed", async () => {
    const world = await openWorld(kind);
    const [bothInFlight, undone] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const late: Promise<Response>[] = [];
    world.providers.intercept = async ({ service, sku }, apply) => {
      if (service !== "reserve") return apply();
      if (sku === "sold-out") return bothInFlight.promise.then(apply);
      // The bow is reserved and its answer is late. The reed's request takes effect only after its release.
      const early = sku === "bow" ? apply() : undefined;
      const answer = undone.promise.then(() => early ?? apply());
      if (late.push(answer) === 2) bothInFlight.resolve();
      return answer;
    };
    await world.checkOut(["bow", "reed", "sold-out"]);
    await world.work();
    undone.resolve();
    await Promise.all(late);
    await expectReleased(world, "sold out");
    expect(callsTo(world, "release").map(({ sku }) => sku)).toEqual(["sold-out", "reed", "bow"]);
  });

  it("takes the webhook once, though it comes too early and then three times more", async () => {
    const world = await openWorld(kind);
    expect(await world.send("paid")).toBe(404);
    await world.checkOut();
    const statuses: number[] = [];
    const sendsDuring = ["bow", "charge", "label"];
    world.providers.intercept = async ({ service, sku }, apply) => {
      if (sendsDuring.includes(sku ?? service)) statuses.push(await world.send("paid"));
      return apply();
    };
    await world.work();
    statuses.push(await world.send("paid"));
    expect(statuses).toEqual([202, 202, 202, 202]);
    await expectShipped(world);
    expect((await getHistory(world.store, "A1")).filter(({ type }) => type === "event-received")).toHaveLength(1);
  });

  it("charges once when the worker dies between the charge and its record", async () => {
    const world = await awaitingPayment();
    await world.send("paid");
    const env = { ...process.env, ...world.env };
    const worker = spawn(process.execPath, ["main.ts"], {
      cwd: import.meta.dirname,
      env,
      stdio: ["ignore", "ignore", 2],
    });
    onTestFinished(() => void worker.kill("SIGKILL"));
    const exit = once(worker, "exit");
    world.providers.intercept = async ({ service }, apply) => {
      const answer = apply();
      if (service === "charge" && worker.kill("SIGKILL")) await exit;
      return answer;
    };
    expect(await exit).toEqual([null, "SIGKILL"]);
    expect(world.providers.charges.size).toBe(1);
    expect((await getHistory(world.store, "A1")).map(({ type }) => type)).toContain("event-consumed");

    world.clock.ms = Date.now() + 1 * minutes;
    await world.work();
    expect(callsTo(world, "charge")).toHaveLength(2);
    await expectShipped(world);
  });

  it.each([
    ["honours a payment made 1 ms before", -1],
    ["refuses a payment made 1 ms after", 1],
  ])("%s the deadline, with all workers down", async (_, offsetMs) => {
    const world = await awaitingPayment();
    world.clock.ms += 30 * minutes + offsetMs;
    expect(await world.send("paid")).toBe(202);
    world.clock.ms += 600 * minutes;
    await world.work();
    await (offsetMs < 0 ? expectShipped(world) : expectReleased(world, "expired"));
  });

  it.each(["declined", "cancelled"])("releases everything when the answer is %s", async (name) => {
    const world = await awaitingPayment();
    await world.send(name);
    await world.send("paid");
    await world.work();
    await expectReleased(world, name);
    expect(callsTo(world, "charge")).toEqual([]);
  });

  it("refunds and releases when the shipment fails", async () => {
    const world = await awaitingPayment();
    world.providers.intercept = async ({ service }, apply) =>
      service === "label" ? new Response("No such address.", { status: 422 }) : apply();
    await world.send("paid");
    await world.work();
    expect(world.providers.charges.size).toBe(1);
    await expectReleased(world, "No such address");
  });

  it("releases everything when an operator cancels the run", async () => {
    const world = await awaitingPayment();
    await cancelRun(world.store, "A1");
    await world.work();
    expect(await world.order()).toMatchObject({ status: "abandoned", run: "cancelled" });
    expect([...world.providers.reservations.values()]).toEqual(["released", "released", "released"]);
  });
};

describe("the order saga on SQLite", suite("sqlite"));
describeWith("postgres", "the order saga on Postgres", suite("postgres"));
