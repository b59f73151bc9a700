import { setImmediate } from "node:timers";

export interface BatcherOptions<Call, Answer> {
  /**
   * Answers every call, in order. An answer that is a promise holds no lane. If it rejects, so does each call, unless
   * `splitOn` says otherwise.
   */
  readonly send: (calls: readonly Call[]) => Promise<readonly (Answer | Promise<Answer>)[]>;
  /** Batches in flight at once. Default 1. */
  readonly lanes?: number;
  /** Default 256. */
  readonly callsMax?: number;
  /** A call that is larger travels alone. Default 1 MiB. */
  readonly bytesMax?: number;
  readonly bytesOf?: (call: Call) => number;
  /** Calls with one key are sent in order, and never in two batches at once. */
  readonly keyOf?: (call: Call) => string;
  /** Lets calls with one key share a batch. */
  readonly repeatKeys?: boolean;
  /** True for an error that one call may have caused and that applied nothing: the halves are then sent apart. */
  readonly splitOn?: (error: unknown) => boolean;
}

interface Waiter<Call, Answer> {
  readonly call: Call;
  readonly key: string | undefined;
  readonly resolve: (answer: Answer | Promise<Answer>) => void;
  readonly reject: (error: unknown) => void;
  next: Waiter<Call, Answer> | undefined;
}

/** Groups the calls of one turn of the event loop, and those that arrive while every lane is busy. It sets no timer. */
export function batcher<Call, Answer>(options: BatcherOptions<Call, Answer>): (call: Call) => Promise<Answer> {
  type Queued = Waiter<Call, Answer>;
  const { send, callsMax = 256, bytesMax = 1024 * 1024, bytesOf, keyOf, repeatKeys, splitOn } = options;
  const keysInFlight = new Set<string | undefined>();
  let freeLanes = options.lanes ?? 1;
  let scheduled = false;
  let first: Queued | undefined;
  let last: Queued | undefined;

  function schedule(): void {
    if (scheduled || freeLanes === 0 || first === undefined) return;
    scheduled = true;
    setImmediate(() => {
      scheduled = false;
      while (freeLanes > 0) {
        const batch = take();
        if (batch.length === 0) return;
        void occupyLane(batch);
      }
    });
  }

  function take(): Queued[] {
    const batch: Queued[] = [];
    const keys = new Set<string>();
    let bytes = 0;
    let passedOver: Queued | undefined;
    for (let waiter = first; waiter && batch.length < callsMax; waiter = waiter.next) {
      const { key } = waiter;
      if (key !== undefined && (keysInFlight.has(key) || (!repeatKeys && keys.has(key)))) {
        passedOver = waiter;
        continue;
      }
      bytes += bytesOf?.(waiter.call) ?? 0;
      if (bytes > bytesMax && batch.length > 0) break;
      if (key !== undefined) keys.add(key);
      batch.push(waiter);
      if (passedOver) passedOver.next = waiter.next;
      else first = waiter.next;
      if (waiter === last) last = passedOver;
    }
    // One that has grown old would keep all that follow it from being collected while they are young.
    for (const waiter of batch) waiter.next = undefined;
    return batch;
  }

  async function occupyLane(batch: readonly Queued[]): Promise<void> {
    freeLanes--;
    for (const { key } of batch) keysInFlight.add(key);
    await settle(batch);
    for (const { key } of batch) keysInFlight.delete(key);
    freeLanes++;
    schedule();
  }

  async function settle(batch: readonly Queued[]): Promise<void> {
    try {
      const answers = await send(batch.map(({ call }) => call));
      batch.forEach((waiter, index) => waiter.resolve(answers[index] as Answer));
    } catch (error) {
      if (batch.length === 1 || !splitOn?.(error)) return batch.forEach((waiter) => waiter.reject(error));
      const half = batch.length >> 1;
      await settle(batch.slice(0, half));
      await settle(batch.slice(half));
    }
  }

  return (call) =>
    new Promise((resolve, reject) => {
      const waiter: Queued = { call, key: keyOf?.(call), resolve, reject, next: undefined };
      if (last) last.next = waiter;
      else first = waiter;
      last = waiter;
      schedule();
    });
}
