import type { FeatureName } from "../../core/store/features.ts";
import { claimingEagerly } from "./features/eager-claims.ts";
import { weighing } from "./features/inbox-bytes.ts";
import { rating } from "./features/rates.ts";
import { searching } from "./features/search.ts";
import { racingForSlots } from "./features/slot-races.ts";
import { slots } from "./features/slots.ts";
import { streaming } from "./features/streams.ts";
import { turns } from "./features/turns.ts";
import { appending } from "./appending.ts";
import { claiming, claimingDue } from "./claiming.ts";
import { committing } from "./committing.ts";
import { creating, removing } from "./creating.ts";
import { lifecycle } from "./lifecycle.ts";
import { racing } from "./racing.ts";
import { listing, reading } from "./reading.ts";
import type { Case, Cases } from "./session.ts";
import { keepingText } from "./text.ts";
import { transacting } from "./transacting.ts";

/** On a store without the feature the cases pass, and are not skipped: a test runner may count a skip as a failure. */
function where(feature: FeatureName, cases: Cases): Cases {
  const guarded =
    (body: Case): Case =>
    async (s) => {
      if (s.store.features?.[feature]) await body(s);
    };
  return Object.fromEntries(Object.entries(cases).map(([title, body]) => [title, guarded(body)]));
}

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
  "slots, where the store has flow": where("flow", slots),
  "turns, where the store has flow": where("flow", turns),
  "races for slots, where the store has flow": where("flow", racingForSlots),
  "inboxBytes, where the store has it": where("inboxBytes", weighing),
  "eagerClaims, where the store has them": where("eagerClaims", claimingEagerly),
  "rates, where the store has them": where("rates", rating),
  "search, where the store has it": where("search", searching),
  "streams, where the store has them": where("streams", streaming),
};
