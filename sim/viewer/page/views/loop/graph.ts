// Draws a loop's control-flow graph, with a coloured line for each of its top paths.
import { transpose } from "d3-array";
import type { Block, Edge, LoopGraph } from "hotloop/results";
import { type Child, svg } from "../../core/dom";
import * as format from "../../core/format";
import { facts } from "../../parts/pieces";
import { excerptOf, placeName } from "../../parts/source";
import { withTooltip } from "../../parts/tooltip";
import { alongside, smooth } from "./curves";
import { type Box, type Layout, type Route, type Size, layOut } from "./layout";
import type { ColouredPath } from "./coloured_paths";

const TEXT = { perCharacter: 6.65, lineHeight: 15, shortest: 9, longest: 27, margin: 8 };
const STRAND_WIDTH = 2.5;
const LETTERS: Record<string, string> = { taken: "T ", "not-taken": "N " };

function cut(text: string): string {
  const characters = [...text.trim().replace(/\s+/g, " ")];
  const kept = characters.slice(0, TEXT.longest - 1).join("");
  return characters.length > TEXT.longest ? `${kept}…` : characters.join("");
}

/** Its address, and the line of its branch if there is source. */
function captionOf(loop: LoopGraph, { offset, label, last }: Block): string[] {
  const elsewhere = label === loop.label ? "" : label;
  const title = cut(`${offset} ${last.line ? placeName(last) : elsewhere}`);
  const text = excerptOf(loop.sources, last.file)?.lines[last.line ?? 0];
  return text ? [title, cut(text)] : [title];
}

/** Only an edge that has a rival says how often it was taken. */
function labelOf(loop: LoopGraph, edge: Edge): string {
  const forks = loop.edges.some((other) => other !== edge && other.from === edge.from);
  return forks ? `${LETTERS[edge.kind ?? ""] ?? ""}${format.compact(edge.count)}` : "";
}

export function layOutLoop(loop: LoopGraph, edges: Edge[]): Layout {
  const captions = loop.blocks.map((block) => captionOf(loop, block));
  const height = TEXT.margin + TEXT.lineHeight * Math.max(...captions.map((c) => c.length));
  const sizeOf = (block: number): Size => {
    const longest = Math.max(TEXT.shortest, ...(captions[block] ?? []).map((line) => line.length));
    return { width: 2 * TEXT.margin + TEXT.perCharacter * longest, height };
  };
  return layOut(edges, { sizeOf, labelOf: (edge) => labelOf(loop, edge) });
}

/** Gives what lies beneath the coloured paths, those paths, and what lies above them. */
function drawRoute({ edge, bundle, points, label }: Route, all: ColouredPath[]): Child[] {
  const abreast = all.filter(({ number }) => bundle.some(({ paths }) => paths.includes(number)));
  const own = abreast.filter(({ number }) => edge.paths.includes(number));
  const curve = smooth(points);
  const coloured = own.map((line) => {
    const place = abreast.indexOf(line) - (abreast.length - 1) / 2;
    return svg("path", {
      class: line.faint ? "strand faint" : "strand",
      d: alongside(curve, place * (STRAND_WIDTH + 0.5)),
      stroke: line.colour,
      "stroke-width": STRAND_WIDTH,
      "data-path": line.path.id,
    });
  });
  const { x = 0, y = 0 } = points.at(-1) ?? {};
  const half = 3 + 1.5 * Math.max(1, abreast.length);
  const faint = all.some((line) => line.faint) && own.every((line) => line.faint);
  const marks = [
    svg("path", { class: "arrow", d: `M${x},${y}l${-half},-6h${2 * half}z` }),
    label && svg("text", { class: "count", x: label.x, y: label.y + 3 }, label.text),
  ];
  return [
    !own.length && svg("path", { class: faint ? "edge faint" : "edge", d: alongside(curve, 0) }),
    coloured,
    svg("g", { class: faint && "faint" }, marks),
  ];
}

function aboutBlock(loop: LoopGraph, block: Block, number: number): Child {
  const leaving = loop.edges.filter(({ from }) => from === number);
  const ways = leaving.map(({ kind, to, count, share }): [string, string] => [
    `${kind?.replace("-", " ") ?? "runs on"} to ${loop.blocks[to]?.offset}`,
    `${format.count(count)} (${format.share(share)})`,
  ]);
  return facts([[block.is_head ? "head" : "block", `${block.label} at ${block.where}`], ...ways]);
}

function walk(event: KeyboardEvent): void {
  const block = event.currentTarget as SVGElement;
  const next = { ArrowDown: block.nextSibling, ArrowUp: block.previousSibling }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  if (next instanceof SVGElement) next.focus();
}

export interface Emphasis {
  coloured: ColouredPath[];
  /** The selected block, as a place in the loop's `blocks`; -1 for none. */
  block: number;
  selectBlock: (block: number) => void;
}

function drawBlock(
  loop: LoopGraph,
  [number, box]: [number, Box],
  isTabStop: boolean,
  emphasis: Emphasis,
): Child {
  const block = loop.blocks[number];
  if (!block) return null;
  const { coloured, selectBlock } = emphasis;
  const faint =
    coloured.some(({ faint }) => faint) &&
    !coloured.some(({ faint, blocks }) => !faint && blocks.has(number));
  const attributes = {
    class: `block${block.is_head ? " head" : ""}${faint ? " faint" : ""}`,
    transform: `translate(${box.x - box.width / 2},${box.y - box.height / 2})`,
    role: "button",
    tabindex: isTabStop ? 0 : -1,
    "aria-pressed": String(number === emphasis.block),
    "data-focus": `block ${block.start}`,
    click: () => selectBlock(number),
    keydown: (event: KeyboardEvent) => (event.key === "Enter" ? selectBlock(number) : walk(event)),
  };
  const caption = captionOf(loop, block).map((line, at, all) => {
    const y = TEXT.lineHeight * (at + 1);
    return svg("text", { class: at < all.length - 1 && "place", x: TEXT.margin, y }, line);
  });
  const frame = svg("rect", { width: box.width, height: box.height, rx: 4 });
  return withTooltip(svg("g", attributes, frame, caption), () => aboutBlock(loop, block, number));
}

export function drawGraph(loop: LoopGraph, layout: Layout, emphasis: Emphasis): SVGSVGElement {
  const { width, height, origin, boxes } = layout;
  const routes = layout.routes.map((route) => drawRoute(route, emphasis.coloured));
  const [tabStop] = boxes.has(emphasis.block) ? [emphasis.block] : boxes.keys();
  const blocks = [...boxes].map((box) => drawBlock(loop, box, box[0] === tabStop, emphasis));
  const label = `Control-flow graph of ${loop.label}`;
  const layers = [...transpose<Child>(routes), blocks].map((layer) => svg("g", {}, layer));
  return svg(
    "svg",
    { class: "plot flow", viewBox: `0 0 ${width} ${height}`, width, height, "aria-label": label },
    svg("g", { transform: `translate(${-origin.x},${-origin.y})` }, layers),
  );
}
