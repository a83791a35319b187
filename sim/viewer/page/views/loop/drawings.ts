// The graph and the source side by side. Each keeps its place while the selection changes.
import { el, fill } from "../../core/dom";
import * as format from "../../core/format";
import { button, card, emptyState } from "../../parts/pieces";
import { saveSvg } from "../../parts/save";
import type { Loop } from "./answers";
import { type Emphasis, drawGraph, layOutLoop } from "./graph";
import type { Layout } from "./layout";
import { drawListing } from "./listing";

const LEGIBLE = 0.7; // a wide graph shrinks no further by itself

/** Scrolls only the pane, and only if no part of the selection is in sight. */
function reveal(pane: HTMLElement, selector: string, sideways: boolean): void {
  const frame = pane.getBoundingClientRect();
  const boxes = [...pane.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
  const [first] = boxes;
  if (!first) return;
  if (!boxes.some(({ top, bottom }) => top >= frame.top && bottom <= frame.bottom))
    pane.scrollTop += first.top - frame.top - frame.height / 3;
  if (sideways && (first.left < frame.left || first.right > frame.right))
    pane.scrollLeft += first.left + first.width / 2 - frame.left - frame.width / 2;
}

export class Drawings {
  private readonly graph = el("div", { class: "pane graph" });
  private readonly source = el("div", {
    class: "pane source",
    tabindex: 0,
    "aria-label": "Source",
  });
  private readonly caption = el("p", { class: "muted" });
  private shown?: { loop: Loop; layout: Layout | undefined };
  private scale?: number; // undefined fits the width

  readonly element = el(
    "div",
    { class: "drawings" },
    card(
      "Control flow",
      [
        button("−", () => this.zoom(1 / 1.25), "Zoom out (-)"),
        button("+", () => this.zoom(1.25), "Zoom in (+)"),
        button("Save SVG", () => this.save()),
      ],
      this.graph,
      this.caption,
    ),
    card("Source", null, this.source),
  );

  show(loop: Loop, emphasis: Emphasis): void {
    const isNew = this.shown?.loop !== loop;
    if (isNew) {
      this.shown = { loop, layout: loop.blocks.length ? layOutLoop(loop) : undefined };
      this.scale = undefined;
    }
    const layout = this.shown?.layout;
    const tooLong = emptyState("This path has too many branches to draw.");
    this.element.classList.toggle("no-source", !loop.blocks.some(({ lines }) => lines.length));
    fill(this.graph, layout ? drawGraph(loop, layout, emphasis) : tooLong);
    fill(this.source, layout && drawListing(loop, emphasis));
    fill(this.caption, layout && captionOf(loop));
    this.fit();
    if (isNew) {
      for (const pane of [this.graph, this.source]) pane.scrollTo(0, 0);
      reveal(this.graph, ".block.head", true);
    }
    reveal(this.graph, '.block[aria-pressed="true"]', true);
    reveal(this.source, ".chosen", false);
  }

  zoom(factor: number): void {
    this.scale = Math.min(2, Math.max(0.15, this.currentScale() * factor));
    this.fit();
  }

  private currentScale(): number {
    const fitting = this.graph.clientWidth / (this.shown?.layout?.width ?? 1);
    return this.scale ?? Math.min(1, Math.max(LEGIBLE, fitting));
  }

  private fit(): void {
    const width = Math.floor((this.shown?.layout?.width ?? 0) * this.currentScale());
    this.graph.querySelector("svg")?.style.setProperty("width", `${width}px`);
  }

  private save(): void {
    const plot = this.graph.querySelector("svg");
    if (plot) saveSvg("loop.svg", plot);
  }
}

function captionOf(loop: Loop): string {
  const drawn =
    loop.drawn_paths < loop.distinct_paths
      ? `${format.count(loop.drawn_paths)} of ${format.plural(loop.distinct_paths, "path")} are ` +
        `drawn, with ${format.share(loop.drawn_count / loop.count)} of the executions. `
      : "";
  return `${drawn}Heads are shaded; T is taken, N not taken.`;
}
