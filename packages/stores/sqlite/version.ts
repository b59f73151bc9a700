/**
 * SQLite's WAL-reset bug, in 3.7.0 to 3.51.2, can corrupt a file that two processes write to and checkpoint at one
 * instant. 3.44.6 and 3.50.7 have the fix too.
 */
export function hasWalResetBug(version: string): boolean {
  const [major = 0, minor = 0, patch = 0] = version.split(".").map(Number);
  const fixedAt: Partial<Record<number, number>> = { 44: 6, 50: 7, 51: 3 };
  return major === 3 && minor <= 51 && patch < (fixedAt[minor] ?? Infinity);
}

let hasWarned = false;

export function warnOfKnownBugs(version: string): void {
  if (hasWarned || !hasWalResetBug(version)) return;
  hasWarned = true;
  process.emitWarning(
    `Node ${process.versions.node} has SQLite ${version}, whose WAL-reset bug can corrupt a file that several ` +
      "processes or threads write to. Upgrade to Node 22.22.3, 24.15 or 26, or keep to one process.",
    "DacapoWarning",
  );
}
