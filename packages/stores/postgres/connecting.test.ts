import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { execute } from "../../dev/servers/admin.ts";
import { Authority, type Certificate } from "../../dev/servers/certificates.ts";
import { describeWith, type Server, startServer } from "../../dev/servers/index.ts";
import { closedLater, newRun, problem } from "../sql/fixtures/harness.ts";
import { failedWith, inStep, runBody } from "../sql/fixtures/in-step.ts";
import { addressOf } from "./address.ts";
import { PostgresEventStore, type PostgresStoreOptions } from "./index.ts";

afterEach(() => void vi.unstubAllEnvs());

const open = (url: string, options?: PostgresStoreOptions) => closedLater(new PostgresEventStore(url, options));

const RULES = `host all postgres 127.0.0.1/32 trust
  host all either 127.0.0.1/32 scram-sha-256
  hostssl all bare 127.0.0.1/32 password
  hostssl all holder 127.0.0.1/32 cert
  hostssl all all 127.0.0.1/32 scram-sha-256`;

describeWith(["postgres", "openssl"], "connecting to Postgres with TLS", () => {
  let authority: Authority;
  let stranger: Authority;
  let holder: Certificate;
  let server: Server;
  const fill = (url: string) =>
    url
      .replace("HOST", `127.0.0.1:${server.port}`)
      .replace("PORT", String(server.port))
      .replace("ROOT", authority.root.certPath)
      .replace("STRANGER", stranger.root.certPath)
      .replace("CERT", `sslcert=${holder.certPath}&sslkey=${holder.keyPath}`);

  beforeAll(async () => {
    [authority, stranger] = [new Authority(), new Authority()];
    holder = authority.issue("holder");
    const { cert, key } = authority.issue("db.test", "IP:127.0.0.1,DNS:db.test");
    const files = { "server.crt": cert, "server.key": key, "root.crt": authority.root.cert, "pg_hba.conf": RULES };
    server = await startServer("postgres", { durable: false, files, args: ["--ssl=on", "--ssl_ca_file=root.crt"] });
    const users = ["app", '"postgres.ref"', "either", "bare", "holder", "rotating"];
    const create = users.map((user) => `create role ${user} superuser login password 'p#ss:w@rd'`);
    await execute("postgres", server.url, create.join(";"));
  });
  afterAll(() => server.stop().finally(() => [authority, stranger].forEach((each) => each.remove())));

  /** Whether the store's own connections and the transaction's have TLS, and those alone. */
  async function isEncrypted(url: string, options?: PostgresStoreOptions): Promise<unknown> {
    const name = `test-${Math.random()}`;
    const store = open(`${fill(url)}${url.includes("?") ? "&" : "?"}application_name=${name}`, options);
    const text = "select ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = $1";
    const { rows } = await inStep(store, (tx) => tx.query(text, [name]));
    expect(rows.length).toBeGreaterThan(1);
    return rows.every(({ ssl }) => ssl === rows[0]?.ssl) ? rows[0]?.ssl : "mixed";
  }

  const secret = "p%23ss%3Aw%40rd";
  const app = `postgres://app:${secret}@HOST/postgres`;
  const either = `postgres://either:${secret}@HOST/postgres`;

  it.each([
    ["Neon", `${app.replace("postgres:", "postgresql:")}?sslmode=require&channel_binding=require&sslrootcert=ROOT`],
    ["Supabase", `postgres://postgres.ref:${secret}@HOST/postgres?sslmode=require&supa=base-pooler.x&sslrootcert=ROOT`],
    ["RDS", `${app}?sslmode=verify-full&sslrootcert=ROOT`],
    ["Heroku, which names no mode", app],
    ["a password that is not escaped", "postgres://app:p#ss:w@rd@HOST/postgres?sslmode=no-verify"],
    ["prefer", `${either}?sslmode=prefer`],
    ["libpq's own require", `${either}?sslmode=require&uselibpqcompat=true`],
    ["ssl=true", `${either}?ssl=true&sslrootcert=ROOT`],
    ["an authority alone", `${either}?sslrootcert=ROOT`],
    [
      "verify-ca, under another name",
      `postgres://app:${secret}@other.test:PORT/postgres?hostaddr=127.0.0.1&sslmode=verify-ca&sslrootcert=ROOT`,
    ],
    [
      "hostaddr",
      `postgres://app:${secret}@db.test:PORT/postgres?hostaddr=127.0.0.1&sslmode=verify-full&sslrootcert=ROOT`,
    ],
    ["a client's certificate", "postgres://holder@HOST/postgres?sslmode=verify-full&sslrootcert=ROOT&CERT"],
  ])("encrypts: %s", async (_, url) => expect(await isEncrypted(url)).toBe(true));

  it.each(["", "?sslmode=disable", "?sslmode=allow"])("does not encrypt with %j", async (query) => {
    expect(await isEncrypted(either + query)).toBe(false);
  });

  it("takes the option before the URL, and the URL before the environment", async () => {
    const variables = { PGHOST: "127.0.0.1", PGPORT: "PORT", PGUSER: "either", PGPASSWORD: "p#ss:w@rd" };
    const tls = { PGDATABASE: "postgres", PGSSLMODE: "verify-full", PGSSLROOTCERT: "ROOT" };
    for (const [name, value] of Object.entries({ ...variables, ...tls })) vi.stubEnv(name, fill(value));
    expect(await isEncrypted("postgres://")).toBe(true);
    expect(await isEncrypted("postgres://?sslmode=disable")).toBe(false);
    expect(await isEncrypted("postgres://?sslmode=disable", { ssl: { ca: authority.root.cert } })).toBe(true);
  });

  it.each([
    [`${app}?sslmode=require`, /sslmode=require asks for TLS.*certificate.*sslrootcert=FILE/],
    [`${app}?ssl=true`, /ssl=true asks for TLS.*certificate/],
    [`${either}?sslmode=prefer&sslrootcert=STRANGER`, /certificate/],
    [`${app}?sslmode=verify-ca&sslrootcert=STRANGER`, /sslmode=verify-ca asks for TLS/],
    [`${app}?sslmode=verify-full&sslrootcert=ROOT&host=other.test&hostaddr=127.0.0.1`, /other\.test/],
    [`${app}?sslrootcert=ROOT.absent`, /file of sslrootcert=.*absent cannot be read/],
    [`${app}?sslmode=disable`, /no pg_hba.conf entry/],
    [`postgres://bare:${secret}@HOST/postgres?channel_binding=require&sslrootcert=ROOT`, /channel_binding=require/],
    ["postgres://postgres@HOST/postgres?channel_binding=require&sslrootcert=ROOT", /channel_binding=require/],
    ["postgres://app:wrong@HOST/postgres?channel_binding=require&sslrootcert=ROOT", /Check the user and the password/],
  ])("refuses %s", async (url, detail) => {
    await expect(open(fill(url)).get("r")).rejects.toMatchObject(problem("store-refused", detail));
  });

  it("cancels a statement over TLS", async () => {
    const store = open(fill(`${app}?channel_binding=require&sslrootcert=ROOT`));
    const outcome = await runBody(store, (tx) => tx.query("select pg_sleep(600), pg_advisory_xact_lock(7)"), {
      timeout: 300,
    });
    expect(outcome).toMatchObject(failedWith(/Timed out/));
    const sleeping = "select from pg_stat_activity where wait_event = 'PgSleep'";
    await expect
      .poll(() => inStep(store, (tx) => tx.query(sleeping)), { timeout: 30_000 })
      .toMatchObject({ rowCount: 0 });
  });

  it("finds a password in libpq's file", async () => {
    const path = join(authority.folder, "pgpass");
    writeFileSync(path, `# note\r\n*:1:*:app:wrong\r\n127.0.0.1:*:postgres:app:p#ss\\:w@rd\r\n`);
    vi.stubEnv("PGPASSFILE", path);
    expect(await isEncrypted("postgres://app@HOST/postgres")).toBe(true);
  });

  it("asks a password function for each new connection, and takes its failure for an outage", async () => {
    let token = () => "p#ss:w@rd";
    const store = open(fill("postgres://rotating:stale@HOST/postgres"), {
      password: async () => token(),
      notify: false,
    });
    await store.get("r");
    const end = "select pg_terminate_backend(pid) from pg_stat_activity where usename = 'rotating'";
    await execute("postgres", server.url, `alter role rotating password 'second'; ${end}`);
    token = () => expect.unreachable("no token");
    await expect
      .poll(() => store.get("r").catch((error) => error))
      .toMatchObject(problem("store-unavailable", /password function failed.*no token/));
    token = () => "second";
    expect(await inStep(store, (tx) => tx.query("select current_user"))).toMatchObject({
      rows: [{ current_user: "rotating" }],
    });
  });
});

describeWith(["postgres", "pg_basebackup"], "connecting to Postgres without TLS", () => {
  let primary: Server;
  let standby: Server;
  beforeAll(async () => {
    [primary, standby] = await Promise.all([
      startServer("postgres", { durable: false }),
      startServer("postgres", { durable: false }),
    ]);
  });
  afterAll(() => Promise.all([primary.stop(), standby.stop()]));

  it.each([
    "ssl=true",
    "sslmode=require",
    "sslmode=no-verify",
    "channel_binding=require",
    "sslrootcert=system",
    "requiressl=1",
  ])("never ignores %s", async (query) => {
    const refused = problem("store-refused", new RegExp(`^${query} asks for TLS.*does not support`));
    await expect(open(`${primary.url}?${query}`).get("r")).rejects.toMatchObject(refused);
  });

  it("never ignores PGSSLMODE, and goes on under prefer", async () => {
    vi.stubEnv("PGSSLMODE", "require");
    await expect(open(primary.url).get("r")).rejects.toMatchObject(problem("store-refused", /^PGSSLMODE=require asks/));
    expect(await runBody(open(`${primary.url}?sslmode=prefer`), () => 1)).toMatchObject({ output: 1 });
  });

  it("goes through a socket's folder, as Cloud SQL's URLs do", async () => {
    const folder = await mkdtemp(join(tmpdir(), "p:r:i-"));
    const relay = createServer((near) => pipeline(near, connect(primary.port, "127.0.0.1"), near, () => {}));
    await once(relay.listen(join(folder, `.s.PGSQL.${primary.port}`)), "listening");
    onTestFinished(() => (relay.close(), rm(folder, { recursive: true })));
    for (const url of [
      `postgres://postgres:unused@/postgres?host=${folder}&port=${primary.port}`,
      `postgres://postgres@${encodeURIComponent(folder)}:${primary.port}`,
    ]) {
      expect(await runBody(open(url), () => 1)).toMatchObject({ output: 1 });
    }
  });

  it("picks the host that target_session_attrs asks for, and follows a failover", async () => {
    await open(primary.url).create(newRun("before"));
    await standby.follow(primary);
    const both = (query: string) =>
      open(`postgres://postgres@127.0.0.1:${standby.port},127.0.0.1:${primary.port}/postgres?${query}`);
    const onStandby = both("target_session_attrs=standby");
    expect(await onStandby.readOnly().get("before")).toMatchObject({ runId: "before" });
    await expect(onStandby.create(newRun("r"))).rejects.toMatchObject(problem("store-unavailable", /read-only/));
    await expect(open(`${standby.url}?target_session_attrs=primary`).get("r")).rejects.toMatchObject(
      problem("store-unavailable", /not as target_session_attrs=primary asks/),
    );

    const stores = [both("target_session_attrs=read-write"), both("")];
    const ports = () =>
      Promise.all(
        stores.map(
          async (store) => (await inStep(store, (tx) => tx.query("select inet_server_port() as port"))).rows[0]?.port,
        ),
      );
    expect(await ports()).toEqual([primary.port, primary.port]);
    await primary.crash();
    await execute("postgres", standby.url, "select pg_promote()");
    expect(await ports()).toEqual([standby.port, standby.port]);
  });
});

describe("a Postgres URL", () => {
  it("is read as libpq reads it", () => {
    expect(addressOf(" postgresql://u%40x@[::1]:1,b,c:3/d%2Fb?options=-c%20a%3Db\n", { PGPORT: "9" })).toMatchObject({
      user: "u@x",
      database: "d/b",
      hosts: [
        { name: "::1", port: 1 },
        { name: "b", port: 5432 },
        { name: "c", port: 3 },
      ],
      parameters: { options: "-c a=b" },
    });
    expect(addressOf("postgres://a,b?user=me@server", { PGPORT: "9" })).toMatchObject({
      user: "me@server",
      hosts: [{ port: 9 }, { port: 9 }],
    });
  });

  it("warns of a misspelt parameter, and not of another client's", () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    addressOf("postgres://h/d?shema=app&connection_limit=5", {});
    expect(warn.mock.calls).toEqual([[expect.stringContaining('"shema"'), "DacapoWarning"]]);
  });

  it.each([
    ["u:hunter2@h/d?sslmode=yes", /sslmode=yes. Use one of/],
    ["u:hunter2@h/d?sslMode=require", /"sslMode"/],
    ["u:hunter2@h/d?sslmode=disable&channel_binding=require", /channel_binding=require needs TLS/],
    ["u:hunter2@h/d?gssencmode=require", /gssencmode=require/],
    ["u:hunter2@/d?service=main", /service=main/],
    ["u:hunter2@h/d?require_auth=md5", /require_auth=md5/],
    ["u:hunter2@h/d?connect_timeout=soon", /connect_timeout=soon/],
    ["u:hunter2@a,b,c/d?port=1,2", /2 ports for 3 hosts/],
    ["u:hunter2%@h/d", /"%" in its password/],
    ["u:hunter2/x@h/d", /host or a port/],
  ])("is refused by the name of its part: %s", (rest, message) => {
    const construct = () => new PostgresEventStore(`postgres://${rest}`);
    expect(construct).toThrow(message);
    expect(construct).not.toThrow(/hunter2/);
  });
});
