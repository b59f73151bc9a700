import { CONTENDERS, type ContenderName, loadEngine } from "./contenders.ts";
import { answer, sizeAt } from "./measuring.ts";
import { WORKLOADS, type WorkloadName } from "./workloads.ts";

const [name, target] = process.argv.slice(2) as [ContenderName, string];
const engine = await (await loadEngine(CONTENDERS[name]))(target);

answer(
  async (workload: WorkloadName, scale: number) => {
    // Pools close connections that stayed idle while the others had their turn.
    await engine.run?.({ steps: 2 });
    return WORKLOADS[workload].measure(engine, sizeAt(scale));
  },
  () => engine.close(),
);
