import * as Cause from "effect/Cause";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import type { StepContext } from "../core/context.ts";

type Source<Value, Failure, Services> =
  Effect.Effect<Value, Failure, Services> | ((step: StepContext) => Effect.Effect<Value, Failure, Services>);

/**
 * An Effect as the body of a step: `ctx.step("charge", stepBody(charge))`. The step's signal interrupts it, and the
 * step ends once its finalizers have run. A failure is the step's error, with its fields.
 */
export function stepBody<Value, Failure>(source: Source<Value, Failure, never>): (step: StepContext) => Promise<Value>;
export function stepBody<Value, Failure, Services>(
  source: Source<Value, Failure, NoInfer<Services>>,
  services: Context.Context<Services>,
): (step: StepContext) => Promise<Value>;
export function stepBody(
  source: Source<unknown, unknown, unknown>,
  services: Context.Context<never> = Context.empty(),
): (step: StepContext) => Promise<unknown> {
  return async (step) => {
    const { signal } = step;
    const effect = Effect.isEffect(source) ? source : (source as Extract<typeof source, Function>)(step);
    const exit = await Effect.runPromiseExitWith(services)(effect as Effect.Effect<unknown, unknown>, { signal });
    if (Exit.isSuccess(exit)) return exit.value;
    throw signal.aborted && Cause.hasInterruptsOnly(exit.cause) ? signal.reason : Cause.squash(exit.cause);
  };
}
