/** What the CRM allows each of its accounts. */
export const CALLS_A_SECOND = 5;

/** A stand-in for the CRM that contacts are imported into. Like the real thing, it refuses a caller who is too fast. */
export class Crm {
  readonly contacts = new Map<string, Set<string>>();
  readonly reindexed: string[] = [];
  readonly digests: string[] = [];
  refusals = 0;
  readonly #calls = new Map<string, number[]>();
  readonly #now: () => number;

  constructor(now: () => number = Date.now) {
    this.#now = now;
  }

  upsert(tenant: string, emails: readonly string[]): void {
    const now = this.#now();
    const recent = (this.#calls.get(tenant) ?? []).filter((at) => at > now - 1000);
    if (recent.length >= CALLS_A_SECOND) {
      this.refusals++;
      throw new Error("429 Too Many Requests");
    }
    this.#calls.set(tenant, [...recent, now]);
    const known = this.contacts.get(tenant) ?? new Set();
    for (const email of emails) known.add(email);
    this.contacts.set(tenant, known);
  }
}
