import { userInfo } from "node:os";
import { decideApproval, listApprovals } from "../../approvals/index.ts";
import { formatRelative, revealInvisible, sealedApprovalsNotice } from "../../http/story/index.ts";
import { parseTagPairs } from "../../http/tag-pairs.ts";
import { findRun } from "../find-run.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { readJsonArgument } from "../json-argument.ts";
import { printNextPage, printResult } from "../output/answers.ts";
import { styled } from "../output/printer.ts";
import { storeLabel, withStore } from "../stores.ts";

interface InboxOptions {
  readonly run: string | undefined;
  readonly workflow: string | undefined;
  readonly tag: readonly string[];
  readonly limit: number | undefined;
  readonly after: string | undefined;
}

/** Inputs are printed whole, since what is approved must be what was shown. */
export async function approvals(invocation: Invocation, { run, tag, ...options }: InboxOptions): Promise<ExitStatus> {
  const { out, err, json } = invocation;
  const tags = parseTagPairs(tag);
  const [page, notice] = await withStore(invocation, "existing", async (store) => {
    const runId = run === undefined ? undefined : (await findRun(store.readOnly(), run)).runId;
    return Promise.all([
      listApprovals(store.readOnly(), { ...options, tags, runId }),
      sealedApprovalsNotice(store.readOnly()),
    ]);
  });
  if (notice) err.line(styled("yellow", notice));
  if (json) return printResult(invocation, page, "");
  if (page.approvals.length === 0 && !notice) err.line(`Nothing waits for approval in ${storeLabel(invocation)}.`);
  for (const { id, title, runId, workflow, description, input, parsedInput, refused, until } of page.approvals) {
    out.line(styled("bold", revealInvisible(title)));
    const facts = {
      id,
      run: `${runId} (${workflow})`,
      about: description,
      input: input !== null && JSON.stringify(input),
      "runs as": JSON.stringify(parsedInput),
      refused,
      expires: until && `${until} (${formatRelative(Date.parse(until), Date.now())})`,
    };
    for (const [name, text] of Object.entries(facts)) {
      if (text) out.line(styled("dim", `  ${name.padEnd(9)}`), revealInvisible(text));
    }
    out.line();
  }
  printNextPage(invocation, page.next);
  return EXIT.done;
}

interface DecisionOptions {
  readonly id: string;
  readonly by: string | undefined;
  readonly reason: string | undefined;
  readonly input?: string | undefined;
}

async function decide(invocation: Invocation, approved: boolean, options: DecisionOptions): Promise<ExitStatus> {
  const { id, by = userInfo().username, reason } = options;
  const input = await readJsonArgument("--input", options.input, invocation);
  const { status } = await withStore(invocation, "existing", (store) =>
    decideApproval(store, id, { approved, by, input, reason }),
  );
  const done = `${approved ? "Approved" : "Rejected"} by ${by}`;
  return printResult(
    invocation,
    { id, approved, by, status },
    status === "duplicate" ? `${done} already.` : `${done}.`,
  );
}

export const approve = (invocation: Invocation, options: DecisionOptions): Promise<ExitStatus> =>
  decide(invocation, true, options);

export const reject = (invocation: Invocation, options: DecisionOptions): Promise<ExitStatus> =>
  decide(invocation, false, options);
