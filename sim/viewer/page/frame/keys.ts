// Keyboard shortcuts, and the overlay that lists them.
import { type Child, el } from "../core/dom";
import type { Shortcut } from "../core/view";
import { button, facts } from "../parts/pieces";

const NAMES: Record<string, string> = {
  " ": "Space",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

/** Keys that the focused control has a use for are its own. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, textarea, input:not([type=checkbox])")) return true;
  if (target.matches("select")) return key === " " || /^(Arrow|Enter)/.test(key);
  return (key === " " || key === "Enter") && target.matches("a, button, input, summary");
}

export function watchKeys(shortcuts: () => Shortcut[]): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const shortcut = shortcuts().find(({ keys }) => keys.includes(event.key));
    if (!shortcut || belongsToControl(event)) return;
    event.preventDefault();
    shortcut.run(event);
  });
}

export function showDialog(title: string, ...content: Child[]): void {
  const close = button("Close", () => dialog.close());
  const head = el("header", {}, el("h2", {}, title), close);
  const dialog = el("dialog", { "aria-label": title }, el("div", {}, head, content));
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}

export function showHelp(groups: [title: string, shortcuts: Omit<Shortcut, "run">[]][]): void {
  const caps = (keys: string[]): Child => keys.map((key) => el("kbd", {}, NAMES[key] ?? key));
  const sections = groups
    .filter(([, shortcuts]) => shortcuts.length)
    .map(([title, shortcuts]) => [
      el("h3", {}, title),
      facts(shortcuts.map(({ keys, help }) => [caps(keys), help])),
    ]);
  showDialog("Keyboard", sections);
}
