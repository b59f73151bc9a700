import type { Context, Span, SpanContext } from "@opentelemetry/api";
import { messageOf } from "../../core/errors.ts";
import type { Machine } from "../../core/machine/machine.ts";
import type { Operation, Work } from "../../core/machine/operation.ts";
import { isInternal } from "../../core/row/internal.ts";
import { sealedMachines } from "../process/sealed.ts";
import { type Api, apiFor, SCOPE } from "./api.ts";

// Spans are made by the runtime around live work, never inside a turn. So replay repeats none and cannot observe them.

const passContexts = new WeakMap<Machine, Context>();

function format(api: Api, span: SpanContext | undefined): string | undefined {
  if (!span || !api.isSpanContextValid(span)) return undefined;
  return `00-${span.traceId}-${span.spanId}-${span.traceFlags.toString(16).padStart(2, "0")}`;
}

function parse(traceparent: string | undefined): SpanContext | undefined {
  const [, traceId, spanId, flags] = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/.exec(traceparent ?? "") ?? [];
  return traceId && spanId && flags ? { traceId, spanId, traceFlags: parseInt(flags, 16), isRemote: true } : undefined;
}

/** The W3C `traceparent` of this machine's pass, or without a machine of the caller's span. */
export function traceparentOf(machine?: Machine): string | undefined {
  const api = apiFor("trace");
  const context = api && (machine ? passContexts.get(machine) : api.context.active());
  return api && context && format(api, api.trace.getSpanContext(context));
}

export interface OpenSpan {
  within<Value>(work: () => Value): Value;
  end(status: string, failure?: { readonly error: unknown }): void;
}

function opened(api: Api, machine: Machine, span: Span, context: Context): OpenSpan {
  return {
    within: (work) => api.context.with(context, work),
    end(status, failure) {
      span.setAttribute("dacapo.status", status);
      if (failure && sealedMachines.has(machine)) {
        span.setStatus({
          code: api.SpanStatusCode.ERROR,
          message: failure.error instanceof Error ? failure.error.name : "Error",
        });
      } else if (failure) {
        const message = messageOf(failure.error);
        span.recordException(failure.error instanceof Error ? failure.error : message);
        span.setStatus({ code: api.SpanStatusCode.ERROR, message });
      }
      span.end();
    },
  };
}

const attributesOf = ({ runId, definition }: Machine) => ({
  "dacapo.run.id": runId,
  "dacapo.workflow": definition.name,
});

/**
 * A run's first pass is a child of whoever started it. A later one may come weeks after, so it belongs to its own
 * caller's trace, or begins one, and links back to the starter and to the pass before.
 */
export function startPassSpan(
  machine: Machine,
  previous: string | undefined,
  hasCaller: boolean,
): OpenSpan | undefined {
  const api = apiFor("trace");
  if (!api || isInternal(machine.definition.name)) return undefined;
  const [starter, before] = [parse(machine.start.data.traceparent), parse(previous)];
  const isFirst = machine.journal.durable === 1;
  const around = hasCaller ? api.context.active() : api.ROOT_CONTEXT;
  const parent = isFirst && starter ? api.trace.setSpanContext(around, starter) : around;
  const links = (isFirst ? [] : [starter, before]).flatMap((context) => (context ? [{ context }] : []));
  const options = { attributes: attributesOf(machine), links };
  const span = api.trace.getTracer(SCOPE).startSpan(`workflow ${machine.definition.name}`, options, parent);
  const context = api.trace.setSpan(parent, span);
  passContexts.set(machine, context);
  return opened(api, machine, span, context);
}

export function startAttemptSpan(machine: Machine, { name, request }: Operation<Work>): OpenSpan | undefined {
  const api = apiFor("trace");
  const parent = api && passContexts.get(machine);
  if (!api || !parent) return undefined;
  const attributes = { ...attributesOf(machine), "dacapo.step": name, "dacapo.attempt": request.failedAttempts + 1 };
  const span = api.trace.getTracer(SCOPE).startSpan(`${request.kind} ${name}`, { attributes }, parent);
  return opened(api, machine, span, api.trace.setSpan(parent, span));
}
