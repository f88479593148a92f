export const SHORTCUTS: [keys: string[], meaning: string][] = [
  [["j", "k"], "Next and previous item"],
  [["Enter"], "Open it"],
  [["/"], "Filter the runs"],
  [["r", "m"], "Runs, Memory"],
  [["1", "2", "3"], "A run's tabs"],
  [["s"], "Steer"],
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
  const current = items.findLastIndex((item) => item.contains(document.activeElement));
  items[Math.max(current + step, 0)]?.focus();
}
