import {
  deliverEvent,
  type EventStore,
  executeRun,
  getRun,
  listRuns,
  type RunRecord,
  type WorkflowDefinition,
} from "dacapo";
import type { ApprovalDecision, ApprovalMeta, PendingCall } from "dacapo/ai";

/** Models and customers write this text, so it must not steer the terminal. */
const print = (line: string) => console.log(line.replace(/(?!\n)\p{Cc}/gu, "\uFFFD"));

const pendingIn = ({ waits }: RunRecord) =>
  waits.flatMap(({ name, meta }) => (meta as ApprovalMeta).calls.map((call) => ({ eventName: name, call })));

/** What the support team does. No process has to stay up between two of these. */
export class Desk {
  readonly #store: EventStore;
  readonly #workflow: WorkflowDefinition<string, string>;

  constructor(store: EventStore, workflow: WorkflowDefinition<string, string>) {
    this.#store = store;
    this.#workflow = workflow;
  }

  /** Starts a ticket, or continues one, as far as it can go. */
  async work(ticket: string, message?: string): Promise<void> {
    const outcome = await executeRun({
      workflow: this.#workflow,
      store: this.#store,
      runId: ticket,
      input: message as string,
      create: message !== undefined,
    });
    if (outcome.status === "failed") throw new Error(outcome.error.detail);
    if (outcome.status === "completed") print(`${ticket}: ${outcome.output}`);
    else if (outcome.status === "waiting") this.#list((await getRun(this.#store, ticket)) as RunRecord);
    else print(`${ticket} is ${outcome.status}. To go on after ${outcome.wakeAt}: continue ${ticket}`);
  }

  async inbox(): Promise<void> {
    const { runs } = await listRuns(this.#store, { waitKind: "approval" });
    if (runs.length === 0) print("Nothing waits for approval.");
    for (const run of runs) this.#list(run);
  }

  /** Decides the ticket's first open call. */
  async decide(
    ticket: string,
    by: string,
    decide: (call: PendingCall) => Omit<ApprovalDecision, "toolCallId">,
  ): Promise<void> {
    const run = await getRun(this.#store, ticket);
    const [pending] = run ? pendingIn(run) : [];
    if (!pending) throw new Error(`Nothing waits for approval on ${ticket}. The inbox command lists what does.`);
    const decision = { toolCallId: pending.call.toolCallId, ...decide(pending.call) };
    await deliverEvent(this.#store, ticket, pending.eventName, [decision], { by });
    await this.work(ticket);
  }

  #list(run: RunRecord): void {
    for (const { call } of pendingIn(run)) {
      const why = call.refused ?? call.requestReason;
      print(`${run.runId} waits for approval: ${call.toolName} ${JSON.stringify(call.input)}. ${why}`);
    }
  }
}
