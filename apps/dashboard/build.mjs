import { join } from "node:path";
import { build } from "esbuild";
import { writeLicences } from "../../build/licences.mjs";

const here = import.meta.dirname;
const outdir = join(here, "../../dist/dashboard");

const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: { app: "src/main.tsx", index: "src/index.html", icon: "src/icon.svg" },
  loader: { ".html": "copy", ".svg": "copy" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  metafile: true,
  logLevel: "warning",
});

writeLicences(metafile, here, outdir);
