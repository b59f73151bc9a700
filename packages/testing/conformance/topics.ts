import { appending } from "./appending.ts";
import { claiming, claimingDue } from "./claiming.ts";
import { committing } from "./committing.ts";
import { creating, removing } from "./creating.ts";
import { lifecycle } from "./lifecycle.ts";
import { racing } from "./racing.ts";
import { listing, reading } from "./reading.ts";
import type { Cases } from "./session.ts";
import { keepingText } from "./text.ts";
import { transacting } from "./transacting.ts";

export const TOPICS: Readonly<Record<string, Cases>> = {
  create: creating,
  "claim and renew": claiming,
  claimDue: claimingDue,
  commit: committing,
  append: appending,
  read: reading,
  "list and count": listing,
  remove: removing,
  "ids and text": keepingText,
  races: racing,
  "notices, readOnly and close": lifecycle,
  "sql, where the store has it": transacting,
};
