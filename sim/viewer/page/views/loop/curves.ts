// Smooth lines that can run side by side.
import { pairs } from "d3-array";
import type { Point } from "./layout";

const ROUNDS = 3;
const LONGEST_CUT = 12; // so that a long straight stays straight

function towards(from: Point, to: Point): Point {
  const part = Math.min(0.25, LONGEST_CUT / Math.hypot(to.x - from.x, to.y - from.y));
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

/** Cuts each corner, and then each new one. The ends stay where they are. */
export function smooth(points: Point[]): Point[] {
  for (let round = 0; round < ROUNDS; round++) {
    const cuts = pairs(points).flatMap(([a, b]) => [towards(a, b), towards(b, a)]);
    points = [...points.slice(0, 1), ...cuts.slice(1, -1), ...points.slice(-1)];
  }
  return points;
}

/** An SVG path that keeps this far to one side of the points. */
export function alongside(points: Point[], distance: number): string {
  const shifted = points.map((point, at) => {
    const [before = point, after = point] = [points[at - 1], points[at + 1]];
    const angle = Math.atan2(after.y - before.y, after.x - before.x);
    const [x, y] = [point.x + distance * Math.sin(angle), point.y - distance * Math.cos(angle)];
    return `${x.toFixed(1)},${y.toFixed(1)}`;
  });
  return `M${shifted.join("L")}`;
}
