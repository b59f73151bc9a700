import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { parseExactJson } from "../shared.ts";
import { Problem } from "./elements.tsx";

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

/** Closing through the element gives the focus back to where it was. */
export const closeDialog = (event: Event): void => (event.target as Element).closest("dialog")?.close();

/** Runs one action at a time, and keeps its failure. */
export function useAction() {
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  const isRunning = useRef(false);
  const run = async (action: () => Promise<void>) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await action();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: (error as Error).message });
    }
    isRunning.current = false;
  };
  return { ...state, run };
}

interface FormDialogProps extends DialogProps {
  readonly submit: string;
  readonly isDangerous?: boolean;
  readonly isDisabled?: boolean;
  /** If it throws, the dialog stays open with the message and all that was typed. */
  readonly onSubmit: (field: (name: string) => string) => Promise<void>;
}

export function FormDialog({ submit, isDangerous, isDisabled, onSubmit, children, ...dialog }: FormDialogProps) {
  const { isBusy, error, run } = useAction();
  const send = (event: Event) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    void run(async () => {
      await onSubmit((name) => (fields.get(name) as string | null) ?? "");
      closeDialog(event);
    });
  };
  const sendOnControlEnter = (event: KeyboardEvent) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      (event.currentTarget as HTMLFormElement).requestSubmit();
  };
  return (
    <Dialog {...dialog}>
      <form onSubmit={send} onKeyDown={sendOnControlEnter}>
        {children}
        <Problem error={error} />
        <footer>
          <button type="button" onClick={closeDialog}>
            Close
          </button>
          <button type="submit" class={isDangerous ? "danger" : "primary"} disabled={isDisabled} aria-disabled={isBusy}>
            {submit}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

/** `what` names the field in the error. */
export function parseField(text: string, what: string): unknown {
  try {
    return parseExactJson(text);
  } catch (error) {
    const { message } = error as Error;
    throw new Error(error instanceof SyntaxError ? `The ${what} must be JSON: ${message}.` : `${message}.`);
  }
}
