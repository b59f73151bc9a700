import { checkOptions, indexWorkflows } from "../core/definition.ts";
import { refusal } from "../core/errors.ts";
import { checkStore } from "../runtime/verbs/store.ts";
import { Causes } from "./causes.ts";
import type { CheckDeployOptions } from "./options.ts";
import { Examiner } from "./examine.ts";
import { PatchTally, patchIdsIn } from "./patches.ts";
import type { DeployProblem, DeployReport, ProblemReason, SourceLine, WarningReason } from "./report.ts";
import { parseSite } from "./sites.ts";
import { type Histories, subjectsOfHistories, subjectsOfStore } from "./subjects.ts";

const NOT_CHECKED = ["paths that no run has taken", "the inside of step and node bodies"];

export async function runCheck(options: CheckDeployOptions): Promise<DeployReport> {
  const known = ["workflows", "store", "histories", "only", "finished", "patches", "onProgress"];
  checkOptions(options, known, "checkDeploy");
  const { store, histories, only, onProgress } = options;
  if ((store === undefined) === (histories === undefined)) {
    throw refusal("bad-request", "checkDeploy needs runs to check. Pass either store or histories.");
  }
  if (only !== undefined && (!Array.isArray(only) || only.length === 0)) {
    throw refusal("bad-request", "only names no workflow. Pass an array of names, or leave it out to check all.");
  }
  const workflows = indexWorkflows(options.workflows);
  const { subjects, total } = store
    ? await subjectsOfStore(checkStore(store).readOnly(), options)
    : subjectsOfHistories(histories as Histories, options);

  const inScope = [...workflows.values()].filter(({ name }) => only?.includes(name) ?? true);
  const patches = new PatchTally([
    ...(options.patches ?? []),
    ...inScope.flatMap(({ run }) => patchIdsIn(String(run))),
  ]);
  // A patch in shared code may be needed by the runs that are left out.
  if (inScope.length < workflows.size) patches.markIncomplete();
  const examiner = new Examiner(workflows, patches);
  const problemCauses = new Causes<ProblemReason>();
  const warningCauses = new Causes<WarningReason>();
  const found: (Omit<DeployProblem, "cause"> & { readonly ticket: object })[] = [];
  const sites = new Map<string | undefined, SourceLine | null>();
  let checked = 0;

  for await (const subject of subjects) {
    const { runId, workflow } = subject;
    if (subject.isFinished && !workflows.has(workflow)) continue;
    const { problem, warning } = await examiner.examine(subject);
    if (warning && !subject.isFinished) warningCauses.add(subject, warning);
    if (problem) {
      const { reason, message, site } = problem;
      if (!sites.has(site)) sites.set(site, parseSite(site));
      const ticket = problemCauses.add(subject, problem);
      found.push({ runId, workflow, reason, message, site: sites.get(site) ?? null, ticket });
    }
    checked++;
    onProgress?.({ checked, problems: found.length, total });
  }

  const { causes, indexOf } = await problemCauses.close();
  return {
    ok: found.length === 0,
    checked,
    problems: found.map(({ ticket, ...problem }) => ({ ...problem, cause: indexOf(ticket) })),
    causes,
    warnings: (await warningCauses.close()).causes,
    patches: patches.uses(),
    notChecked: [...NOT_CHECKED],
  };
}
