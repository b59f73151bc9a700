import { Graph, layout } from "@dagrejs/dagre";
import { useMemo } from "preact/hooks";
import type { GraphNode, GraphView } from "../shared.ts";

const NODE_HEIGHT = 34;
const END_HEIGHT = 26;
const LABEL_CHARS_MAX = 28;
// Labels are monospaced, so their widths are known without measuring.
const NODE_CHAR_PX = 7.6;
const EDGE_CHAR_PX = 6.4;

const shorten = (text: string) => (text.length > LABEL_CHARS_MAX ? `${text.slice(0, LABEL_CHARS_MAX - 1)}…` : text);

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

function arrange({ nodes, edges }: GraphView) {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 22, ranksep: 44, edgesep: 18, marginx: 12, marginy: 12 });
  for (const { id, label, kind } of nodes) {
    const isNode = kind === "node";
    graph.setNode(id, {
      width: shorten(label).length * NODE_CHAR_PX + (isNode ? 40 : 18),
      height: isNode ? NODE_HEIGHT : END_HEIGHT,
    });
  }
  edges.forEach(({ from, to, event }, index) => {
    const isPlain = from === "start" || event === "stop";
    const width = isPlain ? 0 : shorten(event).length * EDGE_CHAR_PX + 6;
    graph.setEdge(from, to, { width, height: isPlain ? 0 : 14, labelpos: "c" }, String(index));
  });
  layout(graph);
  return {
    size: graph.graph() as Box,
    boxes: nodes.map(({ id }) => graph.node(id) as Box),
    lines: edges.map(({ from, to }, index) => graph.edge(from, to, String(index)) as Box & { points: Point[] }),
  };
}

/** Rounds each bend by curving between the middles of the segments beside it. */
function pathThrough(points: readonly Point[]): string {
  const bends = points.slice(1, -1).map((bend, index) => {
    const next = points[index + 2] as Point;
    const to = index + 3 === points.length ? next : { x: (bend.x + next.x) / 2, y: (bend.y + next.y) / 2 };
    return `Q${bend.x} ${bend.y} ${to.x} ${to.y}`;
  });
  const [first, last] = [points[0] as Point, points.at(-1) as Point];
  return `M${first.x} ${first.y}${bends.join("") || `L${last.x} ${last.y}`}`;
}

export function Diagram({ graph, onSelect }: { readonly graph: GraphView; readonly onSelect: (row: number) => void }) {
  const shape = JSON.stringify([
    graph.nodes.map(({ id }) => id),
    graph.edges.map(({ from, to, event }) => [from, to, event]),
  ]);
  const { size, boxes, lines } = useMemo(() => arrange(graph), [shape]);
  return (
    <section class="card diagram" aria-label="Graph">
      <svg
        viewBox={`0 0 ${size.width} ${size.height}`}
        width={size.width}
        style={{ minWidth: `${size.width * 0.7}px` }}
      >
        <defs>
          {["idle", "taken"].map((kind) => (
            <marker
              id={`arrow-${kind}`}
              class={kind}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0 8 4 0 8z" />
            </marker>
          ))}
        </defs>
        {graph.edges.map(({ event, timesTaken }, index) => {
          const { points, x, y, width } = lines[index] as (typeof lines)[number];
          const kind = timesTaken > 0 ? "taken" : "idle";
          return (
            <g class={`edge ${kind}`}>
              <title>{`${event}: ${timesTaken === 0 ? "not taken" : timesTaken === 1 ? "taken once" : `taken ${timesTaken} times`}`}</title>
              <path d={pathThrough(points)} marker-end={`url(#arrow-${kind})`} />
              {width > 0 && (
                <>
                  <rect x={x - width / 2} y={y - 8} width={width} height={16} />
                  <text x={x} y={y}>
                    {shorten(event)}
                  </text>
                </>
              )}
            </g>
          );
        })}
        {graph.nodes.map((node, index) => (
          <NodeBox key={node.id} node={node} box={boxes[index] as Box} onSelect={onSelect} />
        ))}
      </svg>
    </section>
  );
}

function NodeBox({ node, box, onSelect }: { node: GraphNode; box: Box; onSelect: (row: number) => void }) {
  const { label, kind, state, visits, row } = node;
  const { x, y, width, height } = box;
  const select = row === undefined ? undefined : () => onSelect(row);
  return (
    <g
      class={`node kind-${kind} is-${state}`}
      transform={`translate(${x} ${y})`}
      role={select ? "button" : "img"}
      aria-label={`${label}: ${state}`}
      tabindex={select && 0}
      onClick={select}
      onKeyDown={(event) => event.key === "Enter" && select?.()}
    >
      <title>{`${label}: ${state}`}</title>
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={kind === "node" ? 7 : height / 2} />
      {kind === "node" && <circle cx={14 - width / 2} r={3.5} />}
      <text x={kind === "node" ? 6 : 0}>{shorten(label)}</text>
      {visits > 1 && (
        <text class="visits" x={width / 2} y={-height / 2 - 6}>
          {`×${visits}`}
        </text>
      )}
    </g>
  );
}
