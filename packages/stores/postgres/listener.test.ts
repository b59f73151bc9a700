import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as RcRef from "effect/RcRef";
import * as TestClock from "effect/testing/TestClock";
import { scopedListener } from "./listener.ts";

const settle = Effect.promise(() => new Promise((resolve) => setTimeout(resolve, 5)));
const pass = (ms: number) => Effect.andThen(settle, Effect.andThen(TestClock.adjust(ms), settle));

function fakeServer() {
  const server = { isUp: true, tries: 0, open: 0, drop: () => {} };
  const connect = async () => {
    server.tries++;
    if (!server.isUp) throw new Error("refused");
    server.open++;
    const lost = Promise.withResolvers<never>();
    void lost.promise.catch(() => server.open--);
    const close = (server.drop = () => lost.reject(new Error("lost")));
    return { hold() {}, close, listen: (_: string, onListening: () => void) => (onListening(), lost.promise) };
  };
  return { server, listener: scopedListener({ channel: "c", connect, onListening() {}, onPayload() {} }) };
}

it.effect("shares one connection among watches that follow each other, and closes it once none has for a while", () =>
  Effect.gen(function* () {
    const { server, listener } = fakeServer();
    const watch = Effect.scoped(RcRef.get(yield* listener));
    for (const _ of [1, 2, 3]) yield* Effect.andThen(watch, pass(20_000));
    expect(server).toMatchObject({ tries: 1, open: 1 });
    yield* pass(10_000);
    expect(server).toMatchObject({ tries: 1, open: 0 });
  }),
);

it.effect("connects again after growing pauses, and closes with its scope", () =>
  Effect.gen(function* () {
    const { server, listener } = fakeServer();
    const outage = Effect.gen(function* () {
      yield* Effect.andThen(RcRef.get(yield* listener), settle);
      server.isUp = false;
      server.drop();
      const tries = [];
      for (const ms of [49, 1, 99, 1]) tries.push(yield* Effect.map(pass(ms), () => server.tries));
      expect(tries).toEqual([1, 2, 2, 3]);
      server.isUp = true;
      yield* pass(200);
      expect(server.open).toBe(1);
    });
    yield* Effect.andThen(Effect.scoped(outage), settle);
    expect(server.open).toBe(0);
  }),
);
