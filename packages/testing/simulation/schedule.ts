export type PointKind = "write" | "step" | "delivery" | "ambient" | "worker";

/** A place in a run where something can go otherwise than planned. In an option, `%` stands for the subject. */
export interface Point {
  readonly kind: PointKind;
  /** Says what happens there, not when, so that it stays the same place while other faults come and go. */
  readonly subject: string;
  readonly options: readonly string[];
}

export interface Fault {
  readonly kind: PointKind;
  readonly subject: string;
  readonly option: string;
}

/** Chooses what goes wrong at a point, if anything. */
export type Plan = (point: Point) => string | undefined;

export const describeFault = ({ subject, option }: Pick<Fault, "subject" | "option">): string =>
  option.replace("%", () => subject);

export function planOf(faults: readonly Fault[]): Plan {
  const options = new Map(faults.map(({ subject, option }) => [subject, option]));
  return ({ subject }) => options.get(subject);
}

/** `rates` gives the share of the points of each kind that are disturbed. */
export function randomPlan(seed: number, rates: Partial<Record<PointKind, number>>): Plan {
  return ({ kind, subject, options }) =>
    draw(seed, subject) < (rates[kind] ?? 0)
      ? options[Math.floor(draw(seed, subject, "option") * options.length)]
      : undefined;
}

/** A number in [0, 1) that depends on nothing but its arguments, so that one draw never shifts another. */
export function draw(...parts: readonly (string | number)[]): number {
  const text = parts.join("\0");
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

/** Counts from 0 under each key. */
export class Tally {
  readonly #counts = new Map<string, number>();

  next(key: string): number {
    const count = this.#counts.get(key) ?? 0;
    this.#counts.set(key, count + 1);
    return count;
  }
}

/** One run's way through a plan: the points that it came to, and the faults that it met. */
export class Schedule {
  readonly points: Point[] = [];
  readonly faults: Fault[] = [];
  readonly #visits = new Tally();
  readonly #plan: Plan;
  readonly #onFault: (fault: Fault) => void;

  constructor(plan: Plan, onFault: (fault: Fault) => void) {
    this.#plan = plan;
    this.#onFault = onFault;
  }

  choose<Option extends string>(kind: PointKind, place: string, options: readonly Option[]): Option | undefined {
    const visit = this.#visits.next(place);
    const point = { kind, subject: visit === 0 ? place : `${place} (time ${visit + 1})`, options };
    this.points.push(point);
    const chosen = this.#plan(point);
    const option = options.find((each) => each === chosen);
    if (option === undefined) return undefined;
    const fault = { kind, subject: point.subject, option };
    this.faults.push(fault);
    this.#onFault(fault);
    return option;
  }
}
