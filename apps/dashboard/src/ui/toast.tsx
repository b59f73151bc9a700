import { cell, useCell } from "../cell.ts";

const SHOWN_MS = 4000;
const message = cell("");
let timer: number | undefined;

export function announce(text: string): void {
  message.set(text);
  clearTimeout(timer);
  timer = window.setTimeout(() => message.set(""), SHOWN_MS);
}

export function Toast() {
  return (
    <div class="toast" role="status">
      {useCell(message)}
    </div>
  );
}
