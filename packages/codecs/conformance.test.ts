import { randomBytes } from "node:crypto";
import { onEveryStore } from "../stores/fixtures/every-store.ts";
import { storeConformance } from "../testing/conformance/index.ts";
import { compression, encryption, withCodecs } from "./index.ts";

const codecs = [compression(), encryption({ keys: { k: randomBytes(32) }, current: "k" })];

onEveryStore("wrapped in codecs", (prepare) => {
  storeConformance("the store", async (options) => withCodecs((await prepare(options))(), codecs));
});
