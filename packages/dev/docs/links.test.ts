import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { checkout, listFiles, readFile } from "../repository.ts";
import { anchorsOf, localLinksOf } from "./markdown.ts";

function resolves(page: string, link: string): boolean {
  const [path = "", anchor] = decodeURI(link).split("#");
  const target = path === "" ? page : join(dirname(page), path);
  if (!existsSync(join(checkout, target))) return false;
  return anchor === undefined || !target.endsWith(".md") || anchorsOf(readFile(target)).includes(anchor);
}

it.each(listFiles(/\.md$/))("%s links only to files and headings that exist", (page) => {
  expect(localLinksOf(readFile(page)).filter((link) => !resolves(page, link))).toEqual([]);
});
