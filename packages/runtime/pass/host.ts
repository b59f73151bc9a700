import { randomUUID } from "node:crypto";
import type { Limits } from "../../core/limits.ts";
import type { Host } from "../../core/machine/machine.ts";
import { yieldIfDue, refuseInsideStep, runTurn } from "../process/scope.ts";
import { captureAsyncContext } from "./attempt-context.ts";
import type { Logger } from "../types.ts";

export interface HostOptions extends Partial<Pick<Host, "now" | "random" | "uuid" | "callSite" | "signal" | "wake">> {
  readonly limits: Limits;
  /** Without one, `ctx.log` is silent. */
  readonly logger?: Logger | undefined;
}

const ignore = () => {};

/** With only `limits`, it serves a replay that runs no step, as in the deploy check. */
export function createHost({ limits, logger, now, random, uuid, callSite, signal, wake }: HostOptions): Host {
  return {
    limits,
    now: now ?? Date.now,
    random: random ?? Math.random,
    uuid: uuid ?? randomUUID,
    runTurn,
    yieldIfDue,
    refuseInsideStep,
    callSite,
    captureContext: captureAsyncContext,
    log(level, message, fields) {
      try {
        const sent: unknown = logger?.[level](message, fields);
        if (sent instanceof Promise) sent.catch(ignore);
      } catch {
        // Replay does not log, so an error here would send live code down a path that replay cannot take.
      }
    },
    signal: signal ?? ignore,
    wake: wake ?? ignore,
  };
}
