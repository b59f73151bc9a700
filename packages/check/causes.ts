import type { OperationRef } from "../core/errors.ts";
import type { Advice } from "./advice.ts";
import { SAMPLES_MAX } from "./patches.ts";
import type { DeployCause } from "./report.ts";
import { parseSite } from "./sites.ts";

/** What one replay found. */
export interface Finding<Reason> {
  readonly reason: Reason;
  readonly message: string;
  readonly site?: string | undefined;
  readonly after?: OperationRef | undefined;
  readonly recorded?: readonly OperationRef[];
  readonly asked?: readonly OperationRef[];
  /** What else sets its cause apart. */
  readonly detail?: string | undefined;
  /** Asked once for each cause, of the run that got furthest, because it may replay that run several times. */
  readonly advise: () => Advice | Promise<Advice>;
}

export interface Affected {
  readonly runId: string;
  readonly workflow: string;
  readonly isBlocked: boolean;
  readonly logLength: number;
}

interface Group<Reason> {
  sample: { readonly run: Affected; readonly finding: Finding<Reason> };
  count: number;
  alreadyBlocked: number;
  readonly runIds: string[];
}

/** One line of code with more variants than this has names that are made from data, and is one cause. */
const VARIANTS_MAX = 8;

/** `charge:8812` and `charge:9107` are one call in the code. */
const withoutIds = (text: string) => text.replace(/[\p{L}\p{N}._+-]*[\d@][\p{L}\p{N}.@_+-]*/gu, "*");

const bare = ({ kind, name, n }: OperationRef): OperationRef => ({ kind, name, n });
const distinct = (texts: readonly string[]) => [...new Set(texts)].sort();

/** Groups findings by cause, keeping a few runs of each. */
export class Causes<Reason extends string> {
  readonly #places = new Map<string, Map<string, Group<Reason>>>();
  readonly #merged = new Map<Group<Reason>, Group<Reason>>();

  /** Returns a ticket that `close` turns into the cause's index. */
  add(run: Affected, finding: Finding<Reason>): object {
    const { reason, site, recorded = [], asked = [], detail = "" } = finding;
    const shape = (part: (ref: OperationRef) => string) => [recorded, asked].map((refs) => distinct(refs.map(part)));
    const place = JSON.stringify([run.workflow, reason, site, shape(({ kind }) => kind)]);
    let variants = this.#places.get(place);
    if (!variants) this.#places.set(place, (variants = new Map()));

    const variant = variants.has("") ? "" : JSON.stringify([shape(({ name }) => withoutIds(name)), withoutIds(detail)]);
    let group = variants.get(variant);
    if (!group) variants.set(variant, (group = { sample: { run, finding }, count: 0, alreadyBlocked: 0, runIds: [] }));
    absorb(group, { sample: { run, finding }, count: 1, alreadyBlocked: +run.isBlocked, runIds: [run.runId] });

    if (variants.size > VARIANTS_MAX) {
      for (const other of variants.values()) {
        if (other === group) continue;
        absorb(group, other);
        this.#merged.set(other, group);
      }
      this.#places.set(place, new Map([["", group]]));
    }
    return group;
  }

  async close(): Promise<{ causes: DeployCause<Reason>[]; indexOf: (ticket: object) => number }> {
    const groups = [...this.#places.values()].flatMap((variants) => [...variants.values()]);
    groups.sort((a, b) => b.count - a.count);
    const causes: DeployCause<Reason>[] = [];
    for (const { sample, count, alreadyBlocked, runIds } of groups) {
      const { run, finding } = sample;
      const { summary, fix, snippet } = await finding.advise();
      causes.push({
        workflow: run.workflow,
        reason: finding.reason,
        count,
        alreadyBlocked,
        runIds: [...new Set([run.runId, ...runIds])].slice(0, SAMPLES_MAX),
        summary,
        after: finding.after ? bare(finding.after) : null,
        recorded: finding.recorded?.map(bare) ?? [],
        asked: finding.asked?.map(bare) ?? [],
        site: parseSite(finding.site),
        fix,
        snippet,
      });
    }
    const indexes = new Map<object, number>(groups.map((group, index) => [group, index]));
    for (const [group, into] of this.#merged) indexes.set(group, indexes.get(into) as number);
    return { causes, indexOf: (ticket) => indexes.get(ticket) as number };
  }
}

function absorb<Reason>(group: Group<Reason>, other: Group<Reason>): void {
  group.count += other.count;
  group.alreadyBlocked += other.alreadyBlocked;
  group.runIds.push(...other.runIds.slice(0, SAMPLES_MAX - group.runIds.length));
  if (other.sample.run.logLength > group.sample.run.logLength) group.sample = other.sample;
}
