#!/usr/bin/env node
import { Console } from "node:console";
import { setFlagsFromString } from "node:v8";
import { main } from "./main.ts";

const { stdin, stdout, stderr, env } = process;

// A reader such as `head` may leave early. Writes then report it, and the exit status still counts.
for (const stream of [stdout, stderr]) stream.on("error", () => {});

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
process.exit(status);
