import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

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

// The libraries are bundled, so their licences have to travel with the package.
const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const notices = [...libraries].map((library) => {
  const folder = join(here, library);
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (licence === undefined) throw new Error(`${library} has no licence file, so it cannot be bundled.`);
  return `${library.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, licence), "utf8")}`;
});
writeFileSync(join(outdir, "LICENSES.txt"), notices.join("\n\n"));
