import { expect, it } from "vitest";
import { anchorsOf, exampleOf, localLinksOf } from "./markdown.ts";

const page = [
  "# Steps, `ctx.step` and more",
  "```ts",
  "const a = table[0](b);",
  "```",
  'See [waits](waits.md#timeouts), `x[0](y)`, [elsewhere](https://example.com) and <img src="a.png">.',
  "```ts fragment",
  "# not a heading",
  "```",
  "## Limits",
  "## Limits",
  "```ts",
  "a();",
  "```",
].join("\n");

it("joins the runnable blocks and keeps their line numbers", () => {
  expect(exampleOf(page)).toBe(`\n\nconst a = table[0](b);${"\n".repeat(9)}a();\n`);
});

it("finds local links outside code", () => {
  expect(localLinksOf(page)).toEqual(["waits.md#timeouts", "a.png"]);
});

it("names anchors as GitHub does", () => {
  expect(anchorsOf(page)).toEqual(["steps-ctxstep-and-more", "limits", "limits-1"]);
});
