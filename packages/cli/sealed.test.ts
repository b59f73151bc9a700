import { beforeEach, expect, it } from "vitest";
import { ORDER, project } from "./fixtures/project.ts";

const packages = JSON.stringify(`${import.meta.dirname}/..`).slice(1, -1);

/** A new file each time, as a command has a process of its own and closes its store. */
const storeModule = (current: string) => `import { encryption, withCodecs } from "${packages}/codecs/index.ts";
  import { SqliteEventStore } from "${packages}/stores/sqlite/index.ts";
  const keys = { old: Buffer.alloc(32, 1), new: Buffer.alloc(32, 2) };
  const store = new SqliteEventStore(import.meta.dirname + "/runs.db", { limits: { payloadBytes: 5000 } });
  export default withCodecs(store, [encryption({ keys, current: "${current}" })]);`;

let folder: ReturnType<typeof project>;
let modules = 0;

function withKey(line: string, current = "new") {
  folder.write(`store-${++modules}.ts`, storeModule(current));
  return folder.dacapo(`${line} --store store-${modules}.ts`);
}
const withoutKey = (line: string) => folder.dacapo(`${line} --store sqlite:runs.db`);

beforeEach(() => void (folder = project({ "workflows.ts": ORDER, "no-store.ts": "export default {};" })));

it("shows, checks and exports with the key, and without it lists runs and says that they are sealed", async () => {
  await withoutKey("run order --id plain");
  await withKey('run order --id waits --input {"total":"SECRET"}', "old");
  await withKey('run order --id fails --input {"declined":"SECRET"}');
  expect((await withKey("show waits")).stdout).toContain("SECRET");
  expect(await withKey("check")).toMatchObject({ status: 0 });
  expect(await withKey("export")).toMatchObject({
    stdout: expect.stringContaining("SECRET"),
    stderr: expect.stringContaining("in the clear"),
  });

  const [list, show, exported] = [await withoutKey("list"), await withoutKey("show waits"), await withoutKey("export")];
  expect(list.stdout).toMatch(
    /fails .* The content is sealed.*\nwaits .* Waiting for "approved". Its content is sealed/,
  );
  expect(show).toMatchObject({
    stdout: expect.stringContaining("sealed"),
    stderr: expect.stringContaining("aes-256-gcm:old"),
  });
  expect(exported).toMatchObject({ status: 1, stderr: expect.stringContaining("sealed") });
  expect(JSON.stringify([list, show, exported])).not.toContain("SECRET");
  expect((await withoutKey("keys")).stdout).toMatch(/\(not sealed\) +1 +1\nnew +1 +0\nold +1 +1\n$/);
});

it("takes a module's limits, and names a module that is missing or exports no store", async () => {
  expect((await withKey(`run order --input "${"x".repeat(5000)}"`)).stderr).toContain(
    "--input is larger than the limit of 5000",
  );
  expect((await folder.dacapo("list --store typo.ts")).stderr).toContain('There is no module at "typo.ts"');
  expect((await folder.dacapo("list --store no-store.ts")).stderr).toContain("is not a store");
});
