// Builds dist/. It is plain JavaScript because an install from git runs it, on any Node that the package accepts.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build, transform } from "esbuild";
import { writeLicences } from "./licences.mjs";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

const builtFiles = [manifest.bin.dacapo, ...Object.values(manifest.exports).flatMap((entry) => entry.default ?? [])];
const sourceOf = (built) => built.replace("./dist/", "packages/").replace(/\.js$/, ".ts");

/** The little of Effect that dacapo uses is bundled. What touches the application's Effects must use its copy. */
const applicationEffect = {
  name: "application-effect",
  setup({ onResolve }) {
    const shares = /packages[\\/](effect[\\/]|core[\\/]values[\\/]application-effect\.ts$)/;
    onResolve({ filter: /^effect\// }, ({ importer }) =>
      shares.test(importer.slice(root.length)) ? { external: true } : undefined,
    );
  },
};

/**
 * Workers get an Effect of their own. In a shared one, each module would have all that the HTTP API and the command
 * use of it, and a worker would load several times as much.
 */
const workersEffect = {
  name: "workers-effect",
  setup({ onResolve, onLoad, resolve }) {
    const WORKER = "worker";
    onResolve({ filter: /^(@?effect\/|\.)/ }, async ({ path, importer, resolveDir, kind, pluginData }) => {
      const entersEffect = !path.startsWith(".") && /^.packages.(stores|runtime)./.test(importer.slice(root.length));
      if (!entersEffect && pluginData !== WORKER) return undefined;
      return { ...(await resolve(path, { resolveDir, kind })), suffix: `?${WORKER}` };
    });
    onLoad({ filter: /node_modules/ }, ({ path, suffix }) =>
      suffix ? { contents: readFileSync(path), pluginData: WORKER } : undefined,
    );
  },
};

async function bundle() {
  const { effect: _, ...installed } = { ...manifest.dependencies, ...manifest.peerDependencies };
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: builtFiles.map(sourceOf),
    outbase: "packages",
    outdir: dist,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: Object.keys(installed),
    plugins: [applicationEffect, workersEffect],
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
  });
  writeLicences(metafile, root, dist);
  return Object.keys(metafile.outputs).map((file) => file.slice("dist/".length));
}

/** File for file, so that the entry points share their modules as they do in the other format. */
async function copyAsCommonJs(file) {
  const source = readFileSync(join(dist, file), "utf8");
  const { code } = await transform(source, {
    format: "cjs",
    platform: "node",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "moduleUrl" },
    banner: source.includes("import.meta.url")
      ? '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;'
      : '"use strict";',
  });
  mkdirSync(dirname(join(dist, "cjs", file)), { recursive: true });
  writeFileSync(join(dist, "cjs", file), code);
}

rmSync(dist, { recursive: true, force: true });
const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
execFileSync(process.execPath, [tsc, "-p", "tsconfig.build.json"], { cwd: root, stdio: "inherit" });
const declarations = readdirSync(dist, { recursive: true }).filter((file) => file.endsWith(".d.ts"));
const files = await bundle();
await Promise.all(files.filter((file) => `./dist/${file}` !== manifest.bin.dacapo).map(copyAsCommonJs));
for (const file of declarations) cpSync(join(dist, file), join(dist, "cjs", file));
writeFileSync(join(dist, "cjs/package.json"), '{ "type": "commonjs" }\n');
await import("../apps/dashboard/build.mjs");
