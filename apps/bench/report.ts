import type { Figures } from "./comparison.ts";
import { CONTENDERS, type ContenderName } from "./contenders.ts";
import { WORKLOADS, type WorkloadName } from "./workloads.ts";

export const rounded = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** How many times better than `peer`. */
function lead(figures: Figures, workload: WorkloadName, name: ContenderName, peer: ContenderName = "dbos") {
  const [theirs, figure] = [figures[workload]?.[peer], figures[workload]?.[name]];
  if (theirs === undefined || figure === undefined) return undefined;
  return WORKLOADS[workload].unit === "ms" ? theirs / figure : figure / theirs;
}

const times = (ratio: number) => `${ratio.toFixed(ratio < 3 ? 2 : ratio < 10 ? 1 : 0)}×`;

/** Only the workloads that one of `names` has a figure for. */
export function comparisonTable(figures: Figures, names: readonly ContenderName[]): string {
  const rows = (Object.keys(figures) as WorkloadName[]).flatMap((workload) => {
    const { title, unit } = WORKLOADS[workload];
    const cells = names.map((name) => figures[workload]?.[name]).map((figure) => (figure ? rounded(figure) : ""));
    return cells.some(Boolean) ? [[`${title} (${unit})`, ...cells]] : [];
  });
  return table(["Workload", ...names.map((name) => CONTENDERS[name].title)], rows);
}

export function aimsTable(figures: Figures): string | undefined {
  const rows = (Object.keys(figures) as WorkloadName[]).flatMap((workload) =>
    (["dacapo", "scheduler"] as const).flatMap((name) => {
      const {
        title,
        aim: [peer, aim],
      } = WORKLOADS[workload];
      const ratio = lead(figures, workload, name, peer);
      if (ratio === undefined) return [];
      // Where the aim is only to come near the peer, times are compared, and not speeds.
      const [measured, wanted] =
        aim > 1
          ? [`${times(ratio)} as fast`, `${aim}×`]
          : [`${times(1 / ratio)} the time`, `at most ${rounded(1 / aim)}×`];
      return [[title, CONTENDERS[name].title, CONTENDERS[peer].title, measured, wanted, ratio >= aim ? "yes" : "no"]];
    }),
  );
  return rows.length === 0 ? undefined : table(["Workload", "Through", "Against", "Measured", "Aim", "Met"], rows);
}

const BARS = [
  ["dacapo", "#2f6fdd"],
  ["openworkflow", "#9aa3af"],
  ["dbos", "#5b6470"],
] as const;

/** Speed relative to DBOS. Each workload has its own linear scale. */
export function chart(figures: Figures): string {
  const parts: string[] = [];
  let y = 50;
  for (const workload of Object.keys(figures) as WorkloadName[]) {
    if (figures[workload]?.dbos === undefined) continue;
    parts.push(`<text x="16" y="${y}" font-weight="600">${WORKLOADS[workload].title.replaceAll("`", "")}</text>`);
    const best = Math.max(...BARS.map(([name]) => lead(figures, workload, name) ?? 0));
    for (const [name, colour] of BARS) {
      const ratio = lead(figures, workload, name);
      if (ratio === undefined) continue;
      const width = Math.max(2, Math.round((480 * ratio) / best));
      y += 19;
      parts.push(
        `<text x="122" y="${y}" text-anchor="end">${CONTENDERS[name].title}</text>`,
        `<rect x="130" y="${y - 11}" width="${width}" height="14" rx="2" fill="${colour}"/>`,
        `<text x="${136 + width}" y="${y}">${times(ratio)}</text>`,
      );
    }
    y += 32;
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 ${y - 12}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    `<rect width="680" height="${y - 12}" rx="6" fill="#fff"/>`,
    `<text x="16" y="22" fill="#5b6470">Speed relative to DBOS, on one Postgres. Longer is better; each workload has its own scale.</text>`,
    ...parts,
    "</svg>\n",
  ].join("\n");
}
