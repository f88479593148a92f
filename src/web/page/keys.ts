export const SHORTCUTS: [keys: string[], meaning: string][] = [
  [["j", "k"], "Next and previous item"],
  [["Enter"], "Open it"],
  [["/"], "Filter the runs"],
  [["r", "m"], "Runs, Memory"],
  [["1", "2", "3"], "A run's tabs"],
  [["s"], "Steer, or answer"],
  [["t"], "Light or dark"],
  [["Esc"], "Close"],
];

/** A key works whichever control names it in `data-key`. `j` and `k` walk those that have `data-item`. */
export function listenToKeys(): void {
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return;
    if (target instanceof HTMLElement && target.matches("input, textarea, select")) {
      if (key === "Escape") target.blur();
      if (key === "Enter" && target.matches("[type=search]")) {
        // Or the same press would open the item that it has just reached.
        event.preventDefault();
        walk(1);
      }
      return;
    }
    if (key === "j" || key === "k") return walk(key === "j" ? 1 : -1);
    const control = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    control.focus();
    control.click();
  });
}

function walk(step: 1 | -1): void {
  const items = [...document.querySelectorAll<HTMLElement>("[data-item]")].filter((item) => item.checkVisibility());
  // From a button or the filter too, which are no items.
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const from = document.activeElement?.closest("[data-item]") ?? document.activeElement;
  const beyond = items.filter((item) => (from?.compareDocumentPosition(item) ?? side) & side);
  beyond.at(step > 0 ? 0 : -1)?.focus();
}
