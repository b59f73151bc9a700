import { type Case, type Event, finalOf, type Findings, INBOX_SEQ_BASE, ofType, type StoredRun } from "./facts.ts";

/** The deliveries that the run's waits took, in order. */
export function consumedBy(run: StoredRun): (Event | undefined)[] {
  return ofType(run.log, "event-consumed").map(({ data }) => run.inbox[Number(data.inbox) % INBOX_SEQ_BASE]);
}

const MAY_REFUSE = ["deadline", "veto", "hoard"];

/** Every accepted event is stored once, and is then consumed once or listed as unconsumed. */
export function* checkEvents({ run, receipts, plan }: Case): Findings {
  const received = ofType(run.inbox, "event-received");
  const consumed = consumedBy(run);
  const unconsumed = finalOf(run)?.data.unconsumed as number[] | undefined;
  const sent = receipts.map(({ subject }) => subject).filter((subject) => subject.includes("#"));
  for (const id of new Set([...(plan?.events ?? []), ...sent, ...received.map(({ data }) => String(data.id))])) {
    const answers = receipts.filter(({ subject }) => subject === id).map(({ answer }) => answer);
    const copies = received.filter(({ data }) => data.id === id);
    const isAccepted = answers.some((answer) => answer !== "refused");
    if (isAccepted && copies.length === 0) yield ["event lost", `${id} was accepted and is not in the inbox`];
    if (!isAccepted && copies.length > 0) yield ["log inconsistent", `${id} is in the inbox and was never accepted`];
    if (copies.length > 1) yield ["event consumed twice", `${id} is in the inbox ${copies.length} times`];
    if (answers.filter((answer) => answer === "accepted").length > 1) {
      yield ["event lost", `${id} was accepted as new twice, so the store had forgotten it`];
    }
    if (answers.includes("refused") && !MAY_REFUSE.includes(plan?.kind ?? "") && !isAccepted) {
      yield ["event lost", `${id} was refused by a run that needed it`];
    }
  }
  for (const event of received) {
    const fates = consumed.filter((each) => each === event).length + Number(unconsumed?.includes(event.seq) ?? 0);
    if (fates > 1) yield ["event consumed twice", `${String(event.data.id)} is accounted for ${fates} times`];
    if (fates === 0 && unconsumed) yield ["event lost", `${String(event.data.id)} is neither consumed nor listed`];
  }
  if (consumed.includes(undefined)) yield ["log inconsistent", "a wait consumed an event that is not in the inbox"];

  const until = ofType(run.log, "event-waiting")[0]?.data.until;
  if (typeof until !== "string" || !received[0]) return;
  const [inTime, timedOut] = [received[0].at < until, ofType(run.log, "event-timed-out").length > 0];
  if (inTime && timedOut)
    yield ["event lost", `an event came at ${received[0].at}, and its wait timed out at ${until}`];
  if (received[0].at > until && consumed.length > 0) yield ["wrong outcome", `a wait took an event after ${until}`];
}

/** A hoard consumes nothing, so all that it has counts. */
export function* checkInbox({ plan, run, bounds }: Case): Findings {
  if (plan?.kind !== "hoard") return;
  const sizes = ofType(run.inbox, "event-received").map(({ bytes }) => bytes ?? 0);
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  if (bytes > bounds.inboxBytes) yield ["inbox past its bound", `it holds ${bytes} bytes, of ${bounds.inboxBytes}`];
  if (bytes + (sizes[0] ?? 0) <= bounds.inboxBytes)
    yield ["event lost", `events were refused with only ${bytes} bytes held`];
}

/** An answer that was accepted for a wait wins its race. */
export function* checkVeto({ plan, receipts, effects }: Case): Findings {
  if (plan?.kind !== "veto") return;
  const isVetoed = receipts.some(({ subject, answer }) => subject === plan.events[0] && answer !== "refused");
  if (isVetoed && effects.some(({ step }) => step === "pay"))
    yield ["event lost", "its veto was accepted, and it paid"];
}
