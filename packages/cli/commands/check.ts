import { resolve } from "node:path";
import { type CheckDeployOptions, checkDeploy } from "../../dacapo/index.ts";
import { patchIdsIn } from "../../check/patches.ts";
import type { DeployCause, DeployReport, SourceLine } from "../../check/report.ts";
import { runsIn } from "../../transfer/history-file.ts";
import { loadCatalog, notExported } from "../catalog.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { readSource } from "../modules.ts";
import { printAnnotations, printReport } from "../output/check-report.ts";
import { Progress } from "../output/progress.ts";
import { count } from "../output/safe-text.ts";
import { withStore } from "../stores.ts";

interface CheckOptions {
  readonly histories: string | undefined;
  readonly only: readonly string[];
  readonly finished: boolean;
}

export async function check(invocation: Invocation, { histories, only, finished }: CheckOptions): Promise<ExitStatus> {
  const { out, err, json, shell } = invocation;
  shell.divertConsole();
  const { workflows, files } = await loadCatalog(invocation);
  // A misspelt name would match no run, and pass.
  const unknown = only.find((name) => !workflows.has(name));
  if (unknown !== undefined) throw notExported("workflow", unknown, workflows.keys());

  const sources = new Map(files.map((file) => [file, readSource(file)]));
  shell.keepHeapSmall();
  const progress = new Progress(err);
  const options = {
    workflows: [...workflows.values()],
    only: only.length > 0 ? only : undefined,
    finished,
    patches: [...sources.values()].flatMap(patchIdsIn),
    onProgress: ({ checked, problems, total }) =>
      progress.show(checked, total, () => `${count(checked, "run")} checked, ${count(problems, "problem")}`),
  } satisfies Partial<CheckDeployOptions>;
  const checking =
    histories === undefined
      ? withStore(invocation, "existing", (store) => checkDeploy({ ...options, store }))
      : checkDeploy({
          ...options,
          histories: histories === "-" ? runsIn(shell.stdin, "standard input", "stdin") : resolve(shell.cwd, histories),
        });
  const report = withDefinitionSites(await checking.finally(() => progress.clear()), sources);

  if (json) out.json(report);
  else printReport(out, report, finished ? "run" : "unfinished run", shell.cwd);
  // The runner reads both streams.
  if (shell.env.GITHUB_ACTIONS === "true") {
    printAnnotations(json ? err : out, report, shell.env.GITHUB_WORKSPACE ?? shell.cwd);
  }
  return report.ok ? EXIT.done : EXIT.bad;
}

/** A cause that no call of the user's stands for, such as an input's schema, is shown at its node or its workflow. */
function withDefinitionSites(report: DeployReport, sources: ReadonlyMap<string, string>): DeployReport {
  const place = <Cause extends DeployCause<string>>(cause: Cause): Cause => {
    const isInCode = cause.reason !== "missing-workflow" && cause.reason !== "unreadable";
    if (cause.site || !isInCode) return cause;
    const node = cause.asked[0]?.name.split("/").at(-1);
    const site = whereNamed(NODE_NAMING, node, sources) ?? whereNamed(WORKFLOW_NAMING, cause.workflow, sources);
    return { ...cause, site };
  };
  const causes = report.causes.map(place);
  const problems = report.problems.map((each) =>
    each.site ? each : { ...each, site: causes[each.cause]?.site ?? null },
  );
  return { ...report, problems, causes, warnings: report.warnings.map(place) };
}

const NODE_NAMING = /\b[Nn]ode(?:<[^(]*>)?\(\s*(["'`])(.*?)\1/g;
const WORKFLOW_NAMING =
  /(?:\bworkflow(?:<[^(]*>)?\(|\b(?:make|Workflow|super)(?:<[^(]*>)?\(\{[^}]*?\bname:)\s*(["'`])(.*?)\1/g;

function whereNamed(naming: RegExp, name: string | undefined, sources: ReadonlyMap<string, string>): SourceLine | null {
  for (const [file, source] of sources) {
    const found = [...source.matchAll(naming)].find((match) => match[2] === name);
    if (found) return { file, line: source.slice(0, found.index).split("\n").length };
  }
  return null;
}
