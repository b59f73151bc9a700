import { closeDialog, Dialog } from "./dialog.tsx";

const SHORTCUTS = [
  ["1 2 3 4", "Runs, approvals, overview, schedules"],
  ["j k", "Next, previous row"],
  ["Enter", "Open the run or the child"],
  ["/", "Search, or filter the timeline"],
  ["s c r", "Send an event, cancel, retry"],
  ["Esc", "Close, or clear the selection"],
  ["t", "Light or dark"],
] as const;

export function Shortcuts({ onClose }: { readonly onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl class="shortcuts">
        {SHORTCUTS.map(([keys, meaning]) => (
          <div>
            <dt>
              {keys.split(" ").map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <footer>
        <button type="button" onClick={closeDialog}>
          Close
        </button>
      </footer>
    </Dialog>
  );
}
