// The graph and the source side by side. Each keeps its place while the selection changes.
import type { Edge, LoopGraph, LoopPath, PathChoice } from "hotloop/results";
import { el, fill } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { button, card, emptyState, menu } from "../../parts/pieces";
import { saveSvg } from "../../parts/save";
import { type Emphasis, drawGraph, layOutLoop } from "./graph";
import type { Layout } from "./layout";
import { drawListing } from "./listing";
import { edgesOf, usualChoice } from "./coloured_paths";

const LEGIBLE = 0.7; // a wide graph shrinks no further by itself

/** Scrolls only the pane, and only if no part of the selection is in sight. */
function reveal(pane: HTMLElement, selector: string, sideways: boolean): void {
  const frame = pane.getBoundingClientRect();
  const boxes = [...pane.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
  const [first] = boxes;
  if (!first) return;
  if (!boxes.some(({ top, bottom }) => top >= frame.top && bottom <= frame.bottom))
    pane.scrollTop += first.top - frame.top - frame.height / 3;
  if (sideways && !boxes.some(({ left, right }) => left >= frame.left && right <= frame.right))
    pane.scrollLeft += first.left + first.width / 2 - frame.left - frame.width / 2;
}

export class Drawings {
  private readonly graph = el("div", { class: "pane graph" });
  private readonly source = el("div", {
    class: "pane source",
    tabindex: 0,
    "aria-label": "Source",
  });
  private readonly choice = el("span");
  private readonly caption = el("p", { class: "muted" });
  private shown?: { loop: LoopGraph; edges: Edge[]; layout: Layout | undefined };
  private scale?: number; // undefined fits the width

  readonly element = el(
    "div",
    { class: "drawings" },
    card(
      "Control flow",
      [
        this.choice,
        button("−", () => this.zoom(1 / 1.25), "Zoom out (-)"),
        button("+", () => this.zoom(1.25), "Zoom in (+)"),
        button("Save SVG", () => this.save()),
      ],
      this.graph,
      this.caption,
    ),
    card("Source", null, this.source),
  );

  /** `asked` is how many paths the link wants in the graph. */
  show(loop: LoopGraph, emphasis: Emphasis, selected: LoopPath | undefined, asked?: number): void {
    const { choices } = loop;
    const chosen = choices.find(({ paths }) => paths === asked) ?? usualChoice(loop);
    const hottest = chosen?.paths ?? 0;
    const isNewLoop = this.shown?.loop !== loop;
    const isNewGraph = this.arrange(loop, edgesOf(loop, hottest, selected));
    const layout = this.shown?.layout;
    const tooLong = emptyState("This path has too many branches to draw.");
    this.element.classList.toggle("no-source", !loop.blocks.some(({ lines }) => lines.length));
    fill(this.graph, layout ? drawGraph(loop, layout, emphasis) : tooLong);
    fill(this.source, layout && drawListing(loop, emphasis));
    fill(this.choice, choices.length > 1 && choiceMenu(choices, hottest));
    fill(this.caption, layout && chosen && captionOf(loop, chosen));
    this.fit();
    if (isNewGraph) this.graph.scrollTo(0, 0);
    if (isNewLoop) this.source.scrollTo(0, 0);
    if (isNewGraph || selected) reveal(this.graph, ".block.head:not(.faint)", true);
    if (isNewLoop || selected) reveal(this.source, selected ? ".run" : ".run.first", false);
    reveal(this.graph, '.block[aria-pressed="true"]', true);
    reveal(this.source, ".chosen", false);
  }

  /** Whether the graph is another than before. */
  private arrange(loop: LoopGraph, edges: Edge[]): boolean {
    const before = this.shown?.edges;
    if (before?.length === edges.length && edges.every((edge, at) => edge === before[at]))
      return false;
    this.shown = { loop, edges, layout: edges.length ? layOutLoop(loop, edges) : undefined };
    this.scale = undefined;
    return true;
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

function choiceMenu(choices: PathChoice[], chosen: number): HTMLElement {
  const options = choices.map(
    ({ paths: count }) => [String(count), `top ${format.count(count)}`] as const,
  );
  return menu("Paths", options, String(chosen), (paths) => go({ paths }));
}

function captionOf(loop: LoopGraph, { paths: hottest, share }: PathChoice): string {
  const drawn =
    hottest < loop.distinct_paths
      ? `These ${format.count(hottest)} of ${format.count(loop.distinct_paths)} paths make up ` +
        `${format.share(share)} of the executions. `
      : "";
  const counted =
    loop.drawn_paths < loop.distinct_paths
      ? `Edges count only the ${format.count(loop.drawn_paths)} paths that can be drawn. `
      : "";
  return `${drawn}${counted}Heads are shaded, and back edges return on the left. T is taken, N not taken.`;
}
