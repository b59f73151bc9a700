import { quote, refusal } from "../../core/errors.ts";
import { ConsoleExporter, MermaidExporter } from "../../graph/index.ts";
import { loadCatalog, notExported } from "../catalog.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";

export async function diagram(
  invocation: Invocation,
  options: { name: string | undefined; text: boolean },
): Promise<ExitStatus> {
  invocation.shell.divertConsole();
  const { graphs, workflows } = await loadCatalog(invocation);
  const names = [...(graphs.size > 0 ? graphs : workflows).keys()];
  if (options.name === undefined && graphs.size > 1) {
    throw refusal("bad-request", `Name the graph to draw: ${names.map(quote).join(", ")}.`);
  }
  const name = options.name ?? (names[0] as string);
  const graph = graphs.get(name);
  if (!graph && workflows.has(name)) {
    const detail = `${quote(name)} is a function, not a graph, so it has no shape until it runs.`;
    throw refusal("bad-request", `${detail} See a run's timeline with "dacapo show ID".`);
  }
  if (!graph) throw notExported("graph", name, graphs.keys());

  const drawn = graph.export(options.text ? new ConsoleExporter() : new MermaidExporter());
  if (invocation.json) invocation.out.json({ name, diagram: drawn });
  else for (const line of drawn.trimEnd().split("\n")) invocation.out.line(line);
  return EXIT.done;
}
