import { beforeAll } from "vitest";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { storeConformance } from "../../testing/conformance/index.ts";
import { PostgresEventStore } from "./index.ts";

describeWith("postgres", "Postgres", () => {
  let url: string;
  let schemas = 0;
  beforeAll(async () => {
    ({ url } = await freshDatabase("postgres"));
  });

  storeConformance("PostgresEventStore", (options) => {
    return new PostgresEventStore({ ...options, url, schema: `Store "${schemas++}"` });
  });
});
