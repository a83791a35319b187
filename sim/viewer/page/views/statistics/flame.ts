// The call tree of a range, as `calltree` counts it, drawn as a flame graph that hangs down.
import { rollup, sum } from "d3-array";
import type { CallNode, CallTree } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { seriesColour } from "../../core/theme";
import { facts, legend } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { withTooltip } from "../../parts/tooltip";
import { filtersCode, patternFor } from "../timeline/scene";
import { isTrace, windowOf } from "./hottest";
import type { CardScope, Statistic } from "./statistic";

const ROW_HEIGHT = 18;
const TRUNK = 0.995;
const MODULE_COLOURS = [4, 1, 2, 3];

interface Frame extends CallNode {
  /** Instructions to its left. */
  start: number;
  /** The calls that are drawn as part of it. */
  trunk: string[];
}

/** Of the calls below a root, how many hold nearly all of it and have a callee that does too. */
function trunkLength(nodes: CallNode[], root: number): number {
  const holdsNearlyAll = (depth: number): boolean => {
    const node = nodes[root + depth];
    return node?.depth === depth && node.inclusive >= TRUNK * (nodes[root]?.inclusive ?? 0);
  };
  let length = 0;
  while (holdsNearlyAll(length + 1) && holdsNearlyAll(length + 2)) length++;
  return length;
}

/** Nodes come depth first, the heaviest of siblings first. The way to main can join its thread. */
function layOut(nodes: CallNode[], foldsTrunks: boolean): Frame[] {
  const frames: Frame[] = [];
  const next = [0]; // by depth, where the next frame starts
  const open = new Set<number | null>(); // the nodes whose children are drawn
  let trunk: CallNode[] = [];
  nodes.forEach((node, at) => {
    if (!node.depth)
      trunk = foldsTrunks ? nodes.slice(at + 1, at + 1 + trunkLength(nodes, at)) : [];
    // Beside the trunk there is no room for what its calls leave over.
    if (!node.depth) open.add((trunk.at(-1) ?? node).node);
    else if (open.has(node.parent)) open.add(node.node);
    else return;
    const depth = node.depth && node.depth - trunk.length;
    const start = next[depth] ?? 0;
    next.splice(depth, 2, start + node.inclusive, start);
    frames.push({ ...node, depth, start, trunk: depth ? [] : trunk.map(({ label }) => label) });
  });
  return frames;
}

const nameOf = (frame: Frame): string => (frame.depth ? frame.label : `thread ${frame.thread}`);

function detailsOf(frame: Frame): Child {
  return [
    el("strong", {}, nameOf(frame)),
    facts([
      ["inclusive", `${format.count(frame.inclusive)} (${format.share(frame.share)})`],
      ["exclusive", format.count(frame.exclusive)],
      ["calls", format.count(frame.calls)],
      ["module", format.fileName(frame.module ?? "–")],
    ]),
  ];
}

/** The arrows move to the parent, the first child, and the neighbours at one depth. */
function walk(event: KeyboardEvent, frames: Frame[], boxes: HTMLElement[]): void {
  const at = boxes.indexOf(event.target as HTMLElement);
  const depth = frames[at]?.depth ?? 0;
  const next = {
    ArrowUp: frames.findLastIndex((frame, i) => i < at && frame.depth < depth),
    ArrowDown: (frames[at + 1]?.depth ?? 0) > depth ? at + 1 : -1,
    ArrowLeft: frames.findLastIndex((frame, i) => i < at && frame.depth === depth),
    ArrowRight: frames.findIndex((frame, i) => i > at && frame.depth === depth),
  }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  boxes[next]?.focus();
}

/** The modules that retire most get the colours. */
function modulesOf(frames: Frame[]): string[] {
  const weights = rollup(
    frames,
    (own) => sum(own, (frame) => frame.exclusive),
    ({ module }) => module,
  );
  return [...weights]
    .sort((a, b) => b[1] - a[1])
    .flatMap(([module]) => module ?? [])
    .slice(0, MODULE_COLOURS.length);
}

/** Under a filter, the figures of the functions that it passes. */
function tableOf(frames: Frame[], limit: number): Child {
  const columns: Column<Frame>[] = [
    { heading: "function", wide: true, value: nameOf },
    { heading: "thread", value: ({ thread }) => thread },
    { heading: "share", value: ({ share }) => share, show: ({ share }) => format.share(share) },
    { heading: "inclusive", value: ({ inclusive }) => inclusive },
    { heading: "exclusive", value: ({ exclusive }) => exclusive },
    { heading: "calls", value: ({ calls }) => calls },
  ];
  return table({ name: "calls", columns, rows: frames.filter(({ depth }) => depth === 1), limit });
}

function drawFlame({ nodes = [] }: CallTree, { filters, limit }: CardScope): Child {
  const frames = layOut(nodes, !filtersCode(filters));
  const width = sum(frames, (frame) => (frame.depth ? 0 : frame.inclusive));
  if (!width) return el("p", { class: "muted" }, "No function that passes the filters ran here.");
  const modules = modulesOf(frames);
  const colourOf = (module: string | null): string => {
    const series = MODULE_COLOURS[modules.indexOf(module ?? "")];
    return `color-mix(in srgb, ${series === undefined ? "var(--other)" : seriesColour(series)} 42%, var(--surface))`;
  };
  const boxes = frames.map((frame, at) => {
    const style = `left: ${(100 * frame.start) / width}%; width: ${(100 * frame.inclusive) / width}%;
      top: ${ROW_HEIGHT * frame.depth}px; background: ${colourOf(frame.module)}`;
    const pattern = patternFor(frame.label);
    const click = (): void =>
      go(
        frame.depth
          ? { function: pattern === filters.function ? null : pattern, loop: null }
          : { thread: filters.thread ? null : frame.thread },
      );
    const text = [nameOf(frame), ...frame.trunk].join(" › ");
    const box = el(
      "button",
      { type: "button", style, tabindex: at ? -1 : 0, click },
      el("span", {}, text),
    );
    return withTooltip(box, () => detailsOf(frame));
  });
  const height = ROW_HEIGHT * (1 + Math.max(...frames.map(({ depth }) => depth)));
  const keydown = (event: KeyboardEvent): void => walk(event, frames, boxes);
  return [
    el("div", { class: "flame" }, el("div", { style: `height: ${height}px`, keydown }, boxes)),
    legend(modules.map((module) => [colourOf(module), format.fileName(module)])),
    filtersCode(filters) && tableOf(frames, limit),
  ];
}

export const callStatistic: Statistic<CallTree> = {
  endpoint: "range_calls",
  appliesTo: isTrace,
  cards: [
    {
      title: "Calls",
      isWide: true,
      draw: drawFlame,
      command: (scope) => ["calltree", ...windowOf(scope), "--min-share", "0.05%"],
    },
  ],
};
