import { type Mismatch, type OperationRef, quote } from "../core/errors.ts";
import { describeOperation } from "../core/machine/mismatch.ts";
import type { Change } from "./change.ts";

export interface Advice {
  readonly summary: string;
  readonly fix: string;
  readonly snippet: string | null;
}

const NAMED_MAX = 3;

export function describeAll(refs: readonly OperationRef[]): string {
  const named = refs.slice(0, NAMED_MAX).map(describeOperation).join(", ");
  return refs.length > NAMED_MAX ? `${named} and ${refs.length - NAMED_MAX} more` : named;
}

function callOf({ kind, name }: OperationRef): string {
  if (kind === "step") return `ctx.step(${quote(name)}, …)`;
  if (kind === "wait") return `ctx.waitForEvent(${quote(name)})`;
  if (kind === "child") return `ctx.child(/* ${quote(name).replaceAll("*/", "* /")} */ …)`;
  return kind === "sleep" ? "ctx.sleep(…)" : `ctx.${kind}()`;
}

function awaited(refs: readonly OperationRef[]): string {
  const calls = refs.slice(0, NAMED_MAX).map(callOf);
  if (refs.length > NAMED_MAX) calls.push("…");
  return calls.length === 1 ? `await ${calls[0]};` : `await Promise.all([${calls.join(", ")}]);`;
}

/** An id must not be one in use: runs that hold that patch's marker would take the new side of this one. */
function guardOf(verb: string, ref: OperationRef | undefined, taken: ReadonlySet<string>): string {
  const words = (ref?.name ?? "").split(/[^\p{L}\p{N}]+/u).filter((word) => /^\p{L}+\d?$/u.test(word));
  const base = `${verb}-${words.slice(0, 3).join("-").slice(0, 40) || (ref?.kind ?? "call")}`;
  let id = base;
  for (let suffix = 2; taken.has(id); suffix++) id = `${base}-${suffix}`;
  return `ctx.patched(${quote(id)})`;
}

const block = (condition: string, ...lines: string[]) => `if (${condition}) {\n  ${lines.join("\n  ")}\n}`;
const branches = (condition: string, current: string[], old: string[]) =>
  `${block(condition, ...current)} else {\n  ${old.join("\n  ")}\n}`;

/** For a turn whose calls differ from its record. */
export function adviseOnChange(change: Change, { recorded, asked }: Mismatch, taken: ReadonlySet<string>): Advice {
  const [was, is] = [describeAll(recorded), describeAll(asked)];
  const [oldCall, newCall] = [awaited(recorded), awaited(asked)];
  switch (change) {
    case "added":
      return {
        summary: `${is} is new, at a point that these runs have passed`,
        fix: "Guard the new call, so that runs which have passed this point skip it.",
        snippet: block(guardOf("add", asked[0], taken), newCall),
      };
    case "removed":
      return {
        summary: `${was} is no longer called here`,
        fix: "Keep the old call for the runs that recorded it.",
        snippet: block(`!${guardOf("remove", recorded[0], taken)}`, oldCall),
      };
    case "moved":
      return {
        summary: `${is} now comes before ${was}`,
        fix: "Keep the old order, with any calls in between, for the runs that recorded it.",
        snippet: branches(guardOf("move", asked[0], taken), [newCall, oldCall], [oldCall, newCall]),
      };
    default: {
      const guard = guardOf("replace", recorded[0], taken);
      const isRenamed = recorded[0]?.kind === asked[0]?.kind;
      const caveat = ` If old runs need ${is} as well, call it after the guard instead.`;
      return {
        summary: `${is} stands where ${was} was`,
        fix:
          `${isRenamed ? "Restore the name, or keep" : "Keep"} the old call for the runs that recorded it.` +
          (change === "replaced" ? "" : caveat),
        snippet: branches(guard, [newCall], [oldCall]),
      };
    }
  }
}

export function adviseOnEnding({ recorded }: Mismatch, threw: string | undefined, taken: ReadonlySet<string>): Advice {
  if (threw !== undefined) {
    return {
      summary: `the code throws ${quote(threw)} where these runs went on`,
      fix: "These runs keep the input and results that the old code recorded. Make the code accept their shape too.",
      snippet: null,
    };
  }
  if (recorded.length === 0) {
    return {
      summary: "the code goes on where these runs had ended",
      fix: "Guard what was added at the end, or deploy once these runs have finished their last steps.",
      snippet: block(guardOf("extend", { kind: "ending", name: "", n: 0 }, taken), "// the new calls"),
    };
  }
  return {
    summary: `the code returns before ${describeAll(recorded)}`,
    fix: "Keep the old call for the runs that recorded it. If it is an early return that is new, guard that instead.",
    snippet: block(`!${guardOf("remove", recorded[0], taken)}`, awaited(recorded)),
  };
}

const plain = (summary: string, fix: string): Advice => ({ summary, fix, snippet: null });

export const advice = {
  patchRemoved: (id: string, otherwise: Advice): Advice => ({
    ...otherwise,
    fix:
      `These runs took the new side of ctx.patched(${quote(id)}) here, which the code does not ask for. ` +
      `If this is a rollback past that patch, keep the patch. If not: ${otherwise.fix}`,
  }),
  /** A graph's steps are its nodes' visits, and its code has no place for a patch. */
  graph: ({ recorded, asked }: Mismatch, threw: string | undefined): Advice => {
    const nodes = (refs: readonly OperationRef[]) => describeAll(refs).replace(/(^|, )step "/g, '$1node "');
    const does = asked.length > 0 ? `goes to ${nodes(asked)}` : threw === undefined ? "stops" : `fails (${threw})`;
    return plain(
      `the graph ${does} where these runs ${recorded.length > 0 ? `went to ${nodes(recorded)}` : "did not"}`,
      "Keep the names of the nodes and events that these runs have passed. Or add the changed graph under a new name, " +
        "and keep the old one until they have finished.",
    );
  },
  race: (): Advice =>
    plain(
      "a ctx.race has other arms than it had",
      "Keep the old race for the runs that recorded it, in the else branch of a ctx.patched guard.",
    ),
  compensation: ({ recorded }: Mismatch): Advice =>
    plain(
      `step ${quote(recorded[0]?.name ?? "")} has lost the compensation that these runs have begun`,
      "Keep its compensate option until these runs have finished.",
    ),
  schema: (why: string): Advice =>
    plain(why, "Make the schema accept the old shape too: an optional field, a default, or a union with the old form."),
  foreignAwait: (): Advice =>
    plain(
      "the code awaits something that is not a ctx call",
      "Move timers, I/O and other foreign promises into ctx.step(), and guard the new step with ctx.patched().",
    ),
  unstable: (): Advice =>
    plain(
      "the code makes different calls each time that it replays the same log",
      "Look for Math.random(), Date.now() or state outside the function. Use ctx.random(), ctx.now() or a step.",
    ),
  missingWorkflow: (name: string): Advice =>
    plain(
      `no workflow is named ${quote(name)}`,
      "Keep it among the workflows, also if it is a child, until its runs have finished. Or cancel them first. " +
        "If they belong to another service, check only your own workflows (--only).",
    ),
  obstacle: (why: string): Advice => plain("an open call cannot go on under this code", why),
  unreadable: (why: string): Advice => plain("the log cannot be read", why),
  throws: (message: string): Advice =>
    plain(
      `the code throws ${quote(message)} as soon as these runs go on`,
      "They would fail. Unless the old code throws here too, make the code accept what they have recorded.",
    ),
  rejectsDelivery: (name: string): Advice =>
    plain(
      `an accepted ${quote(name)} event fails the schema of the wait that is open for it`,
      "It would be rejected, and the wait would stay open. Make the schema accept it, or send the event again.",
    ),
};
