// A row of headline figures.
import { el } from "../core/dom";
import "./tiles.css";

export type Tile = readonly [name: string, value: string, help: string];

export function tiles(items: readonly Tile[]): HTMLElement {
  const cells = items.map(([name, value, help]) =>
    el("div", { title: help }, el("dt", {}, name), el("dd", { "data-tile": name }, value)),
  );
  return el("dl", { class: "tiles" }, cells);
}
