import {
  AsyncBranchRunner,
  Event,
  Node,
  node,
  ParallelEvent,
  StartEvent,
  StopEvent,
  WaitForEventRequest,
  Workflow,
  WorkflowState,
} from "dacapo/graph";

export class Article extends WorkflowState<{ text: string; earlier: string[]; verdict: "published" | "withdrawn" }> {}

class CheckTone extends Event("check-tone") {}
class CheckLinks extends Event("check-links") {}
class Checks extends ParallelEvent("checks", [CheckTone, CheckLinks])<{ tone: string[]; links: string[] }> {}
class Faulted extends Event("faulted")<{ findings: string[] }> {}
class Cleared extends Event("cleared") {}

type Edit = { text: string } | { withdraw: true };

class EditRequest extends WaitForEventRequest {
  readonly text: string;
  readonly findings: readonly string[];

  constructor(text: string, findings: readonly string[]) {
    super("edited");
    this.text = text;
    this.findings = findings;
  }

  protected override metadata() {
    return { text: this.text, findings: this.findings };
  }

  override validate(edit: unknown) {
    const { text, withdraw } = Object(edit) as { text?: unknown; withdraw?: unknown };
    if (withdraw !== true && (typeof text !== "string" || text.trim() === "")) throw new Error("the text is empty");
  }
}

const split = node("split", { on: StartEvent, emits: [Checks] }, () => {
  return new Checks({ tone: new CheckTone(), links: new CheckLinks() });
});

const tone = node("tone", { on: CheckTone, emits: [StopEvent], state: Article }, async function* (_, { state }) {
  yield "checking the tone";
  const boasts = state.get("text").match(/\b(revolutionary|amazing|best ever)\b/gi) ?? [];
  return new StopEvent(boasts.map((boast) => `"${boast}" is a boast`));
});

const links = node("links", { on: CheckLinks, emits: [StopEvent], state: Article }, async function* (_, { state }) {
  yield "checking the links";
  const insecure = state.get("text").match(/\bhttp:\/\/\S+/g) ?? [];
  return new StopEvent(insecure.map((link) => `${link} is not https`));
});

const weigh = node("weigh", { on: Checks, emits: [Faulted, Cleared] }, (checks) => {
  const findings = [...checks.getResult("tone"), ...checks.getResult("links")];
  return findings.length > 0 ? new Faulted({ findings }) : new Cleared();
});

/** An edit goes through the checks again. */
class Editor extends Node("editor", { on: Faulted, emits: [StartEvent, StopEvent], state: Article }) {
  async invoke({ findings }: Faulted, state: Article) {
    const edit = await this.interrupt<Edit>(new EditRequest(state.get("text"), findings));
    if (!edit || "withdraw" in edit) {
      state.set("verdict", "withdrawn");
      return new StopEvent();
    }
    state.append("earlier", state.get("text")).set("text", edit.text);
    return new StartEvent();
  }
}

const publish = node("publish", { on: Cleared, emits: [StopEvent], state: Article }, (_, { state }) => {
  state.set("verdict", "published");
  return new StopEvent();
});

export const review = Workflow.make({ name: "content-review", state: new Article({ earlier: [] }) })
  .addNodes([split, tone, links, weigh, new Editor(), publish])
  .setBranchRunner(new AsyncBranchRunner())
  .keepHistory();
