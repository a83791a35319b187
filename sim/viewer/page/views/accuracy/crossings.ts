// When each loop was named: a row for each, along the trace's instructions.
import { min } from "d3-array";
import { scaleLinear, scaleLog } from "d3-scale";
import type { DetectedLoop, Naming } from "hotloop/results";
import { type Child, svg } from "../../core/dom";
import * as format from "../../core/format";
import { facts } from "../../parts/pieces";
import { withTooltip } from "../../parts/tooltip";
import { placeOf } from "../timeline/names";
import { lackOf, momentLink } from "./named_loops";

const ROW = 19;
const MARGIN = { top: 4, right: 44, bottom: 34 };
const PER_CHARACTER = 6.8;
/** So many characters hold an offset, as in " @0x1234ab". */
const PLACE = 10;
const TICK_SPACING = 60;

export const AXES = ["logarithmic", "linear"] as const;

interface Axis {
  x: (instructions: number) => number;
  ticks: number[];
}

/** Most loops are named within a thousandth of the run, which only a logarithmic axis can show. */
function axisOf({ loops, length }: Naming, isLinear: boolean, range: number[]): Axis {
  const [left = 0, right = 0] = range;
  const most = Math.max(2, Math.floor((right - left) / TICK_SPACING));
  if (isLinear) {
    const x = scaleLinear([0, length], range);
    return { x, ticks: x.ticks(most / 1.5) };
  }
  const earliest = min(loops, (loop) => loop.crossed_at) ?? length;
  const first = Math.max(0, Math.ceil(Math.log10(earliest)) - 1);
  const count = Math.floor(Math.log10(length)) - first + 1;
  const powers = Array.from({ length: count }, (_, at) => 10 ** (first + at));
  return {
    x: scaleLog([10 ** first, length], range).clamp(true),
    ticks: powers.filter((_, at) => at % Math.ceil(count / most) === 0),
  };
}

/** The end is kept: its line or offset tells a function's loops apart. */
function fitted(name: string, room: number): string {
  const [characters, most] = [[...name], Math.floor(room / PER_CHARACTER)];
  if (characters.length <= most) return name;
  return [
    ...characters.slice(0, Math.max(0, most - PLACE - 1)),
    "…",
    ...characters.slice(-PLACE),
  ].join("");
}

/** The line is the time for which it was not yet named. */
function drawMoment(loop: DetectedLoop, at: number, { x }: Axis, length: number): Child {
  const [start, middle, end] = [x(0), x(at), x(length)];
  const mark = svg(
    "a",
    { href: momentLink(loop, length), tabindex: -1, "data-crossed": at },
    svg("rect", { class: "unsaved", x: start, y: -ROW / 2, width: end - start, height: ROW }),
    svg("line", { x1: start, x2: middle }),
    svg("circle", { cx: middle, r: 4.5 }),
    svg("text", { class: "moment", x: middle + 9, y: 4 }, format.compact(at)),
  );
  return withTooltip(mark, () =>
    facts([
      ["loop", `${loop.label} at ${loop.where}`],
      ["named after", format.plural(at, "instruction")],
    ]),
  );
}

export function drawCrossings(naming: Naming, isLinear: boolean, width: number): SVGSVGElement {
  const { length } = naming;
  const names = naming.loops.map(placeOf);
  const room = Math.min(0.4 * width, PER_CHARACTER * Math.max(...names.map((n) => n.length + 1)));
  const [left, right] = [room + 12, width - MARGIN.right];
  const base = MARGIN.top + ROW * names.length;
  const axis = axisOf(naming, isLinear, [left, right]);
  const upright = (name: string, x: number): Child =>
    svg("line", { class: name, x1: x, x2: x, y1: MARGIN.top, y2: base });
  const below = (x: number, y: number, text: string): Child =>
    svg("text", { class: "tick", "text-anchor": "middle", x, y: base + y }, text);
  const rows = naming.loops.map((loop, rank) =>
    svg(
      "g",
      { transform: `translate(0,${MARGIN.top + ROW * (rank + 0.5)})` },
      svg("text", { x: left - 10, y: 4, "text-anchor": "end" }, fitted(placeOf(loop), room)),
      loop.crossed_at === null
        ? svg("text", { class: "tick", x: left + 6, y: 4 }, lackOf(loop, naming))
        : drawMoment(loop, loop.crossed_at, axis, length),
    ),
  );
  const label = "When each loop was named; the table above has the same figures";
  return svg(
    "svg",
    {
      class: "plot crossings",
      width,
      height: base + MARGIN.bottom,
      role: "img",
      "aria-label": label,
    },
    axis.ticks.map((at) => [
      upright("grid", axis.x(at)),
      below(axis.x(at), 14, format.compact(at)),
    ]),
    upright("end", right),
    below(
      (left + right) / 2,
      MARGIN.bottom - 4,
      `Instructions; the run has ${format.compact(length)}`,
    ),
    rows,
  );
}
