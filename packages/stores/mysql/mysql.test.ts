import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { storeConformance } from "../../testing/conformance/index.ts";
import { MysqlEventStore } from "./index.ts";

describeWith("mysql", "MySQL", () => {
  storeConformance(
    "MysqlEventStore",
    async (options) => new MysqlEventStore({ ...options, ...(await freshDatabase("mysql")) }),
  );
});
