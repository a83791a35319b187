// What the two plots share: their frame, their labels, and marks that can be picked.
import { type Child, el, svg } from "../../core/dom";
import { facts } from "../../parts/pieces";
import { hideTooltip, withTooltip } from "../../parts/tooltip";
import { type Choices, pick } from "./choices";
import { type Row, labelOf, formatValue, textOf } from "./study";

export const PLOT_HEIGHT = 340;
const CAPTION_LINE = 14;

/** Near enough for laying out labels, in pixels. */
export const textWidth = (text: string): number => 6.4 * text.length;

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

/** The caption goes below the content, in as many lines as it needs. */
export function plotOf(
  [label, caption]: [label: string, caption: string],
  width: number,
  contentHeight: number,
  ...content: Child[]
): SVGSVGElement {
  const letters = Math.floor(width / textWidth("x"));
  const lines = caption.match(new RegExp(`.{1,${letters}}(?: |$)|.{1,${letters}}`, "g")) ?? [];
  const height = contentHeight + CAPTION_LINE * lines.length + 4;
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return svg(
    "svg",
    { class: "plot", role: "group", "aria-label": label, ...size },
    content,
    lines.map((line, at) =>
      svg("text", { class: "caption", y: contentHeight + CAPTION_LINE * (at + 1) }, line),
    ),
  );
}

export const xTitle = (text: string, x: number, y: number): SVGElement =>
  svg("text", { class: "title", x, y }, text);

export const yTitle = (text: string, y: number): SVGElement =>
  svg("text", { class: "title", transform: `translate(12 ${y}) rotate(-90)` }, text);

/** Lets the pointer select a design by this element; and the keyboard, if it is given a name. */
export function pickable<E extends SVGElement>(
  element: E,
  choices: Choices,
  row: Row,
  { focus, remark }: { focus?: string; remark?: string },
): E {
  const { study, parameters, score, cost } = choices;
  const pairs = (): [string, string][] => [
    ...parameters.map((column): [string, string] => [column, textOf(row, column)]),
    ...[...new Set([cost, score])].map((column): [string, string] => [
      labelOf(column),
      formatValue(study, column, row[column]),
    ]),
  ];
  const select = (event: MouseEvent | KeyboardEvent): void => {
    event.preventDefault();
    hideTooltip();
    pick(choices, row, event);
  };
  element.classList.add("pickable");
  element.classList.toggle("picked", choices.picked.includes(row));
  element.addEventListener("click", select);
  if (focus) {
    element.tabIndex = 0;
    element.dataset.focus = focus;
    element.role = "button";
    element.ariaLabel = pairs()
      .map((pair) => pair.join(" "))
      .join(", ");
    element.addEventListener(
      "keydown",
      (event) => [" ", "Enter"].includes(event.key) && select(event),
    );
  }
  return withTooltip(element, () => [
    facts(pairs()),
    remark && el("p", { class: "muted" }, remark),
  ]);
}
