import { readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { getHistory, type WorkflowContext, workflow } from "../dacapo/index.ts";
import { seeded } from "../dev/seed.ts";
import { SqliteEventStore } from "../stores/sqlite/index.ts";
import { type SimulateOptions, SimulationError, simulate } from "./index.ts";

type Code<Output> = (ctx: WorkflowContext) => Promise<Output>;
type Rest<Output> = Omit<SimulateOptions<unknown, Output>, "workflow">;

const passes = <Output>(code: Code<Output>, rest: Rest<Output> = {}) =>
  simulate({ ...seeded({ runs: 20 }), workflow: workflow("test", code) as never, ...rest });

async function fails<Output>(code: Code<Output>, rest?: Rest<Output>): Promise<SimulationError> {
  const error: unknown = await passes(code, rest).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(SimulationError);
  return error as SimulationError;
}

/** The line of this file that an error's message points to. */
function lineNamedBy({ message }: Error): string | undefined {
  const line = Number(/simulate\.test\.ts:(\d+):\d+/.exec(message)?.[1]);
  return readFileSync(import.meta.filename, "utf8").split("\n")[line - 1];
}

describe("a charge", () => {
  const checkout = (useKey: boolean) => {
    const charges = new Map<string, Set<unknown>>();
    const code: Code<void> = async (ctx) => {
      await ctx.step("reserve", () => {});
      await ctx.step("charge", ({ idempotencyKey }) => {
        charges.set(ctx.runId, (charges.get(ctx.runId) ?? new Set()).add(useKey ? idempotencyKey : {}));
      });
      await ctx.sleep("1d");
    };
    return [code, { invariant: ({ runId }) => expect(charges.get(runId)?.size).toBe(1) }] as [Code<void>, Rest<void>];
  };

  it("without an idempotency key is found, with the seed, the schedule and the story", async () => {
    const [code, rest] = checkout(false);
    const error = await fails(code, { ...rest, seed: 7 });
    expect(error.cause).toMatchObject({ actual: 2, expected: 1 });
    expect(error.message).toMatchInlineSnapshot(`
      "The simulation of "test" failed (seed 7). The invariant threw: expected 2 to be 1 // Object.is equality

      A step's body runs again when its result was not recorded. Give its effect the step's idempotencyKey.

      Smallest failing schedule:
        1. a crash before the commit of the result of step "charge"

      What happened:
        +0s   recorded: the start of step "reserve"
              step "reserve" runs
              recorded: the result of step "reserve", the start of step "charge"
              step "charge" runs
            ! a crash before the commit of the result of step "charge"
              step "charge" runs again
              recorded: the result of step "charge", the start of sleep()
        +1d   recorded: the end of sleep(), the run's completion
              the outcome is "completed"

      To repeat it, pass { seed: 7 }."
    `);
  });

  it("passes with one", async () => {
    const report = await passes(...checkout(true));
    expect(report.outcomes).toEqual({ completed: report.runs });
    expect(report.faults).toBeGreaterThan(report.runs);
  });
});

describe("a value that is not recorded", () => {
  it("is found in a rare branch on Math.random(), by its line", async () => {
    const error = await fails(async (ctx) => {
      ctx.log("harmless", { at: Date.now(), dice: Math.random() });
      if (Math.random() < 0.000001) await ctx.step("audit", () => {});
      await ctx.step("ship", () => {});
    });
    expect(lineNamedBy(error)).toContain("if (Math.random() < 0.000001)");
    expect(error.schedule).toHaveLength(1);
    expect(error.message).toContain("Use await ctx.random()");
  });

  it("is found in a branch on Date.now(), by its line", async () => {
    const error = await fails(async (ctx) => {
      const began = await ctx.now();
      await ctx.step("quote", () => {});
      if (Date.now() - began > 90 * 86_400_000) await ctx.step("requote", () => {});
    });
    expect(lineNamedBy(error)).toContain("if (Date.now() - began");
    expect(error.message).toContain("Use await ctx.now()");
  });

  it("is found in new Date()", async () => {
    const error = await fails((ctx) => ctx.step(new Date().getUTCHours() < 12 ? "morning" : "evening", () => {}));
    expect(lineNamedBy(error)).toContain("new Date().getUTCHours()");
  });

  it("is found where it only makes a step's key", async () => {
    const keys = new Map<string, Set<number>>();
    const error = await fails(
      async (ctx) => {
        const key = Math.random();
        await ctx.step("charge", () => void keys.set(ctx.runId, (keys.get(ctx.runId) ?? new Set()).add(key)));
      },
      { invariant: ({ runId }) => keys.get(runId)?.size === 1 },
    );
    expect(lineNamedBy(error)).toContain("const key = Math.random()");
    expect(error.schedule).toHaveLength(2);
  });

  it("passes through ctx, in a step, or in a log line, and the globals are put back", async () => {
    const globals = () => [Math.random, Date, Date.now, Promise.race, setTimeout, fetch];
    const before = globals();
    const code: Code<void> = async (ctx) => {
      ctx.log("harmless", { at: new Date() });
      if ((await ctx.random()) < 0.5 || (await ctx.now()) % 2) await ctx.step("audit", () => {});
      await ctx.step(await ctx.step("pick", () => `${Math.random()} ${Date.now()}`), () => {});
    };
    await Promise.all([passes(code), passes(code)]);
    expect(globals().filter((each, index) => each !== before[index])).toEqual([]);
  });
});

describe("state outside the log", () => {
  it("is found in a module's counter", async () => {
    let invoices = 0;
    const error = await fails(async (ctx) => {
      const number = ++invoices;
      await ctx.sleep("1h");
      return number;
    });
    expect(error.message).toContain("the code returned 1; on replay it returned 2");
    expect(error.message).toContain("module state");
  });

  it("is found in a module's cache", async () => {
    const greeted = new Set<string>();
    const error = await fails(async (ctx) => {
      if (!greeted.has(ctx.runId)) await ctx.step("greet", () => void greeted.add(ctx.runId));
      await ctx.sleep("1h");
    });
    expect(error.message).toContain('the log recorded step "greet", but the code asked for sleep()');
  });

  it("is found in a variable that a body sets", async () => {
    const error = await fails(async (ctx) => {
      let token = "none";
      await ctx.step("login", () => void (token = "secret"));
      return token;
    });
    expect(error.message).toContain("on replay it returned 'none'");
  });

  it("passes when a step returns it", async () => {
    let invoices = 0;
    await passes(async (ctx) => (await Promise.all([ctx.step("number", () => ++invoices), ctx.sleep("1h")]))[0]);
  });
});

describe("a foreign await", () => {
  it("is found", async () => {
    const error = await fails(async (ctx) => {
      await ctx.step("first", () => {});
      await delay(1);
    });
    expect(error.message).toContain("foreign await");
    expect(lineNamedBy(error)).toContain("await delay(1)");
  });

  it("is found by its line while a ctx call is open, and a log line is not blamed", async () => {
    const error = await fails(async (ctx) => {
      const later = ctx.sleep("1h");
      console.debug("looking");
      await stat(".");
      await later;
    });
    expect(lineNamedBy(error)).toContain('await stat(".")');
  });

  it("is found when it is a promise that nothing settles", async () => {
    const error = await fails((ctx) => ctx.step("first", () => {}).then(() => new Promise(() => {})));
    expect(error.message).toMatch(/after step "first".*not a ctx call/);
  });

  it("is found by its line, even where it always loses a race", async () => {
    const error = await fails((ctx) =>
      Promise.race([ctx.step("call", () => 1), new Promise((resolve) => setTimeout(resolve, 5000).unref())]),
    );
    expect(lineNamedBy(error)).toContain("setTimeout(resolve, 5000)");
  });

  it("passes inside a step", async () => {
    await passes((ctx) => ctx.step("pause", () => new Promise((resolve) => setTimeout(resolve, 1))));
  });
});

describe("a race for an event", () => {
  const events = [{ name: "reply", payload: "yes" }];
  const remindOnce =
    (first: Code<unknown>): Code<unknown> =>
    async (ctx) => {
      const reply = await first(ctx);
      if (reply) return reply;
      await ctx.step("remind", () => {});
      return ctx.waitForEvent("reply", { timeout: "7d" });
    };

  it.each<[string, Code<unknown>]>([
    ["bare", (ctx) => Promise.race([ctx.waitForEvent("reply"), ctx.sleep("1d")])],
    ["mapped", (ctx) => Promise.race([ctx.waitForEvent("reply").then(String), ctx.sleep("1d")])],
    ["wrapped", (ctx) => Promise.any([(async () => [await ctx.waitForEvent("reply")])(), ctx.sleep("1d")])],
  ])("is found when it is native and its %s waiter goes stale", async (_, first) => {
    const error = await fails(remindOnce(first), { events });
    expect(error.message).toContain('The event "reply" went to a stale waiter');
    expect(lineNamedBy(error)).toContain('ctx.sleep("1d")');
    expect(error.schedule).toEqual([expect.stringContaining('event "reply" arrives')]);
  });

  it("passes as a ctx.race", async () => {
    const first: Code<unknown> = async (ctx) =>
      (await ctx.race({ reply: ctx.waitForEvent("reply"), late: ctx.sleep("1d") })).value;
    await passes(remindOnce(first), { events });
  });

  it("passes when one wait is kept for several native races", async () => {
    const code: Code<unknown> = async (ctx) => {
      const reply = ctx.waitForEvent("reply");
      while (!(await Promise.race([reply, ctx.sleep("1d")]))) await ctx.step("remind", () => {});
      return ctx.waitForEvent("reply", { timeout: "1h" });
    };
    await passes(code, { events });
  });
});

describe("the schedules", () => {
  const outputsOf = async <Output>(code: Code<Output>, rest: Rest<Output> = {}) => {
    const outputs = new Set<string>();
    await passes(code, { ...rest, invariant: ({ outcome }) => void outputs.add(String(outcome.output)) });
    return [...outputs].sort();
  };

  it("reach every order of three completions", async () => {
    const code: Code<string> = async (ctx) => {
      let order = "";
      await Promise.all(["a", "b", "c"].map((name) => ctx.step(name, () => {}).then(() => (order += name))));
      return order;
    };
    expect(await outputsOf(code, { seed: 1, runs: 100 })).toEqual(["abc", "acb", "bac", "bca", "cab", "cba"]);
  });

  it("deliver early, on time and late", async () => {
    const code: Code<string> = async (ctx) => {
      const began = await ctx.now();
      if (!(await ctx.waitForEvent("paid", { timeout: "2h" }))) return "late";
      return `${Math.round(((await ctx.now()) - began) / 3_600_000)}h`;
    };
    const events = [{ name: "paid", payload: 1, after: "1h" }];
    expect(await outputsOf(code, { events })).toEqual(["0h", "1h", "2h", "late"]);
  });

  it("repeat a delivery, which counts twice only without an id, and keep the order of one name", async () => {
    const code: Code<unknown[]> = async (ctx) => {
      const seen: unknown[] = [];
      while (seen.length < 2) seen.push(await ctx.waitForEvent("item"));
      return seen;
    };
    const items = (id?: null) => [1, 2].map((payload) => ({ name: "item", payload, id }));
    expect(await outputsOf(code, { events: items() })).toEqual(["1,2"]);
    expect(await outputsOf(code, { events: items(null) })).toEqual(["1,1", "1,2"]);
  });

  it("reach into children and compensations", async () => {
    const refunds = new Map<string, number>();
    const payment = workflow("payment", async (ctx, parent: string) => {
      await ctx.step("charge", () => {}, { compensate: () => refunds.set(parent, (refunds.get(parent) ?? 0) + 1) });
      throw new Error("declined");
    });
    const error = await fails((ctx) => ctx.child(payment, ctx.runId), {
      invariant: ({ runId }) => refunds.get(runId) === 1,
    });
    expect(error.schedule).toEqual([
      'a crash before the commit of the result of compensation "charge" in child "payment"',
    ]);
  });

  it("shrink to the faults that the failure needs", async () => {
    const bodies = new Map<string, string[]>();
    const error = await fails(
      async (ctx) => {
        for (const name of ["a", "b", "c", "d"]) {
          await ctx.step(name, () => void bodies.set(ctx.runId, [...(bodies.get(ctx.runId) ?? []), name]));
        }
      },
      { seed: 1, runs: 500, invariant: ({ runId }) => !/b,b.*d,d/.test(String(bodies.get(runId))) },
    );
    expect(error.schedule).toEqual([expect.stringContaining('step "b"'), expect.stringContaining('step "d"')]);
  });

  it("are the same for a seed, and no run id is used twice", async () => {
    const runIds: string[] = [];
    const logsFor = async (seed: number) => {
      const logs: string[] = [];
      const code: Code<unknown> = (ctx) =>
        Promise.all([ctx.random(), ctx.step("a", () => {}), ctx.waitForEvent("go", { timeout: "1h" })]);
      await passes(code, {
        seed,
        now: 0,
        events: [{ name: "go" }],
        async invariant({ runId, store }) {
          runIds.push(runId);
          logs.push(JSON.stringify((await getHistory(store, runId)).slice(1)));
        },
      });
      return logs;
    };
    expect(await logsFor(3)).toEqual(await logsFor(3));
    expect(await logsFor(3)).not.toEqual(await logsFor(4));
    expect(new Set(runIds).size).toBe(runIds.length);
  });
});

it("runs transactions on a SQL store, each exactly once", async () => {
  let store: SqliteEventStore | undefined;
  const code: Code<unknown> = async (ctx) => {
    await ctx.transaction("create", (tx) => tx.query("create table if not exists charges (cents int)"));
    await ctx.transaction("charge", (tx) => tx.query("insert into charges values (5)"));
    return ctx.transaction("read", async (tx) => (await tx.query("select cents from charges")).rows);
  };
  const report = await passes(code, {
    runs: 5,
    store: ({ clock }) => (store = new SqliteEventStore(":memory:", { clock })),
    invariant: (run) => expect(run.outcome.output).toEqual([{ cents: 5 }]),
  });
  expect(report.runs).toBeGreaterThan(20);
  await expect(store?.get("any")).rejects.toThrow("closed");
});

describe("a run that does not end", () => {
  it("is handed to the invariant as it stands", async () => {
    const forever: Code<never> = (ctx) => ctx.sleep("1d").then(() => ctx.continueAsNew());
    expect(Object.keys((await passes(forever, { until: "3d" })).outcomes)).toEqual(["sleeping"]);
    expect(Object.keys((await passes((ctx) => ctx.waitForEvent("never"))).outcomes)).toEqual(["waiting"]);
  });

  it("is refused without until", async () => {
    const error = await fails(async (ctx) => {
      for (;;) await ctx.sleep("1d");
    });
    expect(error.message).toContain('pass "until"');
  });
});

it("works under the test runner's fake timers", async () => {
  vi.useFakeTimers();
  try {
    const { outcomes } = await passes((ctx) => ctx.sleep("1d").then(() => ctx.step("a", () => {})));
    expect(Object.keys(outcomes)).toEqual(["completed"]);
  } finally {
    vi.useRealTimers();
  }
});

it("refuses bad input by name", async () => {
  const code = async () => {};
  await expect(simulate({ workflow: code as never })).rejects.toThrow("Expected a workflow");
  await expect(passes(code, { runs: -1 })).rejects.toThrow("runs is -1");
  await expect(passes(code, { seed: Number.NaN })).rejects.toThrow("whole number");
  await expect(passes(code, { events: [{ name: "a", after: "7" }] })).rejects.toThrow("ambiguous");
  await expect(passes(code, { events: [{ name: "a", at: 1 } as never] })).rejects.toThrow('no option "at"');
  await expect(passes(code, { input: new Map() })).rejects.toThrow("Map");
});
