import { describe, expect, test } from "vitest";
import { listRuns } from "../../dacapo/index.ts";
import { asks, dieIn, HOUR, Next, world } from "../fixtures/kit.ts";
import {
  ActivityStreamEvent,
  type Channel,
  ChannelError,
  type Envelope,
  EnvelopeChannel,
  ExecutionRequest,
  InterruptEvent,
  Node,
  node,
  ProtocolEvent,
  StartEvent,
  StopEvent,
  type StreamAdapter,
} from "../index.ts";

async function collect(stream: AsyncIterable<unknown>, items: unknown[] = []): Promise<unknown[]> {
  for await (const item of stream) items.push(item);
  return items;
}

class Talk extends Node("talk", { on: StartEvent, emits: [Next] }) {
  async *invoke() {
    yield "one";
    yield await this.memoize("two", () => "two");
    return new Next();
  }
}

const ask = node("ask", { on: Next, emits: [StopEvent] }, async function* (_, { state, awaitEvent }) {
  const answer = await awaitEvent("go");
  if (answer === "fail") throw new Error("secret");
  state.set("out", answer);
  yield new ActivityStreamEvent({ id: "job", type: "done", data: { answer } });
  return new StopEvent();
});

const talking = () => world().flow(new Talk(), ask);

describe("events()", () => {
  test("does nothing until it is read, then streams live output and never replays it", async () => {
    const { flow, store } = world();
    const stream = flow(new Talk(), ask).events();
    const { state } = stream;
    await new Promise(setImmediate);
    expect((await listRuns(store)).runs).toEqual([]);
    expect(await collect(stream)).toEqual(["one", "two", expect.any(InterruptEvent)]);
    expect((await state).isInterrupted()).toBe(true);

    const resumed = flow(new Talk(), ask).events(ExecutionRequest.resume("yes"));
    expect(await resumed.next()).toMatchObject({
      done: false,
      value: { id: "job", type: "done", data: { answer: "yes" } },
    });
    expect(await resumed.next()).toEqual({ done: true, value: await resumed.state });
  });

  test("awaiting the state alone runs the graph, and loses no item", async () => {
    const stream = talking().events();
    expect((await stream.state).isInterrupted()).toBe(true);
    expect(await collect(stream)).toHaveLength(3);
  });

  test("a node's error and a refusal reach both the loop and the state", async () => {
    const flow = talking();
    await flow.run();
    for (const [request, message] of [
      [ExecutionRequest.start(), "already has"],
      [ExecutionRequest.resume("fail"), "secret"],
    ] as const) {
      const stream = flow.events(request);
      await expect(collect(stream)).rejects.toThrow(message);
      await expect(stream.state).rejects.toThrow(message);
    }
  });

  test("a node waits for its consumer, and leaving early closes it and fails the run", async () => {
    const log: string[] = [];
    const counting = node("count", { on: StartEvent, emits: [StopEvent] }, function* () {
      try {
        for (const item of ["a", "b"]) yield (log.push(item), item);
      } finally {
        log.push("finally");
      }
      return new StopEvent();
    });
    const flow = world().flow(counting);
    for await (const _ of flow.events()) {
      await new Promise(setImmediate);
      break;
    }
    expect([log, (await flow.inspect())?.status]).toEqual([["a", "finally"], "failed"]);
    expect((await flow.run()).getStatus()).toBe("completed");
  });

  test("leaving at the interruption leaves the run suspended", async () => {
    const flow = talking();
    for await (const item of flow.events()) if (item instanceof InterruptEvent) break;
    expect((await flow.inspect())?.status).toBe("suspended");
  });

  test("a crash in mid-stream repeats the stream, and one after its memo does not", async () => {
    const { flow, store, clock } = world();
    let streams = 0;
    const model = (dieAt: string, die: () => void) =>
      node("model", { on: StartEvent, emits: [StopEvent] }, async function* (_, { state, memoize, recallMemo }) {
        if (recallMemo("text") === null) {
          yield ++streams;
          if (dieAt === "stream") die();
        }
        state.set("out", await memoize("text", () => `stream ${streams}`));
        if (dieAt === "end") die();
        return new StopEvent();
      });
    await dieIn(store, (die) => flow(model("stream", die)));
    clock.ms += HOUR;
    await dieIn(store, (die) => flow(model("end", die)), ExecutionRequest.resume());
    clock.ms += HOUR;
    const last = flow(model("never", () => {})).events(ExecutionRequest.resume());
    expect([await collect(last), (await last.state).get("out")]).toEqual([[], "stream 2"]);
  });
});

const adapter: StreamAdapter = {
  start: () => [new ProtocolEvent("open")],
  async *transform(item) {
    if (typeof item === "string") yield new ProtocolEvent("text", item);
  },
  interrupt: (request) => [new ProtocolEvent("paused", request.getId())],
  end: () => [new ProtocolEvent("end")],
  error: () => [new ProtocolEvent("error")],
};

const typesOf = (items: unknown[]) => items.map((item) => (item as ProtocolEvent).type);

describe("adapters and channels", () => {
  test("an adapter frames each segment, and its factory is called for each", async () => {
    let made = 0;
    const flow = talking().setStreamAdapter(() => (made++, adapter));
    expect(typesOf(await collect(flow.events()))).toEqual(["open", "text", "text", "paused"]);
    expect(typesOf(await collect(flow.events(ExecutionRequest.resume(1))))).toEqual(["open", "end"]);
    expect(made).toBe(2);
  });

  test("an error in transform fails the node", async () => {
    const items: unknown[] = [];
    const flow = talking().setStreamAdapter({ ...adapter, transform: () => JSON.parse("{") as never });
    await expect(collect(flow.events(), items)).rejects.toBeInstanceOf(SyntaxError);
    expect([typesOf(items), (await flow.inspect())?.status]).toEqual([["open", "error"], "failed"]);
  });

  test("run() and events() both feed the channel, in numbered envelopes that leak no state or error", async () => {
    const sent: Envelope[] = [];
    const flow = talking()
      .setStreamAdapter(adapter)
      .setChannel(() => new EnvelopeChannel((envelope) => sent.push(envelope)));
    await flow.run();
    await expect(collect(flow.events(ExecutionRequest.resume("fail")))).rejects.toThrow("secret");
    expect(sent.map(({ sequence, type }) => `${sequence} ${type}`)).toEqual([
      ...["0 open", "1 text", "2 text", "3 paused", "4 stream.interrupted"],
      ...["0 open", "1 error", "2 stream.failed"],
    ]);
    expect(new Set(sent.map(({ streamId }) => streamId)).size).toBe(2);
    expect(JSON.stringify(sent)).not.toContain("secret");
  });

  test("without an adapter a channel hears only how segments end, and its errors fail nothing", async () => {
    const heard: unknown[] = [];
    const channel: Channel = {
      send: () => heard.push("send"),
      interrupted: () => Promise.reject(new Error("offline")),
      completed: (state, workflowId) => heard.push([state.all(), workflowId]),
    };
    const flow = world()
      .flow(asks)
      .setChannel(channel)
      .subscribe(ChannelError, ({ error }) => heard.push(error));
    await flow.run();
    await flow.resume(1);
    expect(heard).toEqual([new Error("offline"), [{ out: 1 }, "w"]]);
  });

  test("an event over maxBytes goes as fragments that join up again", async () => {
    const sent: Envelope[] = [];
    const channel = new EnvelopeChannel((envelope) => sent.push(envelope), { maxBytes: 500 });
    const big = new ProtocolEvent("text", '"é😀'.repeat(300));
    await Promise.all([channel.send(big), channel.completed({} as never, "w")]);
    expect(Math.max(...sent.map((envelope) => Buffer.byteLength(JSON.stringify(envelope))))).toBeLessThanOrEqual(500);
    expect(sent.pop()?.type).toBe("stream.completed");
    const parts = sent.map(({ data }) => (data as { part: string }).part);
    expect(JSON.parse(Buffer.from(parts.join(""), "base64").toString())).toEqual(big);
  });
});
