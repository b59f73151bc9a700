import { expect, expectTypeOf, test, vi } from "vitest";
import { single, world } from "../fixtures/kit.ts";
import type { NodeContext } from "../index.ts";

class Reply {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  shout(): string {
    return this.text.toUpperCase();
  }
}

function inferring(recall: (context: NodeContext) => unknown) {
  const bills: string[] = [];
  const node = () =>
    single(async (context) => {
      let reply = recall(context);
      if (!(reply instanceof Reply)) {
        bills.push("inference");
        reply = new Reply("hello");
        await context.memoize("inference", () => reply);
      }
      await context.awaitEvent("go");
      return (reply as Reply).shout();
    });
  return { bills, node };
}

test("recallMemo with a class gives an instance to code that never saw the value", async () => {
  const { flow } = world();
  const { bills, node } = inferring(({ recallMemo }) => recallMemo("inference", Reply));
  await flow(node()).run();
  expect([(await flow(node()).resume({})).get("out"), bills]).toEqual(["HELLO", ["inference"]]);
});

test("with no class, it gives the one that this process memoized, and warns of the other processes", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const { flow } = world();
  const { bills, node } = inferring(({ recallMemo }) => recallMemo("inference"));
  await flow(node()).run();
  expect([(await flow(node()).resume({})).get("out"), bills]).toEqual(["HELLO", ["inference"]]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('recallMemo("inference", Reply)'), expect.anything()]]);
  warn.mockRestore();
});

test("memoize with a class gives an instance, the first time and after a pause", async () => {
  const node = single(async ({ memoize, awaitEvent }) => {
    const reply = await memoize("reply", () => new Reply("hello"), Reply);
    expectTypeOf(reply).toEqualTypeOf<Reply>();
    return [reply.shout(), await awaitEvent("go")];
  });
  const { flow } = world();
  await flow(node).run();
  expect((await flow(node).resume(1)).get("out")).toEqual(["HELLO", 1]);
});
