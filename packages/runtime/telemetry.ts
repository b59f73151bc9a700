import type { StepContext } from "../core/context.ts";
import type { Attempt } from "./attempt.ts";
import type { Writer } from "./writer.ts";

export const currentTraceparent = (): string | undefined => undefined;
export const traceStep = (_attempt: Attempt, body: (step: StepContext) => unknown): typeof body => body;
export const tracePass = <Value>(_writer: Writer, drive: () => Promise<Value>): Promise<Value> => drive();
export const countBlocked = (_workflow: string, _reason: string): void => {};
