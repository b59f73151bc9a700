import { messageOf, refusal } from "../../core/errors.ts";
import { checkCount } from "../../core/limits.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { parseDuration } from "../../core/time.ts";
import { type Logger, Scheduler } from "../../dacapo/index.ts";
import { type Catalog, loadCatalog } from "../catalog.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { workflowLogger } from "../output/log.ts";
import { storeLabel, withStore } from "../stores.ts";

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

function dashboardService({ shell }: Invocation, catalog: Catalog | undefined, options: ServerOptions): Service {
  const { host, port, token = shell.env.DACAPO_TOKEN || undefined } = options;
  if (port !== undefined && (port < 0 || port > 65_535)) {
    throw refusal("bad-request", `--port is ${port}. Pass a number from 0 to 65535.`);
  }
  const exported = catalog && { workflows: [...catalog.workflows.values()], events: [...catalog.events.values()] };
  return async (store, log) => {
    const { serveDashboard } = await import("../../http/dashboard-server.ts");
    const server = await serveDashboard({ store, host, port, token, ...exported });
    log.info("Dashboard started", { url: server.url });
    return () => server.close();
  };
}

/** Runs until a stop signal, then drains. A second signal ends it at once, and its runs pass to another worker. */
function serve(invocation: Invocation, access: "create" | "existing", services: Service[]): Promise<ExitStatus> {
  const log = workflowLogger(invocation.out, invocation.json);
  const [asked, insisted] = [Promise.withResolvers<void>(), Promise.withResolvers<ExitStatus>()];
  let signals = 0;
  invocation.shell.onStopSignal(() => (++signals === 1 ? asked.resolve() : insisted.resolve(EXIT.unable)));

  const served = withStore(invocation, access, async (store) => {
    const stops: (() => Promise<void>)[] = [];
    try {
      for (const start of services) stops.push(await start(store, log));
      await asked.promise;
      log.info("Stopping", {});
    } finally {
      await Promise.all(stops.map((stop) => stop()));
    }
    log.info("Stopped", {});
    return EXIT.done;
  });
  return Promise.race([served, insisted.promise]);
}

export async function worker(invocation: Invocation, options: WorkerOptions): Promise<ExitStatus> {
  return serve(invocation, "create", [workerService(invocation, await loadCatalog(invocation), options)]);
}

export async function dev(invocation: Invocation, options: WorkerOptions & ServerOptions): Promise<ExitStatus> {
  const catalog = await loadCatalog(invocation);
  // The dashboard comes first, so that a port in use is found before any run is claimed.
  const services = [dashboardService(invocation, catalog, options), workerService(invocation, catalog, options)];
  return serve(invocation, "create", services);
}

export async function dashboard(invocation: Invocation, options: ServerOptions): Promise<ExitStatus> {
  const catalog = invocation.workflows.length > 0 ? await loadCatalog(invocation) : undefined;
  const access = invocation.store === undefined ? "create" : "existing";
  return serve(invocation, access, [dashboardService(invocation, catalog, options)]);
}
