// Answers arrive at any time, and must not take the keyboard's focus away.
import { type Child, fill } from "./dom";

const FOCUSABLE = "a, button, select, summary, [tabindex]";

/** Like `fill`. If the focus was inside, it goes to what is now in the same place. */
export function replace(parent: Element, ...children: Child[]): void {
  const place = [...parent.querySelectorAll(FOCUSABLE)].findIndex(
    (each) => each === document.activeElement,
  );
  fill(parent, ...children);
  parent.querySelectorAll<HTMLElement>(FOCUSABLE)[place]?.focus({ preventScroll: true });
}
