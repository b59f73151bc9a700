import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { beforeAll, describe, it } from "vitest";
import { outputOf } from "../run.ts";
import { findProgram } from "../servers/index.ts";
import { copySources, createProject, installTimeoutMs, npmInstall, scratchFolder } from "../packaging/project.ts";

const scratch = scratchFolder();
const repository = join(scratch, "repository");
const git = (...args: string[]): Promise<string> => outputOf(["git", ...args], { cwd: repository });
let url: string;

beforeAll(async () => {
  copySources(repository);
  await git("init");
  await git("add", "--all");
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  await git(...settings.flatMap((setting) => ["-c", setting]), "commit", "--message=Sources");
  url = `git+file://${repository}#${(await git("rev-parse", "HEAD")).trim()}`;
});

describe("installing from a git URL", { timeout: installTimeoutMs }, () => {
  it("builds a working package with npm, on Node 20 if there is one", async () => {
    const cwd = createProject(join(scratch, "npm"));
    const env = { PATH: [dirname(findProgram("node20") ?? process.execPath), process.env.PATH].join(delimiter) };
    await outputOf([...npmInstall, url], { cwd, env, timeout: installTimeoutMs });
    await outputOf([process.execPath, "dataset.ts"], { cwd });
  });

  it("builds a working package with pnpm", async () => {
    const cwd = createProject(join(scratch, "pnpm"));
    // pnpm builds a git dependency only when it is listed, with its commit.
    writeFileSync(join(cwd, "pnpm-workspace.yaml"), `onlyBuiltDependencies:\n  - "dacapo@${url}"\n`);
    await outputOf(["pnpm", "add", "--prefer-offline", url], { cwd, timeout: installTimeoutMs });
    await outputOf([process.execPath, "dataset.ts"], { cwd });
  });
});
