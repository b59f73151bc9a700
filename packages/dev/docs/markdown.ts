interface Line {
  text: string;
  /** The words after the opening fence, for a line of code. */
  language?: string;
}

function linesOf(markdown: string): Line[] {
  let open: { fence: string; language: string } | undefined;
  return markdown.split("\n").map((text) => {
    const [, fence, language = ""] = /^\s*(`{3,})([^`]*)$/.exec(text) ?? [];
    if (fence === undefined || (open && !fence.startsWith(open.fence))) return { text, language: open?.language };
    open = open ? undefined : { fence, language: language.trim() };
    return { text: "" };
  });
}

const proseOf = (markdown: string): string[] =>
  linesOf(markdown).flatMap((line) => (line.language === undefined ? [line.text] : []));

/** A page's `ts` blocks as one module. Other lines stay as blanks, so a stack trace gives the page's line numbers. */
export const exampleOf = (markdown: string): string =>
  linesOf(markdown)
    .map((line) => (line.language === "ts" || line.language === "typescript" ? line.text : ""))
    .join("\n");

/** The targets of a page's links and images, less those on other sites. */
export function localLinksOf(markdown: string): string[] {
  const prose = proseOf(markdown)
    .map((line) => line.replaceAll(/`[^`]*`/g, ""))
    .join("\n");
  return [...prose.matchAll(/\]\(([^\s)]+)[^)]*\)|\b(?:src|href|srcset)="([^"]+)"|^\[[^\]^]+\]: (\S+)/gm)]
    .map((match) => match[1] ?? match[2] ?? match[3] ?? "")
    .filter((target) => !/^[a-z]+:/.test(target));
}

/** The anchors that GitHub gives a page's headings. */
export function anchorsOf(markdown: string): string[] {
  const slugs = proseOf(markdown)
    .filter((line) => /^#{1,6} /.test(line))
    .map((line) => line.replace(/^#+ /, "").trim().toLowerCase())
    .map((title) => title.replaceAll(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}
