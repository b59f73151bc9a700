export { type Explanation, explain, isApproval, thrownByCode } from "./explain.ts";
export { type Facts, factsOf, stageOf } from "./facts.ts";
export { sealedApprovalsNotice } from "./sealed-approvals.ts";
export { type Attempt, isOpen, type Span, type SpanKind, type SpanState, stateShown } from "./span.ts";
export { Timeline, timelineOf } from "./timeline.ts";
export { describeTiming, formatDuration, formatRelative, labelOf, revealInvisible } from "./format.ts";
