import type { LanguageModelMiddleware } from "ai";

type Part = { readonly type: string };
type CallPart = Part & { toolCallId: string; input: string; providerExecuted?: boolean };

type FinishPart = Pick<
  Awaited<ReturnType<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>>,
  "finishReason" | "usage"
>;

/** Providers' packages add a finish part with no reason and no usage when the connection closes early. */
const isMadeUp = ({ finishReason, usage }: FinishPart) =>
  finishReason.unified === "other" && finishReason.raw === undefined && usage.outputTokens?.total === undefined;

/** Reads a model's answer before the SDK parses it. */
export class RawAnswer {
  /** Each call's arguments as the model wrote them. */
  readonly written = new Map<string, string>();
  /** The approvals that the provider asks for itself, as opposed to those that the SDK adds. */
  readonly approvalIds = new Set<string>();

  /** The model's stream began and did not reach its end. Known once that stream has been read. */
  isCutOff = false;

  readonly middleware: LanguageModelMiddleware = {
    wrapGenerate: async ({ doGenerate }) => {
      const result = await doGenerate();
      return { ...result, content: result.content.map((part) => this.#read(part)) };
    },
    wrapStream: async ({ doStream }) => {
      const result = await doStream();
      this.isCutOff = true;
      const stream = result.stream.pipeThrough(
        new TransformStream({
          transform: (part: Part, controller) => {
            if (!this.#isDraftOfCopy(part)) controller.enqueue(this.#read(part));
          },
        }),
      );
      return { ...result, stream: stream as typeof result.stream };
    },
  };

  /** The pieces of a call whose id is taken would be shown in place of the earlier call's input. */
  #isDraftOfCopy(part: Part): boolean {
    return /^tool-input-(start|delta)$/.test(part.type) && "id" in part && this.written.has(String(part.id));
  }

  #read<Each extends Part>(part: Each): Each {
    if (part.type === "tool-approval-request" && "approvalId" in part) this.approvalIds.add(String(part.approvalId));
    if (part.type === "finish") this.isCutOff = isMadeUp(part as Each & FinishPart);
    if (part.type !== "tool-call") return part;
    // Some models give two calls one id, and a decision on one must not pass for a decision on the other.
    const call = part as Each & CallPart;
    let toolCallId = call.toolCallId;
    for (let copy = 2; this.written.has(toolCallId); copy++) toolCallId = `${call.toolCallId}_${copy}`;
    this.written.set(toolCallId, call.input);
    return { ...call, toolCallId };
  }
}
