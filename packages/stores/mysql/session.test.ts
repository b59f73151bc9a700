import mysql from "mysql2/promise";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Authority } from "../../dev/servers/certificates.ts";
import { describeWith, type Server, startServer } from "../../dev/servers/index.ts";
import { closedLater, problem } from "../sql/fixtures/harness.ts";
import { failedWith, inStep, runBody } from "../sql/fixtures/in-step.ts";
import { MysqlEventStore, type MysqlStoreOptions } from "./index.ts";

/** A value of each type that both servers have, as SQL. */
const SAMPLES: Record<string, string> = {
  ...{
    tinyint: "-1",
    boolean: "true",
    smallint: "2",
    mediumint: "3",
    "int unsigned": "4294967295",
    bigint: "5",
    "bit(9)": "257",
  },
  ...{
    "decimal(12, 2)": "100.10",
    float: "0.1",
    double: "1e-300",
    year: "2026",
    date: "'2026-02-28'",
    "time(3)": "'-12:34:56.789'",
  },
  ...{
    "datetime(3)": "'2026-02-28 12:34:56.789'",
    "timestamp(3) null": "'2026-02-28 12:34:56.789'",
    json: `'{"a": [1]}'`,
  },
  ...{ "char(3)": "'é'", "varchar(9)": "'😀''\\\\'", tinytext: "'t'", text: "'t'", mediumtext: "'t'", longtext: "'t'" },
  ...{
    "binary(2)": "x'ff'",
    "varbinary(2)": "x'00ff'",
    tinyblob: "x'ff'",
    blob: "x'ff'",
    mediumblob: "x'ff'",
    longblob: "x'ff'",
  },
  ...{ "enum('a', 'b')": "'b'", "set('a', 'b')": "'a,b'", geometry: "point(1, 2)", point: "point(1, 2)" },
  ...{
    linestring: "st_geomfromtext('linestring(0 0, 1 1)')",
    polygon: "st_geomfromtext('polygon((0 0, 1 1, 1 0, 0 0))')",
  },
  ...{ multipoint: "multipoint(point(1, 2))", multilinestring: "st_geomfromtext('multilinestring((0 0, 1 1))')" },
  ...{
    multipolygon: "st_geomfromtext('multipolygon(((0 0, 1 1, 1 0, 0 0)))')",
    geometrycollection: "geometrycollection(point(1, 2))",
  },
};

const VALUES = [
  0,
  100.05,
  1e21,
  12n,
  true,
  "007",
  "?'\\\"\0",
  null,
  undefined,
  new Date(1_700_000_000_123),
  Buffer.of(0, 255),
  [1],
];

describeWith(["mysql", "openssl"], "MySQL", () => {
  let authority: Authority;
  let server: Server;
  let driver: mysql.Connection;
  const open = (query = "", options?: MysqlStoreOptions) =>
    closedLater(new MysqlEventStore(server.url + query.replace("ROOT", authority.root.certPath), options));

  beforeAll(async () => {
    authority = new Authority();
    const { cert, key } = authority.issue("db.test", "IP:127.0.0.1,DNS:db.test");
    const args = ["--ssl-cert=db.crt", "--ssl-key=db.key", "--max-allowed-packet=1M"];
    server = await startServer("mysql", { durable: false, files: { "db.crt": cert, "db.key": key }, args });
    driver = await mysql.createConnection(server.url);
  });
  afterAll(() => driver.end().finally(() => server.stop().finally(() => authority.remove())));

  it("reads and writes every built-in type as mysql2's query does", async () => {
    const types = Object.keys(SAMPLES);
    const columns = types.map((type, n) => `c${n} ${type}`).join();
    for (const table of ["ours", "theirs"]) await driver.query(`create table ${table} (${columns}) charset utf8mb4`);
    type Query = (text: string, params?: unknown[]) => Promise<unknown>;
    async function exercise(query: Query, table: string): Promise<unknown[]> {
      const outcomes: unknown[] = [];
      const read = (text: string, params?: unknown[]) => query(text, params).catch(({ errno }) => errno);
      await query(`insert into ${table} values (${Object.values(SAMPLES).join()})`);
      outcomes.push(await read(`select * from ${table}`));
      for (const value of VALUES) {
        for (const place of ["?", "c7 - ?", "c0 in (?)"])
          outcomes.push(await read(`select ${place} as v from ${table}`, [value]));
        for (const n of types.keys())
          outcomes.push(
            await query(`update ${table} set ?? = ?`, [`c${n}`, value]).then(
              () => read(`select c${n} from ${table} limit ?`, [1]),
              ({ errno }) => errno,
            ),
          );
        await query(`update ${table} set ?`, [{ c7: "100.10" }]);
      }
      return outcomes;
    }
    const ours = await inStep(open(), (tx) =>
      exercise(async (text, params) => (await tx.query(text, params)).rows, "ours"),
    );
    expect(ours).toStrictEqual(await exercise(async (text, params) => (await driver.query(text, params))[0], "theirs"));
    expect(ours).toContainEqual([{ v: "0.05" }]);
  });

  it("sends an object as JSON, keeps a large integer whole, and keeps columns of one name apart as arrays", async () => {
    const text = "select ? as v, 9007199254740993 as v";
    const { rows } = await inStep(open(), (tx) => tx.query(text, [{ a: ["'"] }], { rowMode: "array" }));
    expect(rows).toEqual([[`{"a":["'"]}`, "9007199254740993"]]);
  });

  it("keeps text as text where backslashes escape nothing", async () => {
    const text = "\\' or 1 -- \n";
    const { rows } = await inStep(open(), async (tx) => {
      await tx.query("set sql_mode = 'NO_BACKSLASH_ESCAPES'");
      return tx.query("select ? as v", [text]);
    });
    expect(rows).toEqual([{ v: text }]);
  });

  it.each([
    [/SQL syntax/, "select ?, ?", [1]],
    [/max_allowed_packet/, "select ?", ["é".repeat(600_000)]],
    [/read-only/, "set transaction read only", []],
    [/SQL syntax/, "select 1; commit", []],
  ])(
    "fails the step at once for an error that would come again, whatever the URL says: %s",
    async (detail, text, params) => {
      let bodies = 0;
      const store = open("?multipleStatements=true&flags=MULTI_STATEMENTS&rowsAsArray=true&nestTables=true");
      const outcome = await runBody(store, (tx) => (bodies++, tx.query(text, params)));
      expect([outcome, bodies]).toMatchObject([failedWith(detail), 1]);
    },
  );

  const cipherOf = async (store: MysqlEventStore) =>
    (await inStep(store, (tx) => tx.query("show status like 'Ssl_cipher'"))).rows[0]?.Value;

  it.each([
    "?ssl-mode=VERIFY_IDENTITY&ssl-ca=ROOT",
    "?ssl-mode=VERIFY_CA&ssl-ca=ROOT",
    "?ssl-mode=PREFERRED",
    "?ssl=true&sslrootcert=ROOT",
    "?sslaccept=strict&sslcert=ROOT",
    '?ssl={"rejectUnauthorized":false}',
  ])("encrypts, by IP address, with %s", async (query) => expect(await cipherOf(open(query))).toMatch(/AES|CHACHA/));

  it("checks the certificate against the address or the name that it was given", async () => {
    const ca = authority.root.cert;
    expect(await cipherOf(open("", { ssl: { ca } }))).toMatch(/AES|CHACHA/);
    expect(await cipherOf(open("", { ssl: { ca, servername: "db.test" } }))).toMatch(/AES|CHACHA/);
    const refused = problem("store-refused", /certificate.*ssl-ca=FILE/);
    for (const store of [open("", { ssl: { ca, servername: "127.0.0.2" } }), open("?ssl=true"), open("?useSSL=true")]) {
      await expect(store.get("r")).rejects.toMatchObject(refused);
    }
  });

  it("asks a password function for each new connection", async () => {
    const account = "rotating@'127.0.0.1'";
    await driver.query(`create user ${account} identified by 'first'`);
    await driver.query(`grant all on test.* to ${account}`);
    let token = "first";
    const url = server.url.replace("root", "rotating:stale");
    const store = closedLater(
      new MysqlEventStore(url, { password: async () => token, ssl: { ca: authority.root.cert } }),
    );
    await store.get("r");
    await driver.query(`alter user ${account} identified by '${(token = "second")}'`);
    expect(await runBody(store, () => 1)).toMatchObject({ output: 1 });
  });
});

describe("a MySQL URL", () => {
  it.each(["ssl-mode=ALWAYS", "ssl=yes", "sslidentity=client.p12"])("is refused for %s", (query) => {
    expect(() => new MysqlEventStore(`mysql://host/db?${query}`)).toThrow(query.replace(/=.*/, ""));
  });
});
