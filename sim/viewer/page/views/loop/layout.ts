// Places a loop's blocks and edges. Forward edges make a graph without cycles, which dagre lays out.
// The back edges to each head then return by a lane of their own, in the nearest gap to their left.
import type { Edge } from "hotloop/results";
import { type EdgeLabel, Graph, type GraphLabel, type NodeLabel, layout } from "@dagrejs/dagre";
import { extent, groups, max, min } from "d3-array";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** About its centre. */
export type Box = Point & Size;

export interface Route {
  edge: Edge;
  /** It and the others that share its lane. */
  bundle: Edge[];
  points: Point[];
  label?: Box & { text: string };
}

export interface Layout extends Size {
  /** By block. Blocks that no edge touches have none. */
  boxes: Map<number, Box>;
  routes: Route[];
  /** Of the top left corner. */
  origin: Point;
}

export interface Measures {
  /** Blocks must be equally high, so that there is room for edges between the ranks. */
  sizeOf: (block: number) => Size;
  labelOf: (edge: Edge) => string;
}

type Plan = Graph<GraphLabel, NodeLabel, EdgeLabel>;

const STUB = 9; // an edge meets a block at a right angle, for this far
const LANE = { width: 14, inset: 12 }; // back edges meet a block this far from its left
const MARGIN = 12;
const DODGE = 10;

const isBack = (edge: Edge): boolean => edge.to <= edge.from;
const sizeOfLabel = (text: string): Size => ({ width: 6 * text.length, height: text ? 10 : 0 });

function planOf(edges: Edge[], { sizeOf, labelOf }: Measures): Plan {
  const plan: Plan = new Graph({ multigraph: true });
  plan.setGraph({ nodesep: 20, edgesep: 12, ranksep: 32 });
  for (const block of edges.flatMap(({ from, to }) => [from, to]))
    plan.setNode(String(block), { ...sizeOf(block) });
  const most = max(edges, ({ count }) => count) ?? 1;
  edges.forEach((edge, at) => {
    // Heavy edges come out short and straight. A back edge only keeps its latch below its head.
    const weight = 2 + Math.round((8 * edge.count) / most);
    const label = { ...sizeOfLabel(labelOf(edge)), labeloffset: 10, weight };
    if (!isBack(edge)) plan.setEdge(String(edge.from), String(edge.to), label, String(at));
    else if (edge.to !== edge.from) plan.setEdge(String(edge.to), String(edge.from), { weight: 1 });
  });
  return plan;
}

function boxOf(plan: Plan, block: number): Box {
  const { x = 0, y = 0, width, height } = plan.node(String(block));
  return { x, y, width, height };
}

function cornersOf({ x, y, width, height }: Box): Point[] {
  return [-1, 1].map((side) => ({ x: x + (side * width) / 2, y: y + (side * height) / 2 }));
}

/** Where an edge meets the top (-1) or the bottom (1) of a block, and where its stub ends. */
function port(box: Box, x: number, side: 1 | -1, stub = STUB): [Point, Point] {
  const y = box.y + (side * box.height) / 2;
  return [
    { x, y },
    { x, y: y + side * stub },
  ];
}

function facing(box: Box, near: Point): number {
  const reach = box.width / 2 - 2 * LANE.inset;
  return box.x + Math.max(-reach, Math.min(reach + LANE.inset, near.x - box.x));
}

function forwardRoute(plan: Plan, edge: Edge, at: number, text: string): Route {
  const { points = [], x = 0, y = 0 } = plan.edge(String(edge.from), String(edge.to), String(at));
  const [from, to] = [boxOf(plan, edge.from), boxOf(plan, edge.to)];
  const bends = points.slice(1, -1);
  const leaving = port(from, facing(from, bends[0] ?? to), 1);
  const arriving = port(to, facing(to, bends.at(-1) ?? from), -1).reverse();
  const route = [...leaving, ...bends, ...arriving];
  const size = sizeOfLabel(text);
  // The label is to the right of a bend. It gives way to an edge that comes from there, or goes.
  const bend = route.findIndex((point) => point.y >= y);
  const crosses = (point?: Point): number => (point && point.x > x - size.width / 2 ? 1 : 0);
  const shift = DODGE * (crosses(route[bend - 1]) - crosses(route[bend + 1]));
  const label = text ? { x, y: y + shift, ...size, text } : undefined;
  return { edge, bundle: [edge], points: route, label };
}

function touches(a: Box, b: Box): boolean {
  const near = (gap: number, reach: number): boolean => 2 * Math.abs(gap) < reach - 0.5;
  return near(a.x - b.x, a.width + b.width) && near(a.y - b.y, a.height + b.height);
}

/** The first empty upright strip to the left of a head and its heaviest latch, the first `ends`. */
function laneFor(ends: Box[], obstacles: Box[]): Box {
  const [top = 0, bottom = 0] = extent(ends.flatMap(cornersOf), ({ y }) => y);
  const x = (min(ends.slice(0, 2).flatMap(cornersOf), ({ x }) => x) ?? 0) - LANE.width;
  const lane = { x, y: (top + bottom) / 2, width: LANE.width, height: bottom - top + 2 * STUB };
  while (obstacles.some((obstacle) => touches(lane, obstacle))) lane.x -= LANE.width / 4;
  return lane;
}

function backRoute(plan: Plan, edge: Edge, bundle: Edge[], lane: Box, text: string): Route {
  const [latch, head] = [boxOf(plan, edge.from), boxOf(plan, edge.to)];
  const left = (box: Box): number => box.x - box.width / 2 + LANE.inset;
  const [start, below] = port(latch, left(latch), 1);
  const [end, above] = port(head, left(head), -1, 1.6 * STUB);
  const points = [start, below, { x: lane.x, y: below.y }, { x: lane.x, y: above.y }, above, end];
  const size = sizeOfLabel(text);
  const label = text ? { x: below.x - size.width / 3, y: below.y + 11, ...size, text } : undefined;
  return { edge, bundle, points, label };
}

function backRoutes(plan: Plan, edges: Edge[], obstacles: Box[], measures: Measures): Route[] {
  const lanes: Box[] = [];
  const innermostFirst = groups(edges.filter(isBack), ({ to }) => to).sort(([a], [b]) => b - a);
  return innermostFirst.flatMap(([head, bundle]) => {
    bundle.sort((a, b) => b.count - a.count);
    const ends = [head, ...bundle.map(({ from }) => from)].map((block) => boxOf(plan, block));
    const lane = laneFor(ends, [...obstacles, ...lanes]);
    lanes.push(lane);
    return bundle.map((edge) => backRoute(plan, edge, bundle, lane, measures.labelOf(edge)));
  });
}

/** The room that routes take: their labels, and a little around each bend. */
const roomOf = (routes: Route[]): Box[] =>
  routes.flatMap(({ points, label }) => [
    ...points.map((point) => ({ ...point, width: 4, height: 4 })),
    ...(label ? [label] : []),
  ]);

export function layOut(edges: Edge[], measures: Measures): Layout {
  const plan = planOf(edges, measures);
  layout(plan);
  const blocks = plan.nodes().map(Number);
  const boxes = new Map(blocks.sort((a, b) => a - b).map((block) => [block, boxOf(plan, block)]));
  const forwards = edges.flatMap((edge, at) =>
    isBack(edge) ? [] : forwardRoute(plan, edge, at, measures.labelOf(edge)),
  );
  const taken = [...boxes.values(), ...roomOf(forwards)];
  const backs = backRoutes(plan, edges, taken, measures);
  const all = [...taken, ...roomOf(backs)].flatMap(cornersOf);
  const [left = 0, right = 0] = extent(all, ({ x }) => x);
  const [top = 0, bottom = 0] = extent(all, ({ y }) => y);
  return {
    boxes,
    routes: [...backs, ...forwards],
    origin: { x: left - MARGIN, y: top - MARGIN },
    width: right - left + 2 * MARGIN,
    height: bottom - top + 2 * MARGIN,
  };
}
