import { refusal, type WorkflowError } from "../../core/errors.ts";

// A database's version is the number of migrations that have been applied to it. `where` names it in a message.

/** The migrations that a database still needs, each with the version that it brings. */
export function pendingMigrations<Migration>(
  migrations: readonly Migration[],
  version: number,
  where: string,
): [version: number, migration: Migration][] {
  if (version <= migrations.length) return migrations.slice(version).map((each, n) => [version + n + 1, each]);
  throw refusal(
    "store-refused",
    `${where} has schema version ${version}, and this dacapo knows versions up to ${migrations.length}. ` +
      "A newer dacapo has migrated it: upgrade this one.",
  );
}

export function checkReadable(migrations: readonly unknown[], version: number, where: string): void {
  if (version === 0) throw noStoreError(where);
  if (pendingMigrations(migrations, version, where).length === 0) return;
  throw refusal(
    "store-refused",
    `${where} has schema version ${version}, this dacapo needs ${migrations.length}, and reading never migrates. ` +
      "Start a worker of this version on it first, or read it with the dacapo that wrote it.",
  );
}

export function noStoreError(where: string): WorkflowError {
  return refusal(
    "not-found",
    `${where} holds no dacapo store. Check the location: a store is set up by its first use.`,
  );
}
