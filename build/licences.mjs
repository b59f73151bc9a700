import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Bundled libraries' licences have to travel with the package. `metafile` is that of a build from `root`. */
export function writeLicences(metafile, root, outdir) {
  const inputs = Object.keys(metafile.inputs);
  const libraries = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...libraries].map((library) => {
    const folder = join(root, library);
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (licence === undefined) throw new Error(`${library} has no licence file, so it cannot be bundled.`);
    return `${library.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, licence), "utf8")}`;
  });
  writeFileSync(join(outdir, "LICENSES.txt"), notices.join("\n\n"));
}
