// Builds elements. Strings only ever become text, so no name in a program can become markup.

export type Child = Node | string | number | null | undefined | false | readonly Child[];

/** A function listens for the event of its name; false, null and undefined leave one out. */
export type Attributes = Record<
  string,
  string | number | boolean | null | undefined | ((event: never) => void)
>;

function nodesOf(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) => {
    if (child == null || child === false) return [];
    if (typeof child === "object") return child instanceof Node ? [child] : nodesOf(child);
    return [String(child)];
  });
}

function furnish<E extends HTMLElement | SVGElement>(node: E, given: Attributes, inner: Child): E {
  for (const [name, value] of Object.entries(given)) {
    if (value == null || value === false) continue;
    if (typeof value === "function") node.addEventListener(name, value as EventListener);
    // The page's policy forbids the style attribute, but not the style object.
    else if (name === "style") node.style.cssText = String(value);
    else node.setAttribute(name, value === true ? "" : String(value));
  }
  fill(node, inner);
  return node;
}

/** `el("button", { class: "primary", click: () => play() }, "Play")` */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return furnish(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces an element's children. */
export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...nodesOf(children));
}

/** Calls back when the element's width changes, until the signal is aborted. */
export function onResize(element: Element, signal: AbortSignal, resized: () => void): void {
  let width = element.clientWidth;
  const observer = new ResizeObserver(() => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    requestAnimationFrame(resized);
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}
