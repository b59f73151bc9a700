import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Scheduler } from "dacapo";
import { toNodeListener } from "dacapo/http";
import { SqliteEventStore } from "dacapo/sqlite";
import { modelFrom } from "./model.ts";
import { Shop } from "./shop.ts";
import { supportChat } from "./support.ts";
import { webHandler } from "./web.ts";

const usage = `Commands:
  (none)   serves the page and answers its chats
  web      only serves the page, on PORT (default 3000)
  worker   only answers; start any number, and kill them at will
The model is scripted, unless OPENAI_API_KEY is set. OPENAI_MODEL chooses the real one.
Chats are kept in .dacapo/runs.db, where "dacapo approvals" and the dashboard find the refunds that wait.`;

async function main(command: string | undefined): Promise<void> {
  if (command !== undefined && command !== "web" && command !== "worker") throw new Error(usage);
  mkdirSync(".dacapo", { recursive: true });
  const store = new SqliteEventStore(".dacapo/runs.db");
  const chat = supportChat(modelFrom(process.env), new Shop(".dacapo/shop.db"));
  if (command !== "worker") {
    const server = createServer(toNodeListener(await webHandler(store, chat)));
    await once(server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1"), "listening");
    console.log(`Open http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  }
  if (command !== "web") new Scheduler({ store, workflows: [chat] }).start();
}

await main(process.argv[2]).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
