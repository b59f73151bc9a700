import { problem } from "../core/errors.ts";
import type { RunNote } from "../core/row/note.ts";
import { describeSeal, isEnvelope, isSealedMember, parseEnvelope, SEALED_MEMBER } from "../core/store/envelope.ts";
import { isRecord } from "../core/values/json.ts";
import type { Place, Sealer } from "./sealer.ts";

// A note stays JSON, so that a process with no key can still list a run, mark it, or end it by force and tell its
// parent. Each member that may hold users' text is sealed by itself, and such a process carries it along or drops it.

type Member = Record<string, unknown>;

/** What a reader with no key sees in a member's place. */
const STAND_INS = {
  error: (_, text) => ({ ...problem("workflow-failed", text) }),
  blocked: ({ reason }, message) => ({ reason, message }),
  failedCompensations: ({ step }, message) => ({ step, message }),
  state: () => ({}),
} satisfies Partial<Record<keyof RunNote, (member: Member, text: string) => Member>>;

type Name = keyof typeof STAND_INS;

const NAMES = Object.keys(STAND_INS) as Name[];

/** Undefined for text that is no object as `JSON.stringify` writes it, and so could not be given back exactly. */
function parse(text: string): Member | undefined {
  try {
    const note: unknown = JSON.parse(text);
    return isRecord(note) && JSON.stringify(note) === text ? note : undefined;
  } catch {
    return undefined;
  }
}

async function mapMembers(note: Member, change: (member: unknown, name: Name) => Promise<unknown>): Promise<string> {
  for (const name of NAMES) {
    const member = note[name];
    if (member === undefined) continue;
    const isList = name === "failedCompensations" && Array.isArray(member);
    note[name] = await (isList ? Promise.all(member.map((each) => change(each, name))) : change(member, name));
  }
  return JSON.stringify(note);
}

export async function sealNote(sealer: Sealer, runId: string, text: string): Promise<string> {
  // A note is short, and readers with no codec want it.
  if (text === "" || (!sealer.hides && !isEnvelope(text))) return text;
  const note = isEnvelope(text) ? undefined : parse(text);
  if (!note) return sealer.seal(text, [runId, "note"]);
  return mapMembers(note, async (member, name) => {
    // It was read without its key, and goes back as it came.
    if (isSealedMember(member) && isEnvelope(member[SEALED_MEMBER])) return member;
    const sealed = await sealer.seal(JSON.stringify(member), [runId, "note", name]);
    if (!isEnvelope(sealed)) return member;
    const standIn = `The content is ${describeSeal(parseEnvelope(sealed)?.by)}.`;
    return { ...STAND_INS[name](isRecord(member) ? member : {}, standIn), [SEALED_MEMBER]: sealed };
  });
}

/** `orSealed` gives undefined for what cannot be opened, which then stays as it is. */
export async function openNote(
  sealer: Sealer,
  runId: string,
  text: string,
  orSealed: (text: string, place: Place) => Promise<string | undefined>,
): Promise<string> {
  if (isEnvelope(text)) return (await orSealed(text, [runId, "note"])) ?? text;
  const note = text.includes(SEALED_MEMBER) || sealer.refusesPlain ? parse(text) : undefined;
  if (!note) return text;
  return mapMembers(note, async (member, name) => {
    if (isSealedMember(member)) {
      const opened =
        isEnvelope(member[SEALED_MEMBER]) && (await orSealed(member[SEALED_MEMBER], [runId, "note", name]));
      return opened ? JSON.parse(opened) : member;
    }
    if (!sealer.refusesPlain || name === "blocked") return member;
    return name === "state"
      ? undefined
      : STAND_INS[name](isRecord(member) ? member : {}, "The content is not sealed, and was refused.");
  });
}

/** The envelopes in a stored note. */
export function sealedMembersOf(text: string): string[] {
  if (isEnvelope(text)) return [text];
  const members = Object.values(parse(text) ?? {}).flat();
  return members.filter(isSealedMember).map((member) => member[SEALED_MEMBER]);
}
