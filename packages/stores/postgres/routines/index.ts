import { extend } from "../shortcuts/extend.ts";
import { finish } from "../shortcuts/finish.ts";
import { insert } from "../shortcuts/insert.ts";
import { definitionsOf } from "../shortcuts/shortcut.ts";
import { amend } from "./amend.ts";
import { claimDue } from "./claim-due.ts";
import { claimInTurns, claimLanes } from "./claim-in-turns.ts";
import { commit } from "./commit.ts";
import { foldCounts } from "./counts.ts";
import { reserve } from "./rates.ts";
import { get, getByKey, read } from "./reads.ts";
import { slotsFree } from "./slots.ts";
import { start } from "./start.ts";
import { appendToStreams, readStreams } from "./streams.ts";

// The contract as functions, so that a group of calls is one statement and one trip. A function keeps its plans in
// the server, behind a pooler too, and carries planner settings that no session has to be given.
//
// A release replaces the routines of earlier ones, whose workers then call the new. So a routine keeps its signature,
// and goes on taking and giving all that it ever did.

/** Raise it with any change to a routine. */
export const ROUTINES_REVISION = 3;

const WRITES = [commit, start, amend, claimDue, slotsFree, claimLanes, claimInTurns, reserve, appendToStreams];

export const routines = (schema: string): string[] => [
  ...[...WRITES, foldCounts, get, getByKey, read, readStreams].map((routine) => routine(schema)),
  ...definitionsOf(extend, schema),
  ...definitionsOf(finish, schema),
  ...definitionsOf(insert, schema),
];
