import { is, type Operation, type Wait } from "../operation.ts";
import { Crowd } from "./crowd.ts";
import { type ReadonlySmallMap, type ReadonlySmallSet, SmallMap, SmallSet } from "../../small.ts";

/** A crowd forms once a name has more plain waits than the first number, and leaves out as many as the second. */
const CROWD_FROM = 100;
const APART_MAX = 16;

const isPlain = ({ request: { until, since, meta }, rivals, scope }: Operation<Wait>) =>
  until === undefined && since === undefined && !meta && !rivals && !scope;

/** The open waits and sleeps, as far as the row is concerned. */
export class Waits {
  readonly #apart = new SmallSet<Operation>();
  /** All but those in a crowd. */
  readonly apart: ReadonlySmallSet<Operation> = this.#apart;
  readonly #crowds = new SmallMap<string, Crowd>();
  readonly crowds: ReadonlySmallMap<string, Crowd> = this.#crowds;
  count = 0;
  /** The row's list has to be made anew. */
  hasChanged = true;
  /** Taken off the row because they were about to lose a race. */
  readonly #withdrawn: Operation<Wait>[] = [];

  /** Of those that are apart. */
  inServingOrder(): Operation<Wait>[] {
    return [...this.#apart].filter((operation) => is(operation, "wait")).sort((a, b) => b.turn - a.turn);
  }

  /** True if the turn that settles this operation may close a wait that senders can answer. */
  mayLoseTo(operation: Operation): boolean {
    const isRival = (wait: Operation) => wait.rivals?.some((race) => operation.rivals?.includes(race));
    return [...this.#apart].some((wait) => is(wait, "wait") && (wait.racesCode || wait.scope || isRival(wait)));
  }

  add(operation: Operation): void {
    this.#apart.add(operation);
    this.count++;
    this.hasChanged = true;
  }

  remove(operation: Operation): void {
    if (!this.#apart.delete(operation) && !this.#leaveCrowd(operation)) return;
    this.count--;
    this.hasChanged = true;
  }

  /** It has become an arm of a race, which the row has to say. */
  enterRace(operation: Operation): void {
    if (this.#leaveCrowd(operation)) this.#apart.add(operation);
    this.hasChanged ||= this.#apart.has(operation);
  }

  /** Keeps apart only the first few of each name that has many. */
  formCrowds(): void {
    if (this.#apart.size <= CROWD_FROM && this.#crowds.size === 0) return;
    const byName = new Map<string, Operation<Wait>[]>();
    for (const wait of this.inServingOrder().filter(isPlain)) {
      if (!byName.get(wait.name)?.push(wait)) byName.set(wait.name, [wait]);
    }
    for (const [name, waits] of byName) {
      if (waits.length <= (this.#crowds.has(name) ? APART_MAX : CROWD_FROM)) continue;
      const crowd = this.#crowds.get(name) ?? new Crowd();
      this.#crowds.set(name, crowd);
      for (const wait of waits.slice(APART_MAX).sort((a, b) => a.n - b.n)) {
        this.#apart.delete(wait);
        crowd.add(wait);
      }
    }
  }

  disperseCrowds(): void {
    for (const { members } of this.#crowds.values()) {
      for (const wait of [...members.values()].sort((a, b) => a.n - b.n)) {
        wait.request.listing = "listed";
        this.#apart.add(wait);
      }
    }
    this.#crowds.clear();
  }

  markChanged(hasChanged = true): void {
    this.hasChanged = hasChanged;
  }

  /** False if no sender can answer it by id anyway. */
  withdraw(wait: Operation<Wait>): boolean {
    if (wait.request.listing !== "listed" && wait.request.listing !== "withdrawing") return false;
    wait.request.listing = "withdrawing";
    this.#withdrawn.push(wait);
    return (this.hasChanged = true);
  }

  confirmWithdrawals(): void {
    for (const { request } of this.#withdrawn) if (request.listing === "withdrawing") request.listing = "withdrawn";
  }

  /** By default the withdrawn waits: one is still open if its rival did not settle after all. */
  listAgain(waits: readonly Operation<Wait>[] = this.#withdrawn.splice(0)): void {
    for (const { request } of waits) request.listing = "unlisted";
    this.hasChanged ||= waits.length > 0;
  }

  #leaveCrowd(operation: Operation): boolean {
    const crowd = this.#crowds.get(operation.name);
    if (!is(operation, "wait") || !crowd?.remove(operation)) return false;
    if (crowd.members.size === 0) this.#crowds.delete(operation.name);
    operation.request.listing = "listed";
    return true;
  }
}
