import mermaid from "mermaid";
import { expect, test } from "vitest";
import { Event, MermaidExporter, node, ParallelEvent, StartEvent, StopEvent, Workflow } from "../index.ts";

const ENTITIES: Record<string, string> = { quot: '"', lt: "<", gt: ">", amp: "&", "#39": "'" };

/** The edges that Mermaid itself parses and draws, by the shape and the text at each end. */
async function parse(diagram: string): Promise<string[]> {
  expect(await mermaid.parse(diagram)).toMatchObject({ diagramType: "flowchart-v2", config: {}, warnings: [] });
  const { svg } = await mermaid.render("diagram", diagram, { config: { flowchart: { wrappingWidth: 9999 } } });
  const labels = new Map<string | undefined, string>();
  for (const [, id, drawn = ""] of svg.matchAll(/data-ast="n:(\w+)"[^>]*>(.*?)<\/g>/gs)) {
    const shape = drawn.includes("<rect") ? (drawn.includes("<path") ? "subroutine" : "square") : "diamond";
    const text = drawn
      .replace(/<[^>]*>/g, "")
      .replace(/&(\w+|#39);/g, (entity, name: string) => ENTITIES[name] ?? entity);
    labels.set(id, `${shape}(${text})`);
  }
  return [...svg.matchAll(/data-ast="e:(\w+)&gt;(\w+)"/g)].map(
    ([, from, to]) => `${labels.get(from)} > ${labels.get(to)}`,
  );
}

class Tone extends Event("tone") {}
class Facts extends Event("facts") {}

function review(Checks: ReturnType<typeof ParallelEvent<"checks">>) {
  const stop = () => new StopEvent();
  return Workflow.make().addNodes([
    node("merge", { on: Checks, emits: [StartEvent, StopEvent] }, stop),
    node("draft", { on: StartEvent, emits: [Checks] }, () => new Checks({})),
    node("judge", { on: Tone, emits: [StopEvent] }, stop),
    node("verify", { on: Facts, emits: [StopEvent] }, stop),
  ]);
}

test.each([
  ["listed", ParallelEvent("checks", () => [Tone, Facts])],
  ["inferred", ParallelEvent("checks")],
])("Mermaid draws events, nodes, a loop, and a fork whose branches are %s", async (_, Checks) => {
  const diagram = review(Checks).setExporter(new MermaidExporter()).export();
  expect(diagram).toMatch(/^graph TD\n/);
  expect((await parse(diagram)).toSorted()).toEqual(
    [
      "square(start) > subroutine(draft)",
      "subroutine(draft) > square(checks)",
      "square(checks) > diamond(split checks)",
      "diamond(split checks) > square(tone)",
      "diamond(split checks) > square(facts)",
      "square(tone) > subroutine(judge)",
      "square(facts) > subroutine(verify)",
      "subroutine(judge) > diamond(join checks)",
      "subroutine(verify) > diamond(join checks)",
      "diamond(join checks) > subroutine(merge)",
      "subroutine(merge) > square(start)",
      "subroutine(merge) > square(stop)",
    ].toSorted(),
  );
});

test.each([
  'say "hi" [now]',
  '"]] --> evil[["',
  "{a} (b) |c| <img src=x> &amp; #35; ;",
  "end",
  "`**bold**`",
  "%%{init: {}}%% style a:#f00;",
  "direction TB",
  "é😀\\n $$x$$ fa:fa-car",
])("the name %j reaches Mermaid as text", async (name) => {
  class Odd extends Event(name) {}
  const flow = Workflow.make().addNode(node(name, { on: Odd, emits: [StopEvent] }, () => new StopEvent()));
  expect(await parse(flow.export(new MermaidExporter()))).toEqual([
    `square(${name}) > subroutine(${name})`,
    `subroutine(${name}) > square(stop)`,
  ]);
});

test("the default exporter writes a line for each node, the first one first", () => {
  expect(review(ParallelEvent("checks")).export().split("\n")).toEqual([
    "start -> [draft] -> checks",
    "checks -> {tone & facts} -> [merge] -> start | stop",
    "tone -> [judge] -> stop",
    "facts -> [verify] -> stop",
    "",
  ]);
});
