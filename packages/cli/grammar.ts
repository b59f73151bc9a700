import * as Argument from "effect/cli/Argument";
import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import {
  argument,
  bulkFlags,
  decisionFlags,
  described,
  eventFlags,
  filterFlags,
  newRunFlags,
  paging,
  run,
  runIfOne,
  serverFlags,
  tag,
  text,
  texts,
  toggle,
  whole,
  workerFlags,
} from "./flags.ts";
import type { ExitStatus, Invocation, SharedFlags } from "./invocation.ts";

// Every command, flag and help text. A command's code is loaded only when it is chosen.

export type Job = (invocation: Invocation) => Promise<ExitStatus>;

const root = Command.make("dacapo").pipe(
  Command.withSharedFlags({
    store: text(
      "store",
      "URL",
      "sqlite:PATH, postgres://…, mysql://…, redis://…, file:DIR, or a module that exports a store (or DACAPO_STORE; default sqlite:.dacapo/runs.db)",
    ),
    workflows: texts(
      "workflows",
      "MODULE",
      "A file or folder that exports workflows (or DACAPO_WORKFLOWS; default workflows)",
    ),
    json: toggle("json", "Print JSON, for scripts"),
  }),
  Command.withDescription("Run, check and operate durable workflows."),
  Command.withExamples([
    { command: "dacapo make:workflow hello && dacapo run hello" },
    { command: "dacapo check --workflows src/workflows.ts --store $DATABASE_URL" },
  ]),
);

export function createCommand(choose: (job: Job, flags: SharedFlags) => void) {
  const command = <const Config extends Command.Command.Config>(
    name: string,
    description: string,
    config: Config,
    examples: readonly string[],
    load: () => Promise<(invocation: Invocation, options: Command.Command.Config.Infer<Config>) => Promise<ExitStatus>>,
  ) =>
    Command.make(name, config, (options) =>
      Effect.map(root, (flags) => choose(async (invocation) => (await load())(invocation, options), flags)),
    ).pipe(
      Command.withDescription(description),
      Command.withExamples(examples.map((example) => ({ command: `dacapo ${name} ${example}`.trim() }))),
    );

  const running = [
    command(
      "run",
      "Execute one pass of a run, and print its outcome",
      {
        name: argument("NAME", "The workflow"),
        id: text("id", "ID", "The run to start or continue (default: a new id)"),
        ...newRunFlags,
      },
      [`order --id order-7 --input '{"total":40}'`, "order --input @order.json --workflows src/workflows.ts"],
      async () => (await import("./commands/run.ts")).run,
    ),
    command(
      "start",
      "Queue a run for the workers",
      {
        name: argument("NAME", "The workflow"),
        id: text("id", "ID", "The run's id, which makes it safe to repeat (default: a new one)"),
        key: text("key", "KEY", "A key, which one run holds at a time"),
        ...newRunFlags,
        at: text("at", "TIME", "Start no sooner than this ISO time, or than this duration from now"),
        priority: whole("priority", "Higher goes first (default: the workflow's)"),
      },
      ["order --input @order.json --tag customer=c-7", "reminder --at 2h --priority 10"],
      async () => (await import("./commands/run.ts")).start,
    ),
    command(
      "worker",
      "Work on due runs until SIGTERM, then drain",
      workerFlags,
      ["--workflows src/workflows.ts --store $DATABASE_URL --concurrency 50"],
      async () => (await import("./commands/serve.ts")).worker,
    ),
    command(
      "dev",
      "Run a worker and the dashboard, and reload changed code",
      { ...workerFlags, ...serverFlags },
      ["", "--workflows src/workflows.ts --port 8080"],
      async () => (await import("./commands/serve.ts")).dev,
    ),
    command(
      "dashboard",
      "Serve the dashboard",
      serverFlags,
      ["--store $DATABASE_URL", "--host 0.0.0.0 --token $TOKEN"],
      async () => (await import("./commands/serve.ts")).dashboard,
    ),
  ];

  const operating = [
    command(
      "list",
      "List runs, newest first",
      { ...filterFlags, ...paging(50) },
      ["--status blocked,failed", "--waiting-for approved --json"],
      async () => (await import("./commands/inspect.ts")).list,
    ),
    command(
      "count",
      "Count runs by status",
      filterFlags,
      ["--workflow order --created-after 1d", "--tag customer=c-7"],
      async () => (await import("./commands/inspect.ts")).count,
    ),
    command(
      "show",
      "Say where a run stands and why, with its timeline",
      { run, all: toggle("all", "Leave nothing out of a long timeline") },
      ["order-7", "order-7 --json"],
      async () => (await import("./commands/inspect.ts")).show,
    ),
    command(
      "stream",
      "Print what a run's steps write, until it ends",
      {
        run,
        after: text("after", "ID", "Go on after the entry with this id"),
        soFar: toggle("so-far", "Print what is there, and do not wait for more"),
      },
      ["import-7", "import-7 --so-far --json"],
      async () => (await import("./commands/stream.ts")).stream,
    ),
    command(
      "send",
      "Deliver an event to a run",
      {
        run,
        ...eventFlags,
        key: toggle("key", "Take ID for a key, and never for a run's id"),
        start: text("start", "NAME", "Start this workflow if there is no run to take the event"),
        input: text("input", "JSON|@FILE", "The input of the run that --start makes"),
        ifWaiting: toggle("if-waiting", "Refuse, instead of buffering it, unless the run waits for it now"),
      },
      [
        `order-7 approved --payload '{"ok":true}'`,
        "order-7 paid --payload @payment.json --id evt_193",
        "cart-7 added --key --start cart",
      ],
      async () => (await import("./commands/send.ts")).send,
    ),
    command(
      "publish",
      "Deliver an event to every run that waits for it",
      { ...eventFlags, workflow: filterFlags.workflow, tag },
      ["restocked --tag sku=tea --id restock-41"],
      async () => (await import("./commands/send.ts")).publish,
    ),
    command(
      "cancel",
      "Cancel a run, or all that match, undoing their steps",
      {
        run: runIfOne,
        reason: text("reason", "TEXT", "Why, for the log"),
        force: toggle("force", "End it now, without its code or compensations; works on a blocked run"),
        ...bulkFlags,
      },
      [`order-7 --reason "customer left"`, "order-7 --force", "--tag customer=c-7"],
      async () => (await import("./commands/operate.ts")).cancel,
    ),
    command(
      "retry",
      "Try a failed or blocked run again, or all that match, keeping finished steps",
      {
        run: runIfOne,
        step: text("step", "NAME", "The failed step to try again (default: the one that ended the run)"),
        ...bulkFlags,
      },
      ["order-7", "order-7 --step charge", "--workflow order --created-after 6h --yes"],
      async () => (await import("./commands/operate.ts")).retry,
    ),
    command(
      "fork",
      "Start a new run that keeps this one's results up to a step",
      {
        run,
        from: described(Flag.String("from"), "STEP", "The first step to do again"),
        call: whole("call", "Which call of that step, as show numbers them (default 1)"),
        id: text("id", "ID", "The new run's id (default: a new one)"),
      },
      ["report-7 --from render"],
      async () => (await import("./commands/operate.ts")).fork,
    ),
    command(
      "purge",
      "Delete finished runs",
      {
        olderThan: text("older-than", "DURATION", "Those that finished longer ago than this"),
        before: text("before", "INSTANT", "Those that finished before this ISO time"),
      },
      ["--older-than 30d", "--before 2030-01-01T00:00:00Z"],
      async () => (await import("./commands/operate.ts")).purge,
    ),
  ];

  const scheduling = [
    command(
      "schedules",
      "List schedules",
      paging(100),
      [""],
      async () => (await import("./commands/schedules.ts")).schedules,
    ),
    command(
      "schedule",
      "Pause or resume a schedule, or trigger one run of it now",
      {
        action: Argument.Literals("ACTION", ["pause", "resume", "trigger"]).pipe(
          Argument.withDescription("pause, resume or trigger"),
        ),
        id: argument("ID", "The schedule's id, which for one in code is its workflow's name"),
      },
      ["pause weekly-report", "trigger weekly-report"],
      async () => (await import("./commands/schedules.ts")).schedule,
    ),
  ];

  const approving = [
    command(
      "approvals",
      "List what waits for approval",
      {
        run: text("run", "ID", "Only this run's"),
        workflow: text("workflow", "NAME", "Only this workflow's"),
        tag,
        ...paging(100),
      },
      ["", "--tag customer=c-7 --json"],
      async () => (await import("./commands/approvals.ts")).approvals,
    ),
    command(
      "approve",
      "Approve it, as it is or with an edit",
      { ...decisionFlags, input: text("input", "JSON|@FILE", "The whole input to use instead") },
      ["$ID --by ann", `$ID --input '{"cents":2500}'`],
      async () => (await import("./commands/approvals.ts")).approve,
    ),
    command(
      "reject",
      "Reject it",
      decisionFlags,
      [`$ID --reason "already refunded"`],
      async () => (await import("./commands/approvals.ts")).reject,
    ),
  ];

  const deploying = [
    command(
      "check",
      "Replay every unfinished run against new code, and say which would break",
      {
        histories: text("histories", "PATH", "Check what export wrote, instead of a store: a file, a folder or -"),
        only: texts("only", "NAME", "Only runs of this workflow; repeatable"),
        finished: toggle("finished", "Replay finished runs too"),
      },
      ["--workflows src/workflows.ts --store $DATABASE_URL", "--workflows src/workflows.ts --histories runs.jsonl"],
      async () => (await import("./commands/check.ts")).check,
    ),
    command(
      "export",
      "Write histories as JSON Lines, one run a line",
      {
        runs: argument("ID", "The runs to write (default: all)").pipe(Argument.variadic()),
        out: text("out", "FILE", "Where to write (default: standard output)"),
        unfinished: toggle("unfinished", "Leave out finished runs"),
        workflow: text("workflow", "NAME", "Only runs of this workflow"),
      },
      ["--unfinished --store $DATABASE_URL --out runs.jsonl", "order-7"],
      async () => (await import("./commands/transfer.ts")).exportRuns,
    ),
    command(
      "import",
      "Load exported histories, or version 1 logs, into a store",
      {
        path: argument("PATH", "A file, a folder, or - for standard input"),
        id: text("id", "ID", "The run of events that name none (default: the file's name)"),
      },
      ["runs.jsonl --store $DATABASE_URL", "old-log.json --id order-7 --workflows src/workflows.ts"],
      async () => (await import("./commands/transfer.ts")).importRuns,
    ),
    command(
      "keys",
      "Say which encryption keys stored runs still need",
      {},
      ["--store $DATABASE_URL"],
      async () => (await import("./commands/keys.ts")).keys,
    ),
    command(
      "migrate",
      "Create or upgrade the store's tables",
      {},
      ["--store $DATABASE_URL"],
      async () => (await import("./commands/operate.ts")).migrate,
    ),
  ];

  const writing = [
    command(
      "make:workflow",
      "Write a new workflow that runs as it is",
      {
        name: argument("NAME", "The workflow's name"),
        graph: toggle("graph", "Write a graph of nodes instead of a function"),
        dir: text("dir", "DIR", "Where to write it (default workflows)"),
      },
      ["send-invoice", "review --graph --dir src/workflows"],
      async () => (await import("./commands/make-workflow.ts")).makeWorkflow,
    ),
    command(
      "diagram",
      "Print a graph as a Mermaid flowchart",
      {
        name: argument("NAME", "The graph (default: the only one)").pipe(
          Argument.optional,
          Argument.map(Option.getOrUndefined),
        ),
        text: toggle("text", "Print a plain outline instead"),
      },
      ["review > review.mmd", "--text"],
      async () => (await import("./commands/diagram.ts")).diagram,
    ),
  ];

  return Command.withSubcommands(root, [
    { group: "Run", commands: running },
    { group: "Operate", commands: operating },
    { group: "Schedule", commands: scheduling },
    { group: "Approve", commands: approving },
    { group: "Deploy", commands: deploying },
    { group: "Write", commands: writing },
  ]);
}
