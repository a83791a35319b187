// Places a loop's blocks and edges. Forward edges make a graph without cycles, which dagre lays out.
// The back edges to each head meet in a junction below their latches, and return by one lane.
import { type EdgeLabel, Graph, type GraphLabel, type NodeLabel, layout } from "@dagrejs/dagre";
import type { Edge } from "./answers";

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
  /** One; or for a lane, all the back edges that it carries. */
  edges: Edge[];
  points: Point[];
  /** False where it goes on as a lane. */
  arrives: boolean;
  label?: Point & { text: string };
}

export interface Layout extends Size {
  boxes: Box[];
  routes: Route[];
}

type Plan = Graph<GraphLabel, NodeLabel, EdgeLabel>;

const STUB = 7; // an edge meets a block at a right angle, for this far
const LABEL = { perCharacter: 6, height: 10 };
const JUNCTION = { width: 24, height: 2 };

const isBack = (edge: Edge): boolean => edge.to <= edge.from;
const targetOf = (edge: Edge): string => (isBack(edge) ? `below ${edge.to}` : String(edge.to));
const headsOf = (edges: Edge[]): number[] => [...new Set(edges.filter(isBack).map(({ to }) => to))];

function planOf(sizes: Size[], edges: Edge[], labels: string[]): Plan {
  const plan: Plan = new Graph({ multigraph: true });
  plan.setGraph({ nodesep: 18, edgesep: 16, ranksep: 20, marginx: 14, marginy: 10 });
  sizes.forEach((size, block) => plan.setNode(String(block), { ...size }));
  for (const head of headsOf(edges)) {
    plan.setNode(`above ${head}`, { ...JUNCTION });
    plan.setNode(`below ${head}`, { ...JUNCTION });
    plan.setEdge(`above ${head}`, String(head), { weight: 8 });
    plan.setEdge(`above ${head}`, `below ${head}`, { weight: 1 });
  }
  const most = Math.max(...edges.map(({ count }) => count));
  edges.forEach((edge, at) => {
    const width = LABEL.perCharacter * (labels[at]?.length ?? 0);
    // Heavy edges come out short and straight.
    const weight = 1 + Math.round((7 * edge.count) / most);
    const label = { width, height: width && LABEL.height, labeloffset: 10, weight };
    plan.setEdge(String(edge.from), targetOf(edge), label, String(at));
  });
  return plan;
}

function boxOf(plan: Plan, name: string): Box {
  const { x = 0, y = 0, width, height } = plan.node(name);
  return { x, y, width, height };
}

/** Where an edge that comes from `near` meets the top (-1) or the bottom (1), and the stub's end. */
function port(box: Box, near: Point, side: 1 | -1): [Point, Point] {
  const reach = box.width / 2 - 12;
  const x = box.x + Math.max(-reach, Math.min(reach, (near.x - box.x) * 0.7));
  const y = box.y + (side * box.height) / 2;
  return [
    { x, y },
    { x, y: y + side * STUB },
  ];
}

const bendsOf = ({ points = [] }: EdgeLabel): Point[] => points.slice(1, -1);

function routeOf(plan: Plan, edge: Edge, at: number, text: string): Route {
  const laid = plan.edge(String(edge.from), targetOf(edge), String(at));
  const [from, to] = [boxOf(plan, String(edge.from)), boxOf(plan, targetOf(edge))];
  const bends = bendsOf(laid);
  const points = [
    ...port(from, bends[0] ?? to, 1),
    ...bends,
    ...port(to, bends.at(-1) ?? from, -1).reverse(),
  ];
  const label = text ? { x: laid.x ?? 0, y: laid.y ?? 0, text } : undefined;
  return { edges: [edge], points, arrives: !isBack(edge), label };
}

function laneOf(plan: Plan, edges: Edge[], head: number): Route {
  const [above, below] = [boxOf(plan, `above ${head}`), boxOf(plan, `below ${head}`)];
  const bends = bendsOf(plan.edge(`above ${head}`, `below ${head}`)).reverse();
  const [low = below, high = above] = [bends[0], bends.at(-1)];
  const [start] = port(below, below, -1);
  const [end] = port(boxOf(plan, String(head)), above, -1);
  const points = [
    start,
    { x: start.x, y: start.y + STUB },
    { x: low.x, y: start.y + STUB },
    ...bends,
    { x: high.x, y: above.y },
    { x: end.x, y: above.y },
    end,
  ];
  return { edges: edges.filter((edge) => isBack(edge) && edge.to === head), points, arrives: true };
}

/** `labels` has one for each edge, which may be empty. */
export function layOut(sizes: Size[], edges: Edge[], labels: string[]): Layout {
  const plan = planOf(sizes, edges, labels);
  layout(plan);
  const { width = 0, height = 0 } = plan.graph();
  return {
    width,
    height: height + STUB,
    boxes: sizes.map((_, block) => boxOf(plan, String(block))),
    routes: [
      ...edges.map((edge, at) => routeOf(plan, edge, at, labels[at] ?? "")),
      ...headsOf(edges).map((head) => laneOf(plan, edges, head)),
    ],
  };
}
