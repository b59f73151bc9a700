const SERVICES = Symbol.for("dacapo.graph.resources");

const servicesOf = (resources: object) => (resources as { [SERVICES]: ReadonlyMap<string, unknown> })[SERVICES];

/** What a run can use: built for each segment, shared by its nodes, never stored. Subclass it, or pass a map. */
export class WorkflowResources {
  constructor(services: Readonly<Record<string, unknown>> = {}) {
    Object.defineProperty(this, SERVICES, { value: new Map(Object.entries(services)) });
  }

  get<Service = unknown>(name: string, fallback?: Service): Service {
    return (servicesOf(this).get(name) ?? fallback) as Service;
  }

  has(name: string): boolean {
    return servicesOf(this).has(name);
  }
}

export const isResources = (value: unknown): value is WorkflowResources => SERVICES in Object(value);
