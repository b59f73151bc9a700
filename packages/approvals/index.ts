export { decideApproval } from "./decide.ts";
export { type Approval, type ApprovalPage, type ListApprovalsOptions, listApprovals } from "./list.ts";
export type { Decision } from "./questions.ts";
export { type ApprovalOptions, type ApprovalResult, requestApproval } from "./request.ts";
