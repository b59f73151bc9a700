import { useMemo, useState } from "preact/hooks";
import { type RecordedError, revealInvisible } from "../shared.ts";
import { Copy, formatCount } from "./elements.tsx";

const SHOWN_CHARS = 20_000;
const TOKEN = /("(?:[^"\\]|\\.)*"(?::(?= ))?|-?\d[\d.e+-]*|true|false|null)/;

export const formatJson = (value: unknown): string => revealInvisible(JSON.stringify(value, null, 2) ?? "null");

const classOf = (token: string) => (token.endsWith(":") ? "key" : token.startsWith('"') ? "string" : "literal");

/** Any recorded value, as JSON text. */
export function Json({ value }: { readonly value: unknown }) {
  const [isWhole, setWhole] = useState(false);
  const text = useMemo(() => formatJson(value), [value]);
  const coloured = useMemo(
    () =>
      text
        .slice(0, SHOWN_CHARS)
        .split(TOKEN)
        .map((part, index) => (index % 2 === 0 ? part : <span class={classOf(part)}>{part}</span>)),
    [text],
  );
  return (
    <>
      <pre class="json">{isWhole ? text : coloured}</pre>
      {text.length > SHOWN_CHARS && !isWhole && (
        <button type="button" class="small" onClick={() => setWhole(true)}>
          Show all {formatCount(text.length)} characters
        </button>
      )}
    </>
  );
}

export function Value({ title, value }: { readonly title: string; readonly value: unknown }) {
  if (value === undefined) return null;
  return (
    <section class="value" aria-label={title}>
      <header>
        <h3>{title}</h3>
        <Copy what="value" text={() => formatJson(value)} />
      </header>
      <Json value={value} />
    </section>
  );
}

export function ErrorChain({ error }: { readonly error: RecordedError }) {
  // The fields of dacapo's own errors only repeat their message.
  const isOurs = error.name === "StepError" || error.name === "WorkflowError";
  const fields = (!isOurs && error.fields) || {};
  const causes = [error.cause ?? [], error.errors ?? []].flat();
  return (
    <div class="error">
      <p>
        <strong>{error.name}</strong> {error.message}
      </p>
      {Object.keys(fields).length > 0 && <Json value={fields} />}
      {error.stack && (
        <details>
          <summary>Stack</summary>
          <pre>{error.stack}</pre>
        </details>
      )}
      {causes.map((cause) => (
        <div class="cause">
          <h4>Caused by</h4>
          <ErrorChain error={cause} />
        </div>
      ))}
    </div>
  );
}
