import type { Figures } from "./comparison.ts";
import { CONTENDERS, type ContenderName } from "./contenders.ts";
import { WORKLOADS, type WorkloadName } from "./workloads.ts";

export const rounded = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** How many times better than DBOS. */
function lead(figures: Figures, workload: WorkloadName, name: ContenderName): number | undefined {
  const { dbos, [name]: figure } = figures[workload] ?? {};
  if (dbos === undefined || figure === undefined) return undefined;
  return WORKLOADS[workload].unit === "ms" ? dbos / figure : figure / dbos;
}

const times = (ratio: number | undefined) => (ratio === undefined ? "" : `${ratio.toFixed(ratio < 10 ? 1 : 0)}×`);

export function comparisonTable(figures: Figures, names: readonly ContenderName[]): string {
  const withLead = names.includes("dbos") && names.includes("dacapo");
  const rows = (Object.keys(figures) as WorkloadName[]).map((workload) => {
    const { title, unit, target } = WORKLOADS[workload];
    const cells = names.map((name) => figures[workload]?.[name]).map((figure) => (figure ? rounded(figure) : ""));
    const over = withLead ? [`**${times(lead(figures, workload, "dacapo"))}**`, `${target}×`] : [];
    return [`${title} (${unit})`, ...cells, ...over];
  });
  return table(
    ["Workload", ...names.map((name) => CONTENDERS[name].title), ...(withLead ? ["Over DBOS", "Aim"] : [])],
    rows,
  );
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
