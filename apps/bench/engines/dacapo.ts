import { randomBytes } from "node:crypto";
import * as dacapo from "dacapo";
import { encryption, withCodecs } from "dacapo/codecs";
import { PostgresEventStore } from "dacapo/postgres";
import { SqliteEventStore } from "dacapo/sqlite";
import { enginesOf } from "./driving.ts";

const openStore = (target: string): dacapo.EventStore =>
  target.startsWith("postgres") ? new PostgresEventStore(target) : new SqliteEventStore(target);

export const { direct, scheduled } = enginesOf(dacapo, openStore, { pipelined: true });

const codecs = [encryption({ keys: { bench: randomBytes(32) }, current: "bench" })];

export const { direct: encrypted } = enginesOf(dacapo, (target) => withCodecs(openStore(target), codecs), {
  pipelined: true,
});
