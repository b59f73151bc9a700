import { printable } from "../errors.ts";
import { type GraphDescription, STOP } from "../storing/wire.ts";

export interface Exporter {
  export(graph: GraphDescription): string;
}

type Shape = "event" | "node" | "split" | "join";

interface Box {
  readonly shape: Shape;
  readonly name: string;
}

/** A fork's event leads to a split, and each branch's end to the join, which leads to the event's node. */
function edgesOf({ start, nodes, forks }: GraphDescription): [Box, Box][] {
  const edges = new Map<string, [Box, Box]>();
  const link = (from: Box, to: Box) => edges.set(JSON.stringify([from, to]), [from, to]);
  const handlers = new Map(nodes.map((node) => [node.on, node]));
  const branchesOf = new Map(forks.map(({ event, branches }) => [event, branches]));
  const walked = new Set<string>();
  const drawn = new Set<string>();
  const boxOf = (event: string, within?: string): Box =>
    event === STOP && within !== undefined ? { shape: "join", name: within } : { shape: "event", name: event };

  // A worklist, since a long chain of nodes would overflow the stack.
  const walk = (first: string) => {
    const pending: [event: string, within: string | undefined][] = [[first, undefined]];
    const lead = (from: Box, event: string, within: string | undefined) => {
      link(from, boxOf(event, within));
      pending.push([event, within]);
    };
    for (const [event, within] of pending) {
      const node = handlers.get(event);
      const place = JSON.stringify([event, within]);
      if (!node || walked.has(place)) continue;
      walked.add(place);
      drawn.add(event);
      let from = boxOf(event);
      const branches = branchesOf.get(event);
      if (branches) {
        const split: Box = { shape: "split", name: event };
        link(from, split);
        from = { shape: "join", name: event };
        if (branches.length === 0) link(split, from);
        for (const branch of branches) lead(split, branch, event);
      }
      const box: Box = { shape: "node", name: node.name };
      link(from, box);
      for (const emitted of node.emits) lead(box, emitted, within);
    }
  };
  walk(start);
  for (const { on } of nodes) if (!drawn.has(on)) walk(on);
  return [...edges.values()];
}

const labelOf = ({ shape, name }: Box) => (shape === "split" || shape === "join" ? `${shape} ${name}` : name);

const MERMAID_BRACKETS = { event: ["[", "]"], node: ["[[", "]]"], split: ["{", "}"], join: ["{", "}"] } as const;

/** Everything that Mermaid, Markdown or HTML could read as syntax becomes an entity code. */
const mermaidText = (text: string) =>
  printable(text).replace(/[^\p{L}\p{N} .,-]|^ | $|(?<=direction) /gu, (char) => `#${char.codePointAt(0)};`);

/** A Mermaid flowchart: events as `[ ]`, nodes as `[[ ]]`, splits and joins as `{ }`. */
export class MermaidExporter implements Exporter {
  export(graph: GraphDescription): string {
    const ids = new Map<string, string>();
    const mention = (box: Box) => {
      const key = `${box.shape}:${box.name}`;
      const known = ids.get(key);
      if (known) return known;
      const id = `${box.shape}${ids.size}`;
      ids.set(key, id);
      const [open, close] = MERMAID_BRACKETS[box.shape];
      return `${id}${open}"${mermaidText(labelOf(box))}"${close}`;
    };
    return ["graph TD", ...edgesOf(graph).map(([from, to]) => `  ${mention(from)} --> ${mention(to)}`), ""].join("\n");
  }
}

/** Plain text: each node with the event that it takes and those that it emits. */
export class ConsoleExporter implements Exporter {
  export({ start, nodes, forks }: GraphDescription): string {
    const branchesOf = new Map(forks.map(({ event, branches }) => [event, branches]));
    const ordered = nodes.toSorted((a, b) => Number(b.on === start) - Number(a.on === start));
    const lines = ordered.map(({ name, on, emits }) => {
      const branches = branchesOf.get(on);
      const fork = branches ? ` -> {${branches.join(" & ") || "branches"}}` : "";
      return `${printable(`${on}${fork} -> [${name}] -> ${emits.join(" | ")}`)}\n`;
    });
    return lines.join("");
  }
}
