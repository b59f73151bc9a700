import { Scheduler } from "dacapo";
import { openDatabase } from "./database.ts";
import { listen } from "./listen.ts";
import { Providers } from "./providers.ts";
import { defineSaga } from "./saga.ts";
import { createShop } from "./shop.ts";

const { DATABASE_URL = ".dacapo/shop.db", PORT = "3000", PROVIDERS_URL } = process.env;

const database = await openDatabase(DATABASE_URL);
const saga = defineSaga(database, PROVIDERS_URL ?? (await listen(new Providers().app)).url);
const shop = await listen(createShop(database, saga), Number(PORT));
const scheduler = new Scheduler({ workflows: saga.workflows, store: database.store });
scheduler.start();
console.log(`The shop is at ${shop.url}`);

async function stop(): Promise<void> {
  shop.close();
  await scheduler.stop({ grace: "5s" });
  await database.close();
  process.exit();
}
process.once("SIGINT", stop).once("SIGTERM", stop);
