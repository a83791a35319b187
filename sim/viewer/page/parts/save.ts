// Saves what the page shows as files: tables as CSV, and plots as SVG.
import { el } from "../core/dom";
import { state } from "../core/state";
import { colour } from "../core/theme";

export type Cell = string | number | boolean | null | undefined;

let source = "";
let subject = "";

/** For the frame: the file that the view shows, or "" if it shows them all. */
export function setSource(name: string): void {
  [source, subject] = [name, ""];
}

/** For a view of a database: the traces and the window that it shows. */
export function setSubject(text: string): void {
  subject = text;
}

/** The file, and what the link narrows it to: "run.hlt 0-5000 function=main". */
function origin(): string {
  const given = state();
  const { view, select, from, to } = given;
  const hasRange = view === "timeline" || view === "statistics";
  const range = hasRange && (select ?? ((from ?? to) && `${from ?? 0}-${to ?? "end"}`));
  const narrows = (key: string): boolean =>
    hasRange
      ? /^(thread|function|module|loop)$/.test(key)
      : view === "results"
        ? key.startsWith("is.")
        : view === "loop" && key === "loop";
  const filters = Object.keys(given)
    .filter(narrows)
    .map((key) => `${key}=${given[key]}`);
  return [source, subject, range, ...filters].filter(Boolean).join(" ");
}

function save(name: string, type: string, text: string): void {
  const prefix = origin()
    .replace(/[^\w.=-]+/g, "_")
    .slice(0, 160)
    .replace(/_$/, "");
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: `${prefix}${prefix && "_"}${name}` }).click();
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
  const picked = [...plot.querySelectorAll(".picked")];
  for (const mark of picked) mark.classList.remove("picked");
  const copy = standalone(plot);
  for (const mark of picked) mark.classList.add("picked");
  const description = document.createElementNS(plot.namespaceURI, "desc");
  description.textContent = origin();
  const ground = document.createElementNS(plot.namespaceURI, "rect");
  for (const size of ["width", "height"]) ground.setAttribute(size, "100%");
  ground.setAttribute("fill", colour("surface"));
  ground.setAttribute("stroke", "none");
  copy.prepend(description, ground);
  // XML has no way to hold most control characters.
  const text = new XMLSerializer().serializeToString(copy).replace(/[^\t\n\r -\ufffd]/g, "\ufffd");
  save(name, "image/svg+xml", `<?xml version="1.0" encoding="UTF-8"?>\n${text}\n`);
}
