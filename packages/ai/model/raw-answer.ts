import type { LanguageModelMiddleware } from "ai";

type Part = { readonly type: string };
type CallPart = Part & { toolCallId: string; input: string; providerExecuted?: boolean };

/** Reads a model's answer before the SDK parses it. */
export class RawAnswer {
  /** Each call's arguments as the model wrote them. */
  readonly written = new Map<string, string>();
  /** The approvals that the provider asks for itself, as opposed to those that the SDK adds. */
  readonly approvalIds = new Set<string>();

  readonly middleware: LanguageModelMiddleware = {
    wrapGenerate: async ({ doGenerate }) => {
      const result = await doGenerate();
      return { ...result, content: result.content.map((part) => this.#read(part)) };
    },
    wrapStream: async ({ doStream }) => {
      const result = await doStream();
      const stream = result.stream.pipeThrough(
        new TransformStream({ transform: (part: Part, controller) => controller.enqueue(this.#read(part)) }),
      );
      return { ...result, stream: stream as typeof result.stream };
    },
  };

  #read<Each extends Part>(part: Each): Each {
    if (part.type === "tool-approval-request" && "approvalId" in part) this.approvalIds.add(String(part.approvalId));
    if (part.type !== "tool-call") return part;
    // Some models give two calls one id, and a decision on one must not pass for a decision on the other.
    const call = part as Each & CallPart;
    let toolCallId = call.toolCallId;
    for (let copy = 2; this.written.has(toolCallId); copy++) toolCallId = `${call.toolCallId}_${copy}`;
    this.written.set(toolCallId, call.input);
    return { ...call, toolCallId };
  }
}
