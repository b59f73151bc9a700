import { countRuns, type EventStore, getRun, setSchedule, startRuns, WorkflowError } from "dacapo";
import { Hono } from "hono";
import { z } from "zod";
import { Import, type Workflows } from "./workflows.ts";

const Upload = z.array(z.object({ id: z.string().min(1).max(100), emails: Import.shape.emails })).max(1000);
const Digest = z.object({ timezone: z.string() });

/** The example trusts the tenant in the path. A real service takes it from the caller's session. */
export function createApi(store: EventStore, { importContacts, digest }: Workflows): Hono {
  const api = new Hono();
  const runIdOf = (tenant: string, id: string) => `import/${encodeURIComponent(tenant)}/${id}`;

  api.post("/tenants/:tenant/imports", async (c) => {
    const tenant = c.req.param("tenant");
    const files = Upload.parse(await c.req.json());
    const runs = files.map(({ id, emails }) => ({ runId: runIdOf(tenant, id), input: { tenant, emails } }));
    const started = await startRuns({ workflow: importContacts, store, runs });
    return c.json({ accepted: started.filter(({ created }) => created).length }, 202);
  });

  api.get("/tenants/:tenant/imports", async (c) =>
    c.json(await countRuns(store, { workflow: "import", tags: { tenant: c.req.param("tenant") } })),
  );

  api.get("/tenants/:tenant/imports/:id", async (c) => {
    const run = await getRun(store, runIdOf(c.req.param("tenant"), c.req.param("id")));
    return run ? c.json({ status: run.status, heldBy: run.heldBy, progress: run.state }) : c.notFound();
  });

  api.put("/tenants/:tenant/digest", async (c) => {
    const tenant = c.req.param("tenant");
    const { timezone } = Digest.parse(await c.req.json());
    await setSchedule(store, `digest/${tenant}`, { workflow: digest, cron: "0 9 * * MON", timezone, input: tenant });
    return c.body(null, 204);
  });

  api.onError((error) => {
    if (error instanceof WorkflowError) return Response.json(error.problem, { status: error.problem.status });
    if (error instanceof z.ZodError) return Response.json({ detail: z.prettifyError(error) }, { status: 422 });
    if (error instanceof SyntaxError) return Response.json({ detail: "The body is not JSON." }, { status: 400 });
    throw error;
  });
  return api;
}
