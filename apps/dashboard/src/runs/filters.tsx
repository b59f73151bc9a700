import { useState } from "preact/hooks";
import { go, runsLink } from "../route.ts";
import type { Query } from "../server.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Time } from "../ui/elements.tsx";

/** What a link to the list may hold, besides its page. `tags` has a `NAME=VALUE` on each line. */
export function filtersIn({
  status,
  workflow,
  search,
  tags,
  parent,
  createdAfter,
  createdBefore,
  cause,
}: Query): Query {
  return { status, workflow, search, tags, parent, createdAfter, createdBefore, cause };
}

const isTime = (text: string | undefined): text is string => !Number.isNaN(Date.parse(text ?? ""));

/** An instant as a `datetime-local` field holds it. */
function toLocal(iso: string | undefined): string {
  if (!isTime(iso)) return "";
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function MoreFilters({ filters }: { readonly filters: Query }) {
  const [isOpen, setOpen] = useState(false);
  const apply = async (field: (name: string) => string) => {
    const tags = field("tags")
      .split("\n")
      .map((line) => line.trim().replace(/\s*=\s*/, "="))
      .filter(Boolean);
    const wrong = tags.find((line) => !/^[^=]+=./.test(line));
    if (wrong !== undefined) throw new Error(`Write “${wrong}” as NAME=VALUE, as in customer=c-7.`);
    const time = (name: string) => field(name) && new Date(field(name)).toISOString();
    const times = { createdAfter: time("createdAfter"), createdBefore: time("createdBefore") };
    go(runsLink({ ...filters, ...times, tags: tags.join("\n"), parent: field("parent").trim() }));
  };
  const [initial, setInitial] = useState(filters);
  return (
    <>
      <button type="button" onClick={() => (setInitial(filters), setOpen(true))}>
        More filters
      </button>
      {isOpen && (
        <FormDialog title="Filter runs" submit="Apply" onSubmit={apply} onClose={() => setOpen(false)}>
          <label>
            Tags, one a line
            <textarea name="tags" rows={2} placeholder="customer=c-7" spellcheck={false} defaultValue={initial.tags} />
          </label>
          <label>
            Children of the run
            <input name="parent" spellcheck={false} defaultValue={initial.parent} />
          </label>
          <label>
            Started after, in your time zone
            <input name="createdAfter" type="datetime-local" defaultValue={toLocal(initial.createdAfter)} />
          </label>
          <label>
            Started before
            <input name="createdBefore" type="datetime-local" defaultValue={toLocal(initial.createdBefore)} />
          </label>
        </FormDialog>
      )}
    </>
  );
}

const CHIPS = { tags: "Tags", parent: "Children of", createdAfter: "After", createdBefore: "Before", cause: "Cause" };

/** The filters that no control in the toolbar shows, each with a way to drop it. */
export function Chips({ filters }: { readonly filters: Query }) {
  const given = Object.entries(CHIPS).filter(([name]) => filters[name]);
  if (given.length === 0) return null;
  return (
    <div class="toolbar chips">
      {given.map(([name, label]) => (
        <span class="chip">
          <span class="hint">{label}</span>{" "}
          {name.startsWith("created") && isTime(filters[name]) ? <Time at={filters[name]} exact /> : filters[name]}
          <a href={runsLink({ ...filters, [name]: undefined })} aria-label={`Drop the filter: ${label}`}>
            ×
          </a>
        </span>
      ))}
    </div>
  );
}
