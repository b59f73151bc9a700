import type { Hint, SharedFlags } from "../invocation.ts";
import { shellWord } from "./safe-text.ts";

const LOADS_CODE = ["run", "worker"];

/** It repeats this command's own flags, without which the next one would act on another store. */
export function hintsFor({ store, workflows }: SharedFlags): Hint {
  const storeFlag = store === undefined ? [] : ["--store", !/@|password|pwd/i.test(store) ? store : "URL"];
  return (command, ...words) => {
    const modules = LOADS_CODE.includes(command) ? workflows.flatMap((path) => ["--workflows", path]) : [];
    return ["dacapo", command, ...words, ...modules, ...storeFlag].map(shellWord).join(" ");
  };
}
