/** Runs that wait further ahead than this, or than four rounds, all come back in the last round. */
const AHEAD_MS_MAX = 300_000;
/** All groups together bring this many times one group's share to a round, and at least so many runs. */
const GROUPS_A_ROUND = 4;
const RUNS_A_ROUND_MIN = 100;

interface Place {
  round: number;
  taken: number;
}

function takePlace(place: Place, earliest: number, size: number): number {
  if (place.round < earliest) Object.assign(place, { round: earliest, taken: 0 });
  if (place.taken >= size) Object.assign(place, { round: place.round + 1, taken: 0 });
  place.taken++;
  return place.round;
}

/**
 * When the runs of one priority that a rate has turned away come back. They come in rounds, all due at one instant,
 * so that the order of claims decides who gets the places. Each group brings to a round only as many runs as the
 * rate could let through, or a backlog would be woken whole at every round.
 */
export class Rounds {
  readonly #groups = new Map<string, Place>();
  /** Runs booked into each round. */
  readonly #sizes = new Map<number, number>();
  #firstOpen = 0;
  #prunedAt = 0;
  /** No run is booked after this instant. */
  endsAt = 0;

  /** The instant of the group's next round, not before `notBefore`. `places` open in each. */
  book(group: string, notBefore: number, roundMs: number, places: number): number {
    const earliest = Math.ceil(notBefore / roundMs);
    const latest = earliest + Math.max(Math.floor(AHEAD_MS_MAX / roundMs), 4);
    if (earliest > this.#prunedAt) this.#prune(earliest);
    const isFull = (round: number) =>
      (this.#sizes.get(round) ?? 0) >= Math.max(GROUPS_A_ROUND * places, RUNS_A_ROUND_MIN);
    this.#firstOpen = Math.max(this.#firstOpen, earliest);
    while (this.#firstOpen < latest && isFull(this.#firstOpen)) this.#firstOpen++;

    let place = this.#groups.get(group);
    if (!place) this.#groups.set(group, (place = { round: 0, taken: 0 }));
    const round = (place.round = Math.min(takePlace(place, this.#firstOpen, places), latest));
    this.#sizes.set(round, (this.#sizes.get(round) ?? 0) + 1);
    const at = Math.ceil(round * roundMs);
    this.endsAt = Math.max(this.endsAt, at);
    return at;
  }

  #prune(earliest: number): void {
    // Seldom, since it reads every group.
    this.#prunedAt = earliest + 16;
    for (const [group, { round }] of this.#groups) if (round < earliest) this.#groups.delete(group);
    for (const round of this.#sizes.keys()) if (round < earliest) this.#sizes.delete(round);
  }
}

const byStore = new WeakMap<object, { readonly rounds: Map<string, Rounds>; pruneAtSize: number }>();

/** This process's bookings. Other processes book their own, which only brings more runs to a round. */
export function roundsOf(store: object, counter: string, priority: number, now: number): Rounds {
  let known = byStore.get(store);
  if (!known) byStore.set(store, (known = { rounds: new Map(), pruneAtSize: 64 }));
  if (known.rounds.size >= known.pruneAtSize) {
    for (const [key, { endsAt }] of known.rounds) if (endsAt < now) known.rounds.delete(key);
    known.pruneAtSize = 2 * known.rounds.size + 64;
  }
  const key = `${priority} ${counter}`;
  let rounds = known.rounds.get(key);
  if (!rounds) known.rounds.set(key, (rounds = new Rounds()));
  return rounds;
}
