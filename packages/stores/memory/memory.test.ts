import { featureConformance, storeConformance } from "../../testing/conformance/index.ts";
import { MemoryEventStore } from "./index.ts";

storeConformance("MemoryEventStore", (options) => new MemoryEventStore(options));
storeConformance("MemoryEventStore in real time", () => new MemoryEventStore());
featureConformance("MemoryEventStore", async (options) => [new MemoryEventStore(options)]);
