import * as Argument from "effect/cli/Argument";
import * as Flag from "effect/cli/Flag";
import * as Option from "effect/Option";

// The kinds of flag, and the flags that several commands share.

const optional = <Value>(flag: Flag.Flag<Value>) => flag.pipe(Flag.optional, Flag.map(Option.getOrUndefined));
export const described = <Value>(flag: Flag.Flag<Value>, metavar: string, description: string) =>
  flag.pipe(Flag.withMetavar(metavar), Flag.withDescription(description));

export const text = (name: string, metavar: string, about: string) =>
  optional(described(Flag.String(name), metavar, about));
export const texts = (name: string, metavar: string, about: string) =>
  described(Flag.String(name), metavar, about).pipe(Flag.atLeast(0));
export const whole = (name: string, about: string) => optional(described(Flag.Int(name), "N", about));
export const toggle = (name: string, about: string) =>
  Flag.Boolean(name).pipe(Flag.withoutNegation, Flag.withDescription(about), Flag.withDefault(false));
export const argument = (name: string, about: string) => Argument.String(name).pipe(Argument.withDescription(about));

export const run = argument("ID", "The run's id, or its key");

export const tag = texts("tag", "NAME=VALUE", "Only runs with this tag; repeat it for runs that have all");
export const paging = (byDefault: number) => ({
  limit: whole("limit", `How many to list (default ${byDefault})`),
  after: text("after", "CURSOR", "Go on where an earlier list ended"),
});

export const runIfOne = argument(
  "ID",
  "The run's id, or its key. Leave it out to act on all that pass the filters",
).pipe(Argument.optional, Argument.map(Option.getOrUndefined));

export const filterFlags = {
  status: texts("status", "STATUS", "Only runs with this status; repeat it, or separate by commas"),
  workflow: text("workflow", "NAME", "Only runs of this workflow"),
  tag,
  waitingFor: text("waiting-for", "EVENT", "Only runs that wait for this event"),
  search: text("search", "TEXT", "Only runs whose id or key starts with this"),
  key: text("key", "KEY", "Only runs that hold or held this key"),
  parent: text("parent", "ID", "Only the children of this run"),
  createdAfter: text("created-after", "TIME", "Only runs started after this ISO time, or within this duration"),
  createdBefore: text("created-before", "TIME", "Only runs started before this ISO time, or longer ago than this"),
};

export const bulkFlags = { ...filterFlags, yes: toggle("yes", "With filters: do not ask first") };

export const newRunFlags = {
  input: text("input", "JSON|@FILE", "The input of a new run"),
  tag: texts("tag", "NAME=VALUE", "A tag for a new run; repeatable"),
};

export const eventFlags = {
  event: argument("EVENT", "The event's name"),
  payload: text("payload", "JSON|@FILE", "The event's payload (default null)"),
  id: text("id", "ID", "Makes it safe to repeat: a second delivery with this id does nothing"),
  by: text("by", "WHO", "Who sent it, for the log"),
};

export const decisionFlags = {
  id: argument("APPROVAL", 'Its id, from "dacapo approvals"'),
  by: text("by", "WHO", "Who decides, for the log (default: your user name)"),
  reason: text("reason", "TEXT", "Why"),
};

export const workerFlags = {
  concurrency: whole("concurrency", "How many runs to work on at once (default 100)"),
  interval: text("interval", "DURATION", "How often to poll the store (default 1s)"),
  lease: text("lease", "DURATION", "How long a silent worker keeps its runs (default 30s)"),
  grace: text("grace", "DURATION", "How long running steps may take after SIGTERM (default 10s)"),
};

export const serverFlags = {
  host: text("host", "HOST", "The address to listen on (default 127.0.0.1); any other needs a token"),
  port: whole("port", "The port to listen on (default 4747); 0 takes a free one"),
  token: text("token", "TOKEN", "What visitors must present (or DACAPO_TOKEN)"),
};
