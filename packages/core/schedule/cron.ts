import { CronPattern } from "croner";
import { messageOf, refusal, show } from "../errors.ts";

export function checkCron(cron: string, timezone: string): { cron: string; timezone: string } {
  try {
    new CronPattern(cron);
    new Intl.DateTimeFormat("en-US", { timeZone: timezone });
  } catch (error) {
    throw refusal("bad-request", `The schedule ${show(cron)} in ${show(timezone)} is not valid: ${messageOf(error)}`);
  }
  return { cron, timezone };
}
