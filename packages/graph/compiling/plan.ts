import type { Rate, WorkflowOptions } from "../../dacapo/index.ts";
import type { Codec } from "../authoring/codec.ts";
import { type AnyState, stateOver } from "../authoring/state.ts";
import { envelopeOf, type Fields, type StoredEvent } from "../storing/wire.ts";
import type { Topology } from "./topology.ts";

export const RUN_OPTIONS = ["timeout", "group", "concurrency", "priority", "tags", "onFailure"] as const;
export const WORKER_OPTIONS = ["schedule", "debounce"] as const;

/** A core workflow's options, for a graph. Their functions are given the data of the state that a run begins with. */
export type RunOptions<Data = Record<string, unknown>> = Pick<WorkflowOptions<Data>, (typeof RUN_OPTIONS)[number]>;

/** Runs that these start or delay have no caller, so only a graph's `definition()` takes them. */
export type DefinitionOptions<Data = Record<string, unknown>> = RunOptions<Data> &
  Pick<WorkflowOptions<Data, Partial<Data>>, (typeof WORKER_OPTIONS)[number]>;

/** All that the driver knows of a graph. */
export interface Plan {
  readonly name: string;
  readonly routes: ReadonlyMap<string, string>;
  readonly options: WorkflowOptions<unknown, unknown>;
  /** By node. */
  readonly rates: ReadonlyMap<string, (event: StoredEvent, state: ReadonlyMap<string, unknown>) => Rate | undefined>;
}

export interface PlanSource {
  readonly name: string;
  readonly topology: Topology;
  /** Nodes are given states of its class. */
  readonly state: AnyState;
  readonly seed: () => Fields;
  readonly codec: Codec;
  readonly runOptions: DefinitionOptions<never>;
  readonly retainsCompletion: boolean;
  readonly keepsHistory: boolean;
}

function optionsOf({ runOptions, seed, codec, retainsCompletion, keepsHistory }: PlanSource): Plan["options"] {
  const dataOf = (input: unknown) => {
    const stored = envelopeOf(input)?.state;
    if (!stored) return { ...seed(), ...(input as object) } as never;
    return Object.fromEntries(Object.entries(stored).map(([key, value]) => [key, codec.decode(value)])) as never;
  };
  // Anything but a function is left for the core to take or refuse.
  const ofInput = <Option>(option: Option) =>
    (typeof option === "function" ? (input: unknown) => option(dataOf(input)) as unknown : option) as never;
  const { group, priority, tags, debounce, onFailure } = runOptions;
  return {
    ...(runOptions as Plan["options"]),
    ...(group !== undefined && { group: ofInput(group) }),
    ...(priority !== undefined && { priority: ofInput(priority) }),
    ...(tags !== undefined && { tags: ofInput(tags) }),
    ...(debounce && { debounce: { ...debounce, by: ofInput(debounce.by) } }),
    ...(typeof onFailure === "function" && {
      onFailure: (ctx, failure) => onFailure(ctx, { ...failure, input: dataOf(failure.input) }),
    }),
    ...(retainsCompletion ? { holdKey: true } : keepsHistory ? {} : { retention: 0 }),
  };
}

function ratesOf({ topology, state: model, codec }: PlanSource): Plan["rates"] {
  const rates = new Map<string, Plan["rates"] extends ReadonlyMap<string, infer Each> ? Each : never>();
  for (const { name, rate } of topology.byName.values()) {
    if (rate === undefined) continue;
    rates.set(name, ({ data, typed }, state) => {
      if (typeof rate !== "function") return rate;
      const fields = typed ? structuredClone((data as { value: unknown }).value) : (codec.decode(data) ?? {});
      return rate(fields as never, stateOver(model, state, codec, null));
    });
  }
  return rates;
}

export function planOf(source: PlanSource): Plan {
  return { name: source.name, routes: source.topology.routes, options: optionsOf(source), rates: ratesOf(source) };
}
