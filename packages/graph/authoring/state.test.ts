import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type EventStore, getHistory } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { applyChange, ChangeBuilder, copy, toMap } from "../storing/changes.ts";
import { asks, single, world } from "../fixtures/kit.ts";
import {
  Event,
  ExecutionRequest,
  type NodeContext,
  node,
  ParallelEvent,
  type Serializer,
  StartEvent,
  StopEvent,
  WaitForEventRequest,
  WorkflowEngine,
  WorkflowState,
} from "../index.ts";

test("a state is a map with defaults and subsets", () => {
  const state = new WorkflowState({ a: 1, b: null, c: false });
  state.set("__proto__", 2).append("list", 1, 2).delete("a");
  expect([state.get("a"), state.get("a", 5), state.get("b", 5), state.get("c", true)]).toEqual([
    undefined,
    5,
    5,
    false,
  ]);
  expect([state.has("a"), state.has("b"), state.has("toString")]).toEqual([false, true, false]);
  expect([state.only(["c", "missing"]), state.except(["b", "__proto__", "list"])]).toEqual([
    { c: false },
    { c: false },
  ]);
  expect(JSON.stringify(state)).toBe('{"b":null,"c":false,"__proto__":2,"list":[1,2]}');
  expect([state.isInterrupted(), state.getInterruptRequest(), state.getRunId()]).toEqual([false, null, null]);
  expect(() => state.append("c", 1)).toThrow("Append only to an array");
});

test("changes made in place, deletions and a subclass's fields are all kept, and the seed is left alone", async () => {
  class Cart extends WorkflowState {
    lines: string[] = [];
    count = 0;
  }
  const seed = new Cart({ user: { name: "Ann", tags: ["a"] }, gone: 1 });
  const edit = node("edit", { on: StartEvent, emits: [StopEvent], state: Cart }, (_, { state }) => {
    state.get<{ tags: string[] }>("user").tags.push("b");
    state.delete("gone").lines.push("tea");
    state.count++;
    return new StopEvent();
  });
  const flow = world().flow(edit).setState(seed).retainCompletionUntilAcknowledged();
  for (const state of [await flow.run(), await flow.resume()]) {
    expect(state.all()).toEqual({ lines: ["tea"], count: 1, user: { name: "Ann", tags: ["a", "b"] } });
    expect(state instanceof Cart && state.count).toBe(1);
  }
  expect([seed.lines, seed.all()]).toEqual([[], { user: { name: "Ann", tags: ["a"] }, gone: 1 }]);
});

test("a run keeps the seed that it began with, and a returned state is the caller's own", async () => {
  const { flow } = world();
  const reading = single(async ({ state, awaitEvent }) => (await awaitEvent("go"), state.get("list")));
  (
    await flow(reading)
      .setState({ list: [1] })
      .run()
  )
    .get<number[]>("list")
    .push(2);
  expect(
    (
      await flow(reading)
        .setState({ list: [3] })
        .resume({})
    ).get("out"),
  ).toEqual([1]);
});

test("a value that JSON would destroy fails the node, with its path", async () => {
  await expect(
    world()
      .flow(single(() => ({ ids: new Set() })))
      .run(),
  ).rejects.toThrow(/a Set at .*out\.ids/);
});

test("a recorded change turns any value into any other, key order included", async () => {
  const key = fc.constantFrom("a", "b", "1", "__proto__", "toString");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, null, "x"),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value")),
    ),
  }));
  await fc.assert(
    fc.property(value, value, (before, after) => {
      const text = JSON.stringify(before);
      const builder = new ChangeBuilder();
      builder.compare("key", before, copy(after));
      const change = builder.build();
      const applied = applyChange(toMap({ key: before }), change && (JSON.parse(JSON.stringify(change)) as object));
      expect(JSON.stringify(applied.get("key"))).toBe(JSON.stringify(after));
      expect([change === undefined, JSON.stringify(before)]).toEqual([text === JSON.stringify(after), text]);
    }),
    { ...seeded(), numRuns: 2000 },
  );
});

describe("a long conversation", () => {
  const message = (turn: number) => ({ role: "user", text: `${turn} `.padEnd(500, "x") });
  const appends: [string, (state: WorkflowState, item: object) => unknown][] = [
    ["append", (state, item) => state.append("messages", item)],
    ["push", (state, item) => state.get<object[]>("messages").push(item)],
    ["a spread", (state, item) => state.set("messages", [...state.get<object[]>("messages"), item])],
    ["a nested push", (state, item) => state.get<{ messages: object[] }>("chat").messages.push(item)],
  ];
  const chat = (turns: number, turn: (context: NodeContext, index: number) => unknown) =>
    node("turn", { on: StartEvent, emits: [StartEvent, StopEvent] }, async (_, context) => {
      const index = context.state.get("turns", 0);
      await turn(context, index);
      context.state.set("turns", index + 1);
      return index + 1 < turns ? new StartEvent() : new StopEvent();
    });
  const reserved = ExecutionRequest.start(null, { runId: "r" });

  test.each(appends)("200 turns with %s store each message twice: in its turn and in the output", async (_, append) => {
    const { flow, store } = world();
    const talking = chat(200, ({ state }, index) => append(state, message(index)));
    await flow(talking)
      .setState({ messages: [], chat: { messages: [] } })
      .keepHistory()
      .run(reserved);
    expect(JSON.stringify(await getHistory(store, "w:r")).match(/x{400,}/g)).toHaveLength(400);
  });

  test("200 turns that each wait for an answer read a log no more than once over", async () => {
    const { flow, store } = world();
    let eventsRead = 0;
    const read = store.read.bind(store);
    store.read = async (request: Parameters<EventStore["read"]>[0]) => {
      const result = await read(request);
      eventsRead += result.inbox.length + result.log.reduce((sum, { count }) => sum + count, 0);
      return result;
    };
    const talking = chat(200, async ({ state, awaitEvent }) => state.append("messages", await awaitEvent("said")));
    let state = await flow(talking).run();
    for (let turn = 0; state.isInterrupted(); turn++) state = await flow(talking).resume(message(turn));
    expect(state.get("messages")).toEqual(Array.from({ length: 200 }, (_, turn) => message(turn)));
    // Reading from the top at each turn would take about 140,000.
    expect(eventsRead).toBeLessThan(200 * 7);
  });
});

describe("setSerializer", () => {
  class Money {
    readonly cents: bigint;

    constructor(cents: bigint) {
      this.cents = cents;
    }
  }
  class Quote extends WaitForEventRequest {
    readonly price: Money;

    constructor(price: Money) {
      super("quote");
      this.price = price;
    }
  }
  const serializer: Serializer = {
    serialize: (value) =>
      JSON.stringify(value instanceof Quote ? { quote: value.price } : value, (_, part: unknown) =>
        part instanceof Money ? { money: String(part.cents) } : part,
      ),
    unserialize: (text): unknown =>
      JSON.parse(text, (_, part: { money?: string; quote?: Money } | null) =>
        part?.money ? new Money(BigInt(part.money)) : part?.quote ? new Quote(part.quote) : part,
      ),
  };

  test("brings instances back in the state, events, memos, branch results and requests", async () => {
    class Priced extends Event("priced")<{ price: Money }> {}
    class Prices extends ParallelEvent("prices") {}
    const { flow, store } = world();
    const pricing = () =>
      flow(
        node("fork", { on: StartEvent, emits: [Prices] }, (_, { state }) => {
          state.append("all", new Money(2n));
          return new Prices({ only: new Priced({ price: new Money(3n) }) });
        }),
        node("price", { on: Priced, emits: [StopEvent] }, async ({ price }, { memoize, interrupt }) => {
          const memo = await memoize("m", () => new Money(4n));
          await interrupt(new Quote(price));
          return new StopEvent([price, memo]);
        }),
        node("join", { on: Prices, emits: [StopEvent] }, (joined, { state }) => {
          state.get<unknown[]>("all").push(...(joined.getResult("only") as Money[]));
          return new StopEvent();
        }),
      ).setSerializer(serializer);

    await pricing()
      .setState({ all: [new Money(1n)] })
      .keepHistory()
      .run(ExecutionRequest.start(null, { runId: "r" }));
    const request = (await new WorkflowEngine(store, serializer).inspect("w"))?.interrupt;
    expect(request instanceof Quote && [request.price, request.getId()]).toStrictEqual([new Money(3n), 1]);
    const state = await pricing().keepHistory().resume({});
    expect(state.get("all")).toStrictEqual([1n, 2n, 3n, 4n].map((cents) => new Money(cents)));
    const join = (await getHistory(store, "w:r")).findLast(({ type }) => type === "step-completed");
    expect(join?.data).toMatchObject({ result: { state: { append: { all: ['{"money":"3"}', '{"money":"4"}'] } } } });
  });

  test("a run is not continued with a serializer that it did not begin with, or without its own", async () => {
    const { flow } = world();
    await flow(asks).setSerializer(serializer).setState({ text: "plain" }).run();
    await expect(flow(asks).resume()).rejects.toThrow("stored through a serializer");
    await expect(flow(asks).resume(1)).rejects.toThrow("stored through a serializer");
    expect((await flow(asks).setSerializer(serializer).run()).all()).toEqual({ text: "plain", out: 1 });
    await flow(asks).run();
    await expect(flow(asks).setSerializer(serializer).resume(1)).rejects.toThrow("stored without a serializer");
  });

  test("a serializer must return text", async () => {
    const flow = world()
      .flow(single(() => 1))
      .setSerializer({ ...serializer, serialize: () => 1 as never });
    await expect(flow.run()).rejects.toThrow("Return a string from serialize()");
  });
});
