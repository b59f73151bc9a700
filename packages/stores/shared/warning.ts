import { quote } from "../../core/errors.ts";

export interface WarningOptions {
  /** Hears of what could lose runs, or already has. By default it goes to `process.emitWarning`. */
  readonly onWarning?: (message: string) => void;
}

export function warnerOf({ onWarning }: WarningOptions): (message: string) => void {
  return onWarning ?? ((message) => process.emitWarning(message, "DacapoWarning"));
}

/** For stores that have always let an unknown option pass: refusing it now would stop programs that work. */
export function warnOfUnknownOptions(options: object, known: readonly string[], store: string): void {
  for (const name of Object.keys(options).filter((each) => !known.includes(each))) {
    warnerOf({})(`${store} has no option ${quote(name)}, and ignores it. Use ${known.join(", ")}.`);
  }
}
