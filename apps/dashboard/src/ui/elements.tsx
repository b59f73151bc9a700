import type { ComponentChildren } from "preact";
import { type Refusal, serverNow } from "../server.ts";
import { formatRelative } from "../shared.ts";
import { Icon } from "./icon.tsx";
import { announce } from "./toast.tsx";

export const formatCount = (count: number): string => count.toLocaleString("en-US");

/** A run's status or a row's state. */
export function Status({ value }: { readonly value: string }) {
  return <span class={`status is-${value}`}>{value.replace("-", " ")}</span>;
}

const INSTANT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });

export function Time({ at, exact = false }: { readonly at: string | number; readonly exact?: boolean }) {
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toISOString()}>
      {exact ? INSTANT.format(date) : formatRelative(date.getTime(), serverNow())}
    </time>
  );
}

export function Problem({ error }: { readonly error: Refusal | string | undefined | null }) {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      <Icon name="alert" />
      {typeof error === "string" ? error : error.message}
    </p>
  );
}

export function Empty({ title, children }: { readonly title: string; readonly children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Copy({ text, what }: { readonly text: () => string; readonly what: string }) {
  // Browsers offer the clipboard only on HTTPS and on loopback.
  if (!isSecureContext) return null;
  const copy = () =>
    navigator.clipboard.writeText(text()).then(
      () => announce(`Copied the ${what}.`),
      () => announce("The browser did not allow copying."),
    );
  return (
    <button type="button" class="plain small" aria-label={`Copy the ${what}`} title={`Copy the ${what}`} onClick={copy}>
      <Icon name="copy" />
    </button>
  );
}

export function Fact({ name, children }: { readonly name: string; readonly children: ComponentChildren }) {
  if (children === undefined || children === null || children === false) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export function Pager({ first, next }: { readonly first: string | undefined; readonly next: string | undefined }) {
  if (!first && !next) return null;
  return (
    <nav class="pager" aria-label="More">
      {first && (
        <a class="button" href={first}>
          Newest
        </a>
      )}
      {next && (
        <a class="button" href={next}>
          Older
        </a>
      )}
    </nav>
  );
}
