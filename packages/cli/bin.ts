#!/usr/bin/env node
import { Console } from "node:console";
import { inspect } from "node:util";
import { setFlagsFromString } from "node:v8";
import { EXIT } from "./invocation.ts";
import { main } from "./main.ts";
import { Printer } from "./output/printer.ts";

const { stdin, stdout, stderr, env } = process;

// A reader such as `head` may leave early. Writes then report it, and the exit status still counts.
for (const stream of [stdout, stderr]) stream.on("error", () => {});

// Users' code shares this process. If it ends the process, the status must not pass for the command's answer.
const err = new Printer(stderr, env);
const endedEarly = (code: number) => {
  err.line(`dacapo: The workflows' code ended the process (status ${code}) before the command was done.`);
  process.exitCode = EXIT.unable;
};
process.on("exit", endedEarly).on("uncaughtException", (error: unknown) => {
  for (const line of `dacapo: Uncaught ${inspect(error)}`.split("\n")) err.line(line);
  process.off("exit", endedEarly).exit(EXIT.unable);
});

const status = await main(process.argv.slice(2), {
  stdin,
  stdout,
  stderr,
  env,
  cwd: process.cwd(),
  onStopSignal: (listener) => void process.on("SIGTERM", listener).on("SIGINT", listener),
  divertConsole: () => void Object.assign(console, new Console(stderr)),
  // Under a steady stream of garbage V8 lets its heap grow to over 200 MB, however little stays alive.
  keepHeapSmall: () => setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=50"),
});

// Users' modules may hold connections or timers open, so the process is ended, once its output has left.
await Promise.all([stdout, stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))));
process.off("exit", endedEarly).exit(status);
