import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { EventStore } from "dacapo";
import { type ChatWorkflow, createChatHandler } from "dacapo/ai";
import { build } from "esbuild";

/** The page, and the chat's routes under /api/chat. It runs no model and no tool. */
export async function webHandler(
  store: EventStore,
  workflow: ChatWorkflow,
): Promise<(request: Request) => Promise<Response>> {
  const chat = createChatHandler({
    store,
    workflow,
    basePath: "/api/chat",
    authorize(request, { action, chatId }) {
      // This example believes the page. Your application takes the user from its session.
      const user = decodeURIComponent(request.headers.get("x-user") ?? "");
      // A customer has the chat of their own name, and may not approve their own refund.
      const isAllowed = user === "staff" || (user === chatId && action !== "approve");
      return isAllowed && { by: user };
    },
  });

  const folder = join(import.meta.dirname, "page");
  const { outputFiles } = await build({
    entryPoints: [join(folder, "main.tsx")],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  const files = new Map([
    ["/", { type: "text/html", text: readFileSync(join(folder, "index.html"), "utf8") }],
    ["/page.js", { type: "text/javascript", text: outputFiles[0]?.text }],
  ]);

  return async (request) => {
    const file = files.get(new URL(request.url).pathname);
    return file ? new Response(file.text, { headers: { "content-type": file.type } }) : chat(request);
  };
}
