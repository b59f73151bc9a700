import { dirname } from "node:path";
import { messageOf, refusal } from "../../core/errors.ts";
import { checkCount } from "../../core/limits.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { parseDuration } from "../../core/time.ts";
import { type Logger, Scheduler } from "../../dacapo/index.ts";
import { type Catalog, entriesOf, loadCatalog } from "../catalog.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { workflowLogger } from "../output/log.ts";
import { Reloader } from "../reload.ts";
import { storeLabel, storeOfModule, withStore } from "../stores.ts";

interface WorkerOptions {
  readonly concurrency: number | undefined;
  readonly interval: string | undefined;
  readonly lease: string | undefined;
  readonly grace: string | undefined;
}

interface ServerOptions {
  readonly host: string | undefined;
  readonly port: number | undefined;
  readonly token: string | undefined;
}

/** Starts something, and returns what stops it. */
type Service = (store: EventStore, log: Logger) => Promise<() => Promise<void>>;

function workerService(invocation: Invocation, { workflows, graphs }: Catalog, options: WorkerOptions): Service {
  const duration = (flag: "interval" | "lease" | "grace") =>
    options[flag] === undefined ? undefined : parseDuration(options[flag], `value of --${flag}`);
  const settings = {
    workflows: [...workflows.values()],
    concurrency: options.concurrency === undefined ? undefined : checkCount(options.concurrency, "--concurrency", 1),
    intervalMs: duration("interval"),
    leaseMs: duration("lease"),
  };
  const grace = duration("grace");
  if (workflows.size === 0) {
    throw refusal("bad-request", `A worker needs graphs to have names, and ${[...graphs.keys()].join(", ")} has none.`);
  }
  return async (store, log) => {
    const scheduler = new Scheduler({
      ...settings,
      store,
      logger: log,
      onError: (runId, error) => log.error(messageOf(error), { runId }),
      onComplete: (runId, { status, error, eventName, wakeAt }) =>
        log[status === "failed" ? "error" : "info"](`Run ${status}`, {
          runId,
          eventName,
          wakeAt,
          error: error?.detail,
        }),
    });
    scheduler.start();
    log.info("Worker started", { workflows: [...workflows.keys()].join(","), store: storeLabel(invocation) });
    return () => scheduler.stop({ grace });
  };
}

const definitionsIn = ({ workflows, events }: Catalog) => ({
  workflows: [...workflows.values()],
  events: [...events.values()],
});

function dashboardStarter({ shell }: Invocation, options: ServerOptions) {
  const { host, port, token = shell.env.DACAPO_TOKEN || undefined } = options;
  if (port !== undefined && (port < 0 || port > 65_535)) {
    throw refusal("bad-request", `--port is ${port}. Pass a number from 0 to 65535.`);
  }
  return async (store: EventStore, log: Logger, catalog: Catalog | undefined) => {
    const { serveDashboard } = await import("../../http/dashboard-server.ts");
    const server = await serveDashboard({ store, host, port, token, ...(catalog && definitionsIn(catalog)) });
    log.info("Dashboard started", { url: server.url });
    return server;
  };
}

/** Runs until a stop signal, then drains. A second signal ends it at once, and its runs pass to another worker. */
function serve(invocation: Invocation, access: "create" | "existing", start: Service): Promise<ExitStatus> {
  const log = workflowLogger(invocation.out, invocation.json);
  const [asked, insisted] = [Promise.withResolvers<void>(), Promise.withResolvers<ExitStatus>()];
  let signals = 0;
  invocation.shell.onStopSignal(() => (++signals === 1 ? asked.resolve() : insisted.resolve(EXIT.unable)));

  const served = withStore(invocation, access, async (store) => {
    const stop = await start(store, log);
    await asked.promise;
    log.info("Stopping", {});
    await stop();
    log.info("Stopped", {});
    return EXIT.done;
  });
  return Promise.race([served, insisted.promise]);
}

export async function worker(invocation: Invocation, options: WorkerOptions): Promise<ExitStatus> {
  return serve(invocation, "create", workerService(invocation, await loadCatalog(invocation), options));
}

export async function dev(invocation: Invocation, options: WorkerOptions & ServerOptions): Promise<ExitStatus> {
  const startDashboard = dashboardStarter(invocation, options);
  // A store's module is loaded first, and so once, even if the workflows import it too.
  await storeOfModule(invocation);
  let reload = () => {};
  const reloader = new Reloader(() => reload());
  const load = async () => {
    const catalog = await reloader.fresh(entriesOf(invocation).map(dirname), () => loadCatalog(invocation));
    return { catalog, startWorker: workerService(invocation, catalog, options) };
  };
  try {
    const first = await load();
    return await serve(invocation, "create", async (store, log) => {
      // The dashboard comes first, so that a port in use is found before any run is claimed.
      const server = await startDashboard(store, log, first.catalog);
      let stopWorker = await first
        .startWorker(store, log)
        .catch((error: unknown) => server.close().then(() => Promise.reject(error)));
      let reloading = Promise.resolve();
      const swap = async () => {
        const { catalog, startWorker } = await load();
        await stopWorker();
        server.redefine(definitionsIn(catalog));
        log.info("Code reloaded", {});
        stopWorker = await startWorker(store, log);
      };
      const report = (error: unknown) => log.error(`The changed code is not in use. ${messageOf(error)}`, {});
      reload = () => void (reloading = reloading.then(swap).catch(report));
      return async () => {
        reloader.close();
        await reloading;
        await Promise.all([stopWorker(), server.close()]);
      };
    });
  } finally {
    reloader.close();
  }
}

export async function dashboard(invocation: Invocation, options: ServerOptions): Promise<ExitStatus> {
  const catalog = invocation.workflows.length > 0 ? await loadCatalog(invocation) : undefined;
  const start = dashboardStarter(invocation, options);
  return serve(invocation, invocation.store === undefined ? "create" : "existing", async (store, log) => {
    const server = await start(store, log, catalog);
    return () => server.close();
  });
}
