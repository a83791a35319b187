// Messages, lock hand-overs and wake-ups, as arrows from one row to another.
import type { Chart } from "hotloop/results";
import { colour } from "../../core/theme";
import { type Arrow, clamp } from "./data";
import type { Layer } from "./marks";
import { type Canvas, clipped, middleOf } from "./canvas";

const HEAD = 6;
const FEW = 80;
const REACH = 4; // pixels within which the pointer is on an arrow

export interface Placed {
  arrow: Arrow;
  chart: Chart;
  ends: [x0: number, y0: number, x1: number, y1: number];
}

/** One that two layers both hold is given once. */
export function placeArrows(canvas: Canvas, layers: Layer[]): Placed[] {
  return layers.flatMap(({ held: chart, range }, at) =>
    (chart.arrows ?? []).flatMap((arrow): Placed[] => {
      const [start, end, from, to] = arrow;
      const [source, target] = [canvas.rows.get(from), canvas.rows.get(to)];
      const isOwn = start < range.to && (at ? start : end) >= range.from;
      if (!source || !target || !isOwn) return [];
      const ends = [canvas.x(start), middleOf(source), canvas.x(end), middleOf(target)];
      return [{ arrow, chart, ends: ends as Placed["ends"] }];
    }),
  );
}

function outlineOf({ ends: [x0, y0, x1, y1] }: Placed): Path2D {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const path = new Path2D();
  path.moveTo(x0, y0);
  path.lineTo(x1, y1);
  for (const turn of [-0.4, 0.4])
    path.lineTo(x1 - HEAD * Math.cos(angle + turn), y1 - HEAD * Math.sin(angle + turn));
  path.lineTo(x1, y1);
  return path;
}

/** A few have a rim, to stand out on any colour. Many are faint, so that the rows stay legible. */
export function paintArrows(canvas: Canvas, arrows: Placed[]): void {
  const { context } = canvas;
  const paths = arrows.map(outlineOf);
  clipped(canvas, canvas.visible, () => {
    context.lineJoin = "round";
    context.strokeStyle = colour("surface");
    context.lineWidth = 3;
    context.globalAlpha = 0.7;
    if (paths.length <= FEW) for (const path of paths) context.stroke(path);
    context.strokeStyle = context.fillStyle = colour("text");
    context.lineWidth = 1;
    context.globalAlpha = clamp(FEW / paths.length, 0.3, 1);
    for (const path of paths) {
      context.stroke(path);
      context.fill(path);
    }
  });
}

/** The nearest within reach. */
export function arrowAt(arrows: Placed[], x: number, y: number): Placed | undefined {
  const distanceOf = ({ ends: [x0, y0, x1, y1] }: Placed): number => {
    const [dx, dy] = [x1 - x0, y1 - y0];
    const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0, 1);
    return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
  };
  const near = arrows.filter((arrow) => distanceOf(arrow) <= REACH);
  return near.sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}
