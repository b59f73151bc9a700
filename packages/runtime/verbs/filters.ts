import { refusal, show } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import { waitKindTag } from "../../core/row/waits.ts";
import {
  type CountQuery,
  RUN_STATUSES,
  type RunStatus,
  type StoreReader,
  type Tags,
} from "../../core/store/contract.ts";
import { requireFeature } from "../../core/store/features.ts";
import { checkTags } from "../../core/tags.ts";
import { type Instant, parseInstant } from "../../core/time.ts";

/** A run must pass every filter that is given. */
export interface RunFilters {
  readonly workflow?: string;
  readonly status?: RunStatus | readonly RunStatus[];
  /** Runs with an open wait for this event. */
  readonly waitingFor?: string;
  /** Runs with an open wait whose `meta.kind` is this, such as `"approval"`. Not together with `waitingFor`. */
  readonly waitKind?: string;
  /** Runs that hold or held this key. */
  readonly key?: string;
  /** Runs whose id or key starts with this. */
  readonly search?: string;
  /** Runs that have all of these tags. */
  readonly tags?: Tags;
  /** The children of the run with this id. */
  readonly parent?: string;
  /** Neither includes the instant itself. */
  readonly createdAfter?: Instant;
  readonly createdBefore?: Instant;
}

const TEXTS = ["workflow", "waitingFor", "waitKind", "key", "search", "parent"] as const;

export const FILTERS: readonly string[] = [...TEXTS, "status", "tags", "createdAfter", "createdBefore"];

/** What the store searches by, and the parent, of which it has no index. */
export type Selection = Omit<CountQuery, "withoutInternal"> & { readonly parent?: string | undefined };

export function checkStatuses(status: RunFilters["status"]): readonly RunStatus[] | undefined {
  const statuses = status === undefined ? undefined : [status].flat();
  for (const each of statuses ?? []) {
    if (RUN_STATUSES.includes(each)) continue;
    throw refusal("bad-request", `There is no status ${show(each)}. Use ${RUN_STATUSES.join(", ")}.`);
  }
  return statuses;
}

/** Throws 400 for a bad filter, and 501 for one that this store cannot apply. */
export function selectionOf(store: StoreReader, filters: RunFilters): Selection {
  const text = (name: (typeof TEXTS)[number]) =>
    filters[name] === undefined ? undefined : checkId(filters[name], `${name} filter`);
  const [waitingFor, waitKind] = [text("waitingFor"), text("waitKind")];
  if (waitingFor !== undefined && waitKind !== undefined) {
    throw refusal("bad-request", "Both waitingFor and waitKind were given. Keep one.");
  }
  const { createdAfter, createdBefore } = filters;
  const tags = filters.tags === undefined ? undefined : checkTags(filters.tags, "the filter");
  // A tag whose value is undefined is left out of a run, but left out of a filter it would match far more than meant.
  for (const [name, value] of Object.entries(filters.tags ?? {})) checkId(value, `tag ${show(name)} of the filter`);
  const selection = {
    workflow: text("workflow"),
    statuses: checkStatuses(filters.status),
    waitingFor: waitKind === undefined ? waitingFor : waitKindTag(waitKind),
    key: text("key"),
    prefix: filters.search === "" ? undefined : text("search"),
    parent: text("parent"),
    ...(tags && { tags }),
    ...(createdAfter !== undefined && { createdFrom: parseInstant(createdAfter, "createdAfter") + 1 }),
    ...(createdBefore !== undefined && { createdBefore: parseInstant(createdBefore, "createdBefore") }),
  };
  if (tags) requireFeature(store, "search", "A filter by tag");
  if ((createdAfter ?? createdBefore) !== undefined) requireFeature(store, "search", "A filter by time");
  return selection;
}
