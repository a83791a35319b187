// The call tree of a range, as `calltree` counts it, drawn as a flame graph that hangs down.
import type { RangeCall, RangeCalls } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { seriesColour } from "../../core/theme";
import { facts, legend } from "../../parts/pieces";
import { withTooltip } from "../../parts/tooltip";
import { type Filters, passes } from "../timeline/scene";
import { isTrace, windowOf } from "./hottest";
import { type CardScope, type Statistic, total } from "./statistic";

const ROW_HEIGHT = 18;
const TRUNK = 0.995;
const MODULE_COLOURS = [4, 1, 2, 3];

interface CallNode extends RangeCall {
  children: Map<string, CallNode>;
  trunk?: string[];
}

type Forest = Map<string, CallNode>;

/** Joins calls that are reached the same way. One that `isRoot` starts a tree, unless it is in one. */
function buildTrees(nodes: RangeCall[], isRoot: (call: RangeCall) => boolean): Forest {
  const forest: Forest = new Map();
  const way: (CallNode | undefined)[] = [];
  for (const call of nodes) {
    way.length = call.depth;
    const siblings = way.at(-1)?.children ?? (isRoot(call) ? forest : undefined);
    const name = `${call.module} ${call.label}`;
    const branch = siblings?.get(name) ?? {
      ...call,
      calls: 0,
      inclusive: 0,
      exclusive: 0,
      children: new Map(),
    };
    for (const figure of ["calls", "inclusive", "exclusive"] as const)
      branch[figure] += call[figure];
    siblings?.set(name, branch);
    way.push(siblings && branch);
  }
  return forest;
}

interface Frame extends CallNode {
  /** Instructions to its left. */
  start: number;
}

/** Depth first, with the heaviest of siblings on the left. */
function layOut(forest: Forest, depth = 0, start = 0): Frame[] {
  const siblings = [...forest.values()].sort((a, b) => b.inclusive - a.inclusive);
  return siblings.flatMap((branch) => {
    const frames = [{ ...branch, depth, start }, ...layOut(branch.children, depth + 1, start)];
    start += branch.inclusive;
    return frames;
  });
}

/** The calls that hold nearly all of a thread, such as the way to main, join its own frame. */
function foldTrunk(root: CallNode): void {
  const nearlyAll = (parent: CallNode): CallNode | undefined =>
    [...parent.children.values()].find(({ inclusive }) => inclusive >= TRUNK * root.inclusive);
  for (let call = nearlyAll(root); call && nearlyAll(call); call = nearlyAll(root)) {
    root.trunk = [...(root.trunk ?? []), call.label];
    root.children = call.children;
  }
}

/** With a filter, the trees hang from the functions that pass it. */
function framesOf(
  nodes: RangeCall[],
  filters: Filters,
  loopsFunction: string | undefined,
): Frame[] {
  const code = { function: filters.function ?? loopsFunction, module: filters.module };
  const ofThread = nodes.filter(({ thread }) => thread === (filters.thread ?? thread));
  const filtered = Boolean(code.function ?? code.module);
  const forest = buildTrees(
    ofThread,
    (call) => !filtered || (call.depth > 0 && passes(code, call)),
  );
  if (!filtered) forest.forEach(foldTrunk);
  return layOut(forest);
}

function detailsOf(frame: Frame, instructions: number): Child {
  const cost = (part: number): string =>
    `${format.count(part)} (${format.share(part / instructions)})`;
  return [
    el("strong", {}, frame.label),
    facts([
      ["inclusive", cost(frame.inclusive)],
      ["exclusive", cost(frame.exclusive)],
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
  const names = [...new Set(frames.flatMap(({ module }) => module ?? []))];
  const weights = new Map(
    names.map((name) => [
      name,
      total(frames, (frame) => (frame.module === name ? frame.exclusive : 0)),
    ]),
  );
  return names
    .sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0))
    .slice(0, MODULE_COLOURS.length);
}

function drawFlame({ nodes, instructions }: RangeCalls, { filters, palette }: CardScope): Child {
  const frames = framesOf(nodes, filters, palette.functionOf(filters.loop));
  const width = total(frames, (frame) => (frame.depth ? 0 : frame.inclusive));
  if (!width)
    return el(
      "p",
      { class: "muted" },
      "No function that passes the filters holds 0.05% of the range.",
    );
  const modules = modulesOf(frames);
  const colourOf = (module: string | null): string => {
    const series = MODULE_COLOURS[modules.indexOf(module ?? "")];
    return `color-mix(in srgb, ${series === undefined ? "var(--other)" : seriesColour(series)} 42%, var(--surface))`;
  };
  const boxes = frames.map((frame, at) => {
    const style = `left: ${(100 * frame.start) / width}%; width: ${(100 * frame.inclusive) / width}%;
      top: ${ROW_HEIGHT * frame.depth}px; background: ${colourOf(frame.module)}`;
    const isThread = frame.label === `thread ${frame.thread}`;
    const click = (): void =>
      go(
        isThread
          ? { thread: filters.thread ? null : frame.thread }
          : { function: frame.label === filters.function ? null : frame.label },
      );
    const text = [frame.label, ...(frame.trunk ?? [])].join(" › ");
    const box = el(
      "button",
      { type: "button", style, tabindex: at ? -1 : 0, click },
      el("span", {}, text),
    );
    return withTooltip(box, () => detailsOf(frame, instructions));
  });
  const height = ROW_HEIGHT * (1 + Math.max(...frames.map(({ depth }) => depth)));
  const keydown = (event: KeyboardEvent): void => walk(event, frames, boxes);
  return [
    el("div", { class: "flame" }, el("div", { style: `height: ${height}px`, keydown }, boxes)),
    legend(modules.map((module) => [colourOf(module), format.fileName(module)])),
  ];
}

export const callStatistic: Statistic<RangeCalls> = {
  endpoint: "range_calls",
  appliesTo: isTrace,
  sum: (answers) => ({
    instructions: total(answers, (each) => each.instructions),
    nodes: answers.flatMap(({ nodes }) => nodes),
  }),
  cards: [
    {
      title: "Calls",
      isWide: true,
      knowsThreads: true,
      draw: drawFlame,
      command: (scope) => ["calltree", ...windowOf(scope), "--min-share", "0.05%"],
    },
  ],
};
