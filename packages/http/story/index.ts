export { type Explanation, explain, isApproval } from "./explain.ts";
export { type Attempt, isOpen, type Span, type SpanKind, type SpanState } from "./span.ts";
export { Timeline, timelineOf } from "./timeline.ts";
export { formatDuration, formatRelative, labelOf } from "./format.ts";
