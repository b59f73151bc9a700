import { isAbsolute, relative, sep } from "node:path";
import { quote } from "../../core/errors.ts";
import { describeOperation } from "../../core/machine/mismatch.ts";
import { describeAll } from "../../check/advice.ts";
import type { DeployCause, DeployReport, PatchUse, SourceLine } from "../../check/report.ts";
import { readSource } from "../modules.ts";
import { type Printer, styled } from "./printer.ts";
import { count, safeText, shellWord, shorten } from "./safe-text.ts";

type AnyCause = DeployCause<string>;

const CAUSES_SHOWN_MAX = 20;
const SOURCE_CHARS_MAX = 100;

function pathFrom(folder: string, file: string): string {
  const path = relative(folder, file);
  return path.startsWith("..") || isAbsolute(path) ? file : path.replaceAll(sep, "/");
}

function sourceAt({ file, line }: SourceLine): string | undefined {
  try {
    return readSource(file)
      .split(/\r\n?|\n/)
      [line - 1]?.trim();
  } catch {
    return undefined;
  }
}

/** What the log has and what the code does, as label and text. */
function factsOf({ reason, after, recorded, asked }: AnyCause): [string, string][] {
  if (reason !== "operations" && reason !== "ended") return [];
  return [
    ["after", after ? describeOperation(after) : "the start"],
    ["log has", describeAll(recorded) || "nothing more"],
    ["code asks", describeAll(asked) || (reason === "ended" ? "nothing: it ends" : "nothing more")],
  ];
}

function runsOf({ runIds, count: total, alreadyBlocked }: AnyCause): string {
  const more = total > runIds.length ? ` and ${(total - runIds.length).toLocaleString("en-US")} more` : "";
  const blocked = alreadyBlocked > 0 ? ` (${alreadyBlocked.toLocaleString("en-US")} blocked already)` : "";
  return runIds.map(shellWord).join(", ") + more + blocked;
}

const headline = (cause: AnyCause) => `${count(cause.count, "run")} of ${quote(cause.workflow)}: ${cause.summary}`;

function printCause(out: Printer, cause: AnyCause, isProblem: boolean, cwd: string): void {
  const label = (text: string) => styled("dim", `  ${text.padEnd(11)}`);
  out.field(isProblem ? styled("red", "✗ ") : styled("yellow", "! "), headline(cause), "bold");
  if (cause.site) {
    out.line(label("at"), styled("cyan", `${pathFrom(cwd, cause.site.file)}:${cause.site.line}`));
    const source = sourceAt(cause.site);
    if (source) out.line(label(""), styled("dim", shorten(source, SOURCE_CHARS_MAX)));
  }
  for (const [name, text] of factsOf(cause)) out.field(label(name), text);
  out.field(label("runs"), runsOf(cause));
  out.field(label("fix"), cause.fix);
  if (cause.snippet) out.line();
  for (const line of cause.snippet?.split("\n") ?? []) out.line(label(""), styled("green", line));
  out.line();
}

function describePatch({ oldSideRuns, runIds, removable }: PatchUse): string {
  if (removable) return "no run needs the old side: remove it once every worker has the patch";
  if (oldSideRuns === 0) return "unknown, since not every run was replayed to its end";
  const needs = oldSideRuns === 1 ? "needs" : "need";
  const samples = runIds.map(shellWord).join(", ") + (oldSideRuns > runIds.length ? ", …" : "");
  return `${count(oldSideRuns, "run")} still ${needs} the old side: ${samples}`;
}

export function printReport(out: Printer, report: DeployReport, noun: string, cwd: string): void {
  const { ok, checked, problems, causes, warnings, patches, notChecked } = report;
  for (const list of [causes, warnings]) {
    for (const cause of list.slice(0, CAUSES_SHOWN_MAX)) printCause(out, cause, list === causes, cwd);
    if (list.length <= CAUSES_SHOWN_MAX) continue;
    out.line(`… and ${list.length - CAUSES_SHOWN_MAX} more, which --json lists.`);
    out.line();
  }
  if (patches.length > 0) {
    const row = (patch: PatchUse) => [patch.id, styled(patch.removable ? "green" : undefined, describePatch(patch))];
    out.table(["PATCH", "STATE"], patches.map(row));
    out.line();
  }
  if (!ok) {
    const share = `${problems.length.toLocaleString("en-US")} of ${count(checked, noun)}`;
    out.line(styled("red", `✗ This code would break ${share} (${count(causes.length, "cause")}).`));
  } else if (checked === 0) out.line(styled("green", `✓ There are no ${noun}s to break.`));
  else out.line(styled("green", `✓ ${count(checked, noun)} ${checked === 1 ? "replays" : "replay"} on this code.`));
  out.field(styled("dim", "  "), `Not checked: ${notChecked.join(", and ")}.`, "dim");
}

const escapeData = (text: string) => safeText(text).replaceAll("%", "%25");
const escapeProperty = (text: string) => escapeData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");

/** GitHub Actions' workflow commands, which put each cause on its line of the pull request. */
export function printAnnotations(out: Printer, { causes, warnings }: DeployReport, workspace: string): void {
  for (const cause of [...causes.slice(0, CAUSES_SHOWN_MAX), ...warnings.slice(0, CAUSES_SHOWN_MAX)]) {
    const isProblem = (causes as readonly AnyCause[]).includes(cause);
    const { site } = cause;
    const place = site ? `file=${escapeProperty(pathFrom(workspace, site.file))},line=${site.line},` : "";
    const title = isProblem
      ? `This would break ${count(cause.count, "run")}`
      : `This affects ${count(cause.count, "run")}`;
    const facts = [...factsOf(cause), ["runs", runsOf(cause)], ["fix", cause.fix]].map((fact) => fact.join(": "));
    const body = [headline(cause), ...facts, ...(cause.snippet?.split("\n") ?? [])].map(escapeData).join("%0A");
    out.line(`::${isProblem ? "error" : "warning"} ${place}title=${escapeProperty(title)}::${body}`);
  }
}
