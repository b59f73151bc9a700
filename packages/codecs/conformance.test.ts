import { randomBytes } from "node:crypto";
import { afterAll } from "vitest";
import { onEveryStore } from "../stores/fixtures/every-store.ts";
import { MysqlEventStore } from "../stores/mysql/index.ts";
import { PostgresEventStore } from "../stores/postgres/index.ts";
import { type MakeStore, storeConformance } from "../testing/conformance/index.ts";
import { type ReusedDatabase, reusedDatabase } from "./fixtures/reused-database.ts";
import { compression, encryption, withCodecs } from "./index.ts";

const codecs = [compression(), encryption({ keys: { k: randomBytes(32) }, current: "k" })];

const SQL_SERVERS = [
  ["postgres", PostgresEventStore],
  ["mysql", MysqlEventStore],
] as const;

onEveryStore("wrapped in codecs", (prepare) => {
  let make: MakeStore | undefined;
  let database: ReusedDatabase | undefined;
  afterAll(() => database?.close());

  /** On a SQL server the cases share a database. The stores' own suites test the migrations. */
  async function chooseMaker(): Promise<MakeStore> {
    const sample = (await prepare())();
    const [kind, Store] = SQL_SERVERS.find(([, Class]) => sample instanceof Class) ?? [];
    if (!kind || !Store) return async (options) => (await prepare(options))();
    const reused = (database = await reusedDatabase(kind));
    return (options) => reused.empty().then(() => new Store({ url: reused.url, ...options }));
  }

  storeConformance("the store", async (options) => {
    make ??= await chooseMaker();
    return withCodecs(await make(options), codecs);
  });
});
