import { keysInUse } from "../../codecs/keys-in-use.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { styled } from "../output/printer.ts";
import { Progress } from "../output/progress.ts";
import { count } from "../output/safe-text.ts";
import { storeLabel, withStore } from "../stores.ts";

export async function keys(invocation: Invocation): Promise<ExitStatus> {
  const { out, err, json, shell } = invocation;
  shell.keepHeapSmall();
  const progress = new Progress(err);
  const onProgress = (runs: number) => progress.show(runs, undefined, () => `${count(runs, "run")} read`);
  const uses = await withStore(invocation, "existing", (store) => keysInUse(store.readOnly(), onProgress)).finally(() =>
    progress.clear(),
  );
  const rows = uses.map(({ keyId, runs, unfinished }) => [
    keyId ?? styled("yellow", "(not sealed)"),
    `${runs}`,
    `${unfinished}`,
  ]);
  if (json) out.json({ keys: uses });
  else if (uses.length === 0) err.line(`No runs found in ${storeLabel(invocation)}.`);
  else out.table(["KEY", "RUNS", "UNFINISHED"], rows);
  return EXIT.done;
}
