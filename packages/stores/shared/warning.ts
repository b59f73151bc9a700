export interface WarningOptions {
  /** Hears of what could lose runs, or already has. By default it goes to `process.emitWarning`. */
  readonly onWarning?: (message: string) => void;
}

export function warnerOf({ onWarning }: WarningOptions): (message: string) => void {
  return onWarning ?? ((message) => process.emitWarning(message, "DacapoWarning"));
}
