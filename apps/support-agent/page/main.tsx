import { useChat } from "@ai-sdk/react";
import {
  DefaultChatTransport,
  getToolName,
  isToolUIPart,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  type UIMessage,
} from "ai";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const query = new URLSearchParams(location.search);
const user = query.get("user") ?? "ada";
const id = query.get("chat") ?? user;
const headers = { "x-user": encodeURIComponent(user) };
const url = `/api/chat/${encodeURIComponent(id)}`;
const transport = new DefaultChatTransport({ headers });

const STATES: Record<string, string> = {
  "approval-requested": "waits for approval",
  "output-available": "done",
  "output-denied": "denied",
  "output-error": "failed",
};
const REVIEW_POLL_MS = 2000;

async function load(): Promise<UIMessage[]> {
  const response = await fetch(url, { headers });
  if (!response.ok) throw new Error(await response.text());
  return ((await response.json()) as { messages: UIMessage[] }).messages;
}

/** The handler's refusals are problem details. */
function detailOf({ message }: Error): string {
  try {
    return (JSON.parse(message) as { detail: string }).detail;
  } catch {
    return message;
  }
}

const openApprovals = (messages: UIMessage[]) =>
  messages.flatMap(({ parts }) => parts.filter((part) => isToolUIPart(part) && part.state === "approval-requested"))
    .length;

function Chat({ stored }: { stored: UIMessage[] }) {
  const [text, setText] = useState("");
  const { messages, status, error, sendMessage, setMessages, resumeStream, addToolApprovalResponse } = useChat({
    id,
    transport,
    messages: stored,
    resume: true,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  const isAnswering = status === "submitted" || status === "streaming";

  // Someone else may decide at any time, and the answer then goes on without this page having asked.
  const waiting = isAnswering ? 0 : openApprovals(messages);
  useEffect(() => {
    if (waiting === 0) return;
    let isCurrent = true;
    const look = async () => {
      const now = await load();
      if (!isCurrent || openApprovals(now) >= waiting) return;
      setMessages(now);
      await resumeStream();
    };
    const timer = setInterval(() => void look().catch(() => {}), REVIEW_POLL_MS);
    return () => {
      isCurrent = false;
      clearInterval(timer);
    };
  }, [waiting, setMessages, resumeStream]);

  const partOf = (part: UIMessage["parts"][number], at: number) => {
    if (part.type === "text") return <p key={at}>{part.text}</p>;
    if (!isToolUIPart(part)) return null;
    const decide = (approved: boolean) =>
      part.approval && void addToolApprovalResponse({ id: part.approval.id, approved });
    return (
      <p key={at} className="call">
        <code>{`${getToolName(part)} ${JSON.stringify(part.input ?? {})}`}</code> {STATES[part.state] ?? "running"}
        {part.state === "approval-requested" && user === "staff" && (
          <>
            <button type="button" onClick={() => decide(true)}>
              Approve
            </button>
            <button type="button" onClick={() => decide(false)}>
              Deny
            </button>
          </>
        )}
      </p>
    );
  };

  return (
    <>
      <header>
        <h1>Support</h1>
        <p>
          Try "What is your returns policy?", "Refund order 1001" or "Refund order 1002". The last needs{" "}
          <a href={`/?user=staff&chat=${encodeURIComponent(id)}`} target="_blank" rel="noreferrer">
            a member of staff
          </a>
          . Reload at any time.
        </p>
      </header>
      <ol aria-live="polite">
        {messages.map((message) => (
          <li key={message.id} className={message.role}>
            {message.parts.map(partOf)}
          </li>
        ))}
      </ol>
      {error && <p role="alert">{detailOf(error)}</p>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (text.trim() !== "") void sendMessage({ text });
          setText("");
        }}
      >
        <input aria-label="Message" value={text} onChange={(event) => setText(event.target.value)} />
        <button type="submit">Send</button>
        {isAnswering && (
          <button type="button" onClick={() => void fetch(`${url}/stop`, { method: "POST", headers })}>
            Stop
          </button>
        )}
      </form>
    </>
  );
}

const page = await load().then(
  (stored) => <Chat stored={stored} />,
  (error: Error) => <p role="alert">{detailOf(error)}</p>,
);
createRoot(document.getElementById("chat") as HTMLElement).render(page);
