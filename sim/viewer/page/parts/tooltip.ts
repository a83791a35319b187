// The one tooltip, which follows the pointer or the keyboard's focus.
import { type Child, el, fill } from "../core/dom";

const GAP = 14;
const tip = el("div", { class: "tooltip", role: "tooltip", hidden: true });

/** Beside a point of the window, such as a pointer event. */
export function showTooltip(at: { clientX: number; clientY: number }, ...content: Child[]): void {
  if (!tip.isConnected) document.body.append(tip);
  fill(tip, content);
  tip.hidden = false;
  const place = (point: number, size: number, room: number): string =>
    `${Math.max(4, point + GAP + size < room ? point + GAP : point - GAP - size)}px`;
  tip.style.left = place(at.clientX, tip.offsetWidth, innerWidth);
  tip.style.top = place(at.clientY, tip.offsetHeight, innerHeight);
}

export function hideTooltip(): void {
  tip.hidden = true;
}

/** Gives an element a tooltip, and returns the element. */
export function withTooltip<E extends Element>(element: E, content: () => Child): E {
  element.addEventListener("pointermove", (event) => showTooltip(event as PointerEvent, content()));
  element.addEventListener("focus", () => {
    if (!element.matches(":focus-visible")) return;
    const box = element.getBoundingClientRect();
    showTooltip({ clientX: box.right, clientY: box.bottom }, content());
  });
  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("blur", hideTooltip);
  return element;
}
