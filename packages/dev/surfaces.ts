/** A package's `surface.json`: for each neighbour, the files that it may import. */
export type Surface = Readonly<Record<string, readonly string[]>>;

/** The source files of packages/, each with those that it imports. All are paths from the repository's root. */
export type ImportGraph = ReadonlyMap<string, readonly string[]>;

function split(path: string): [name: string, file: string] {
  const [, name = "", ...rest] = path.split("/");
  return [name, rest.join("/")];
}

/** Imports that a surface does not allow, and lines of a surface that nothing uses. Entry points are open to all. */
export function surfaceProblems(
  graph: ImportGraph,
  surfaces: ReadonlyMap<string, Surface>,
  entryPoints: readonly string[],
): string[] {
  const problems: string[] = [];
  const used = new Set<string>();
  for (const [importer, targets] of graph) {
    const [neighbour] = split(importer);
    for (const target of targets) {
      const [name, file] = split(target);
      if (name === neighbour || entryPoints.includes(target)) continue;
      used.add(`${neighbour} ${target}`);
      if (surfaces.get(name)?.[neighbour]?.includes(file)) continue;
      problems.push(`${importer} imports ${target}, which packages/${name}/surface.json does not open to ${neighbour}`);
    }
  }
  for (const [name, surface] of surfaces) {
    for (const [neighbour, files] of Object.entries(surface)) {
      const unused = files.filter((file) => !used.has(`${neighbour} packages/${name}/${file}`));
      for (const file of unused)
        problems.push(`packages/${name}/surface.json opens ${file} to ${neighbour}, which does not use it`);
    }
  }
  return problems;
}

/** Imports of types count too, and so do those that wait until first use. */
export function circlesIn(graph: ImportGraph): string[] {
  const circles: string[] = [];
  const done = new Set<string>();
  function visit(file: string, path: readonly string[]): void {
    if (path.includes(file)) return void circles.push([...path.slice(path.indexOf(file)), file].join(" -> "));
    if (done.has(file)) return;
    done.add(file);
    for (const target of new Set(graph.get(file))) visit(target, [...path, file]);
  }
  for (const file of graph.keys()) visit(file, []);
  return circles;
}
