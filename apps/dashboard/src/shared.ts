export * from "../../../packages/http/dashboard/views.ts";
