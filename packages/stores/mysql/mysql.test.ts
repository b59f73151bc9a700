import mysql from "mysql2/promise";
import { describe, expect, it, onTestFinished } from "vitest";
import { startRun } from "../../dacapo/index.ts";
import { describeWith, freshDatabase, startServer } from "../../dev/servers/index.ts";
import { featureConformance, storeConformance } from "../../testing/conformance/index.ts";
import { closedLater, type Harness, hold, newRun, problem, second, withMarks } from "../sql/fixtures/harness.ts";
import { testGolden } from "../sql/fixtures/golden.ts";
import { testListing } from "../sql/fixtures/listing.ts";
import { testOpening } from "../sql/fixtures/opening.ts";
import { testServer } from "../sql/fixtures/servers.ts";
import { order, testTransactions } from "../sql/fixtures/transactions.ts";
import { testTurns } from "../sql/fixtures/turns.ts";
import { MysqlEventStore } from "./index.ts";

const harness: Harness = {
  kind: "mysql",
  placeholder: "?",
  qualifier: "",
  async fresh() {
    const { url } = await freshDatabase("mysql");
    return {
      location: url,
      open: (options) => closedLater(new MysqlEventStore({ url, ...options })),
      async connect() {
        const connection = await mysql.createConnection({ uri: url, multipleStatements: true });
        onTestFinished(() => connection.end());
        const rows = async (text: string) => (await connection.query<mysql.RowDataPacket[]>(text))[0];
        return { tx: connection, rows, script: rows };
      },
    };
  },
};

describeWith("mysql", "MySQL", () => {
  storeConformance("MysqlEventStore", async (options) => {
    return new MysqlEventStore({ ...options, ...(await freshDatabase("mysql")) });
  });
  featureConformance("MysqlEventStore", async (options) => {
    const { url } = await freshDatabase("mysql");
    return [1, 2, 3].map(() => new MysqlEventStore({ ...options, url }));
  });
  testOpening(harness);
  testGolden(harness);
  testListing(harness);
  testTurns(harness);
  testTransactions(harness);
  testServer(harness, (user, database) => {
    const account = `${user}@'127.0.0.1'`;
    return `create user ${account} identified by ?; grant select on ${database}.* to ${account}`;
  });

  it("finishes a migration that was cut short", async () => {
    const database = await harness.fresh();
    await database.open().get("r");
    await (await database.connect()).script("delete from dacapo_migrations; drop table dacapo_log, dacapo_inbox");
    expect(await database.open().create(newRun("r"))).toMatchObject({ created: true });
  });

  it("does not fall back to plain text when the URL asks for TLS", async () => {
    const database = await harness.fresh();
    const store = database.open({ url: `${database.location}?ssl-mode=REQUIRED` });
    await expect(store.get("r")).rejects.toThrow(/secure connection|certificate/);
  });

  it("refuses a tx that is in no transaction", async () => {
    const { store, app } = await withMarks(harness);
    await expect(startRun({ workflow: order, runId: "o", store, tx: app.tx })).rejects.toMatchObject(
      problem("bad-request", /not inside a transaction/),
    );
    expect(await store.get("o")).toBeNull();
  });

  it("keeps text whatever the character set and sql_mode of tx, and waits for a rival's key", async () => {
    const { database, store, app } = await withMarks(harness);
    const rival = await database.connect();
    const id = "😀\\' ";
    await store.get(id);
    await app.script("set names latin1; set sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'; begin");
    await rival.script("begin");
    await store.sql?.create(newRun(id, id), app.tx);
    const meetsKey = Promise.withResolvers<void>();
    const loser = store.sql?.create(newRun("loser", id), {
      query(text) {
        if (text.startsWith("insert into dacapo_keys")) meetsKey.resolve();
        return rival.tx.query(text);
      },
    });
    await meetsKey.promise;
    await app.script("commit");
    expect(await loser).toMatchObject({ created: false, row: { runId: id, key: id } });
    await rival.script("commit");
    expect(await store.list({ limit: 5 })).toMatchObject([{ runId: id }]);
  });

  it("refuses a statement at which MySQL would commit half of a transaction", async () => {
    const { store, marks, mark } = await withMarks(harness);
    await hold(store, "r");
    const transaction = store.sql?.transact(async (tx) => {
      await tx.query(mark, [1]);
      await tx.query("create temporary table scratch (n integer)");
      await tx.query("create table more (n integer)");
      return second("r");
    });
    await expect(transaction).rejects.toMatchObject(problem("bad-request", /"create table more.*would commit/));
    expect(await marks()).toEqual([]);
  });

  it("fits the largest payload in MariaDB's default packet, and names the setting beyond it", async () => {
    const server = await startServer("mysql", { durable: false, args: ["--max-allowed-packet=16M"] });
    onTestFinished(() => server.stop());
    const store = closedLater(new MysqlEventStore(server.url));
    const body = '"'.repeat(store.limits.payloadBytes);
    await hold(store, "r");
    await store.commit({ ...second("r"), text: body + body });
    await store.append({ runId: "r", id: "fits", body });
    await expect(store.append({ runId: "r", id: "too large", body: body + body })).rejects.toMatchObject(
      problem("too-large", /max_allowed_packet/),
    );
    const { log, inbox } = await store.read({ runId: "r", logFrom: 1, inboxFrom: 0 });
    expect([log[0]?.text === body + body, inbox.map((entry) => entry.body === body)]).toEqual([true, [true]]);
    expect(await store.get("r")).toMatchObject({ inboxLength: 1 });
  });
});

describe("MysqlEventStore's URL", () => {
  it.each([
    ["mysql://host", /names no database/],
    ["postgres://host/db", /not a mysql URL/],
  ])("is not %s", (url, message) => {
    expect(() => new MysqlEventStore(url)).toThrow(message);
  });
});
