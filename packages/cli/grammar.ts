import * as Argument from "effect/cli/Argument";
import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import type { ExitStatus, Invocation, SharedFlags } from "./invocation.ts";

// Every command, flag and help text. A command's code is loaded only when it is chosen.

export type Job = (invocation: Invocation) => Promise<ExitStatus>;

const optional = <Value>(flag: Flag.Flag<Value>) => flag.pipe(Flag.optional, Flag.map(Option.getOrUndefined));
const described = <Value>(flag: Flag.Flag<Value>, metavar: string, description: string) =>
  flag.pipe(Flag.withMetavar(metavar), Flag.withDescription(description));

const text = (name: string, metavar: string, about: string) => optional(described(Flag.String(name), metavar, about));
const texts = (name: string, metavar: string, about: string) =>
  described(Flag.String(name), metavar, about).pipe(Flag.atLeast(0));
const whole = (name: string, about: string) => optional(described(Flag.Int(name), "N", about));
const toggle = (name: string, about: string) =>
  Flag.Boolean(name).pipe(Flag.withoutNegation, Flag.withDescription(about), Flag.withDefault(false));
const argument = (name: string, about: string) => Argument.String(name).pipe(Argument.withDescription(about));

const run = argument("ID", "The run's id, or its key");

const tag = texts("tag", "NAME=VALUE", "Only runs with this tag; repeat it for runs that have all");
const paging = (byDefault: number) => ({
  limit: whole("limit", `How many to list (default ${byDefault})`),
  after: text("after", "CURSOR", "Go on where an earlier list ended"),
});

const decisionFlags = {
  id: argument("APPROVAL", 'Its id, from "dacapo approvals"'),
  by: text("by", "WHO", "Who decides, for the log (default: your user name)"),
  reason: text("reason", "TEXT", "Why"),
};

const workerFlags = {
  concurrency: whole("concurrency", "How many runs to work on at once (default 100)"),
  interval: text("interval", "DURATION", "How often to poll the store (default 1s)"),
  lease: text("lease", "DURATION", "How long a silent worker keeps its runs (default 30s)"),
  grace: text("grace", "DURATION", "How long running steps may take after SIGTERM (default 10s)"),
};

const serverFlags = {
  host: text("host", "HOST", "The address to listen on (default 127.0.0.1); any other needs a token"),
  port: whole("port", "The port to listen on (default 4747); 0 takes a free one"),
  token: text("token", "TOKEN", "What visitors must present (or DACAPO_TOKEN)"),
};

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
        input: text("input", "JSON|@FILE", "The input of a new run"),
      },
      [`order --id order-7 --input '{"total":40}'`, "order --input @order.json --workflows src/workflows.ts"],
      async () => (await import("./commands/run.ts")).run,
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
      {
        status: texts("status", "STATUS", "Only runs with this status; repeat it, or separate by commas"),
        workflow: text("workflow", "NAME", "Only runs of this workflow"),
        waitingFor: text("waiting-for", "EVENT", "Only runs that wait for this event"),
        search: text("search", "TEXT", "Only runs whose id or key starts with this"),
        ...paging(50),
      },
      ["--status blocked,failed", "--waiting-for approved --json"],
      async () => (await import("./commands/inspect.ts")).list,
    ),
    command(
      "show",
      "Say where a run stands and why, with its timeline",
      { run, all: toggle("all", "Leave nothing out of a long timeline") },
      ["order-7", "order-7 --json"],
      async () => (await import("./commands/inspect.ts")).show,
    ),
    command(
      "send",
      "Deliver an event to a run",
      {
        run,
        event: argument("EVENT", "The event's name"),
        payload: text("payload", "JSON|@FILE", "The event's payload (default null)"),
        id: text("id", "ID", "Makes it safe to repeat: a second delivery with this id does nothing"),
        by: text("by", "WHO", "Who sent it, for the log"),
        ifWaiting: toggle("if-waiting", "Refuse, instead of buffering it, unless the run waits for it now"),
      },
      [`order-7 approved --payload '{"ok":true}'`, "order-7 paid --payload @payment.json --id evt_193"],
      async () => (await import("./commands/operate.ts")).send,
    ),
    command(
      "cancel",
      "Cancel a run, undoing its steps",
      {
        run,
        reason: text("reason", "TEXT", "Why, for the log"),
        force: toggle("force", "End it now, without its code or compensations; works on a blocked run"),
      },
      [`order-7 --reason "customer left"`, "order-7 --force"],
      async () => (await import("./commands/operate.ts")).cancel,
    ),
    command(
      "retry",
      "Try a failed or blocked run again, keeping its finished steps",
      { run, step: text("step", "NAME", "The failed step to try again (default: the one that ended the run)") },
      ["order-7", "order-7 --step charge"],
      async () => (await import("./commands/operate.ts")).retry,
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
    { group: "Approve", commands: approving },
    { group: "Deploy", commands: deploying },
    { group: "Write", commands: writing },
  ]);
}
