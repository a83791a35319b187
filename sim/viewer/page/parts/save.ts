// Saves what the page shows as files: tables as CSV, and plots as SVG.
import { el } from "../core/dom";
import { colour } from "../core/theme";

export type Cell = string | number | boolean | null | undefined;

function save(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** As on the command line, text that a spreadsheet would run as a formula gets a leading quote. */
function csvField(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function saveCsv(name: string, rows: readonly (readonly Cell[])[]): void {
  save(name, "text/csv", rows.map((row) => `${row.map(csvField).join(",")}\n`).join(""));
}

const PRESENTATION = (
  "fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linejoin paint-order " +
  "font-family font-size font-weight text-anchor dominant-baseline opacity"
).split(" ");

/** A copy that looks the same without the page's style sheet. */
function standalone(original: Element, inherited?: CSSStyleDeclaration): Element {
  const copy = document.createElementNS(original.namespaceURI, original.localName);
  for (const { name, value } of original.attributes)
    if (!/^(style|class|tabindex|role|data-.*|aria-.*)$/.test(name)) copy.setAttribute(name, value);
  const style = getComputedStyle(original);
  for (const name of PRESENTATION) {
    const value = style.getPropertyValue(name);
    const implied = name === "opacity" ? "1" : inherited?.getPropertyValue(name);
    if (value === implied) copy.removeAttribute(name);
    else copy.setAttribute(name, value);
  }
  for (const child of original.childNodes) {
    if (!(child instanceof Element)) copy.append(child.textContent ?? "");
    else if (!child.matches(".unsaved")) copy.append(standalone(child, style));
  }
  return copy;
}

/** The plot must be in the page. Elements of the class "unsaved" are left out. */
export function saveSvg(name: string, plot: SVGSVGElement): void {
  const copy = standalone(plot);
  const ground = document.createElementNS(plot.namespaceURI, "rect");
  for (const size of ["width", "height"]) ground.setAttribute(size, "100%");
  ground.setAttribute("fill", colour("surface"));
  ground.setAttribute("stroke", "none");
  copy.prepend(ground);
  // XML has no way to hold most control characters.
  const text = new XMLSerializer().serializeToString(copy).replace(/[^\t\n\r -\ufffd]/g, "\ufffd");
  save(name, "image/svg+xml", `<?xml version="1.0" encoding="UTF-8"?>\n${text}\n`);
}
