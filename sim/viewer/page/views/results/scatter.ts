// Score against cost, with a Pareto front for each series.
import { extent, range } from "d3-array";
import { scaleLinear, scaleLog } from "d3-scale";
import {
  curveStepAfter,
  line,
  symbol,
  symbolCircle,
  symbolCross,
  symbolDiamond,
  symbolSquare,
  symbolStar,
  symbolTriangle,
  symbolWye,
} from "d3-shape";
import { svg } from "../../core/dom";
import { seriesColour } from "../../core/theme";
import { type Choices, subjectOf } from "./choices";
import type { Mark, Series } from "./series";
import { PLOT_HEIGHT, pickable, plotOf, shortened, textWidth, xTitle, yTitle } from "./marks";
import { labelOf, numberOf, formatValue, titleOf } from "./study";

// Seven markers and eight colours make 56 pairs.
const MARKERS = [
  symbolCircle,
  symbolSquare,
  symbolTriangle,
  symbolDiamond,
  symbolCross,
  symbolStar,
  symbolWye,
];
const MARGIN = { top: 8, right: 26, bottom: 42 };
const LEGEND_LINE = 18;
/** Pixels from the left edge to a cost of 0 that stands apart, and to where the others start. */
const [ZERO_INSET, ZERO_ROOM] = [14, 48];

interface Axis {
  at: (value: number) => number;
  ticks: [value: number, label: string][];
  /** The pixel at which it is broken. */
  gap?: number;
}

function linearAxis(values: number[], pixels: [number, number]): Axis {
  const [least = 0, most = 1] = extent(values);
  const room = (most - least || Math.abs(most) || 1) * 0.04;
  const at = scaleLinear([least - room, most + room], pixels);
  const label = at.tickFormat(6, most >= 1e5 ? "~s" : undefined);
  return { at, ticks: at.ticks(6).map((tick) => [tick, label(tick)]) };
}

/** In powers of two, with K for 1,024, if the values span enough of those. */
function costAxis(values: number[], pixels: [number, number]): Axis {
  const [least = 0, most = 0] = extent(values);
  if (least === 0 && most > 0) return withZeroApart(values, pixels);
  if (least < 1 || most < 6 * least) return linearAxis(values, pixels);
  const [low, high] = [least / 1.12, most * 1.12];
  const step = Math.ceil((Math.log2(high / low) * 44) / (pixels[1] - pixels[0]));
  const ticks = range(Math.ceil(Math.log2(low)), Math.log2(high), step).map(
    (power): [number, string] => [
      2 ** power,
      `${2 ** (power % 10)}${" KMGTP"[Math.floor(power / 10)]}`.trim(),
    ],
  );
  return { at: scaleLog([low, high], pixels), ticks };
}

/** A logarithmic axis has no place for 0, which is what a design that does not drain costs. */
function withZeroApart(values: number[], [left, right]: [number, number]): Axis {
  const rest = costAxis(values.filter(Boolean), [left + ZERO_ROOM, right]);
  return {
    at: (value) => (value ? rest.at(value) : left + ZERO_INSET),
    ticks: [[0, "0"], ...rest.ticks.filter(([tick]) => tick > 0)],
    gap: left + 2 * ZERO_INSET,
  };
}

function marker({ number }: Series, x: number, y: number, size: number): SVGPathElement {
  const d = symbol(MARKERS[number % MARKERS.length], size)();
  return svg("path", {
    d,
    transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})`,
    fill: seriesColour(number),
  });
}

function legendOf(
  all: Series[],
  left: number,
  width: number,
): { items: SVGElement[]; lines: number } {
  let [x, lines] = [left, 0];
  const items = all
    .filter(({ name }) => name)
    .map((series) => {
      const name = shortened(series.name, Math.floor((width - left - 20) / textWidth("x")));
      const size = textWidth(name) + 30;
      if (!lines || x + size > width) [x, lines] = [left, lines + 1];
      const [from, y] = [x, PLOT_HEIGHT + (lines - 0.5) * LEGEND_LINE];
      x += size;
      return svg(
        "g",
        { class: "key" },
        marker(series, from + 5, y, 46),
        svg("text", { x: from + 15, y, dy: "0.35em" }, name),
      );
    });
  return { items, lines };
}

function gridOf(x: Axis, y: Axis, left: number, right: number): SVGElement {
  const bottom = PLOT_HEIGHT - MARGIN.bottom;
  const upright = x.ticks.map(([tick, label]) => [
    svg("line", { class: "grid", x1: x.at(tick), x2: x.at(tick), y1: MARGIN.top, y2: bottom }),
    svg("text", { class: "tick", x: x.at(tick), y: bottom + 16, "text-anchor": "middle" }, label),
  ]);
  const level = y.ticks.map(([tick, label]) => [
    svg("line", { class: "grid", x1: left, x2: right, y1: y.at(tick), y2: y.at(tick) }),
    svg(
      "text",
      { class: "tick", x: left - 6, y: y.at(tick), dy: "0.35em", "text-anchor": "end" },
      label,
    ),
  ]);
  return svg(
    "g",
    {},
    upright,
    level,
    svg("path", { class: "frame", d: `M${left} ${MARGIN.top}V${bottom}H${right}` }),
    x.gap && svg("path", { class: "gap", d: `M${x.gap} ${bottom + 5}l4 -10m1 10l4 -10` }),
  );
}

function frontOf(series: Series, x: Axis, y: Axis, { score: column }: Choices): SVGElement {
  const front = series.marks.filter(({ onFront }) => onFront);
  const steps = line<Mark>(
    ({ cost }) => x.at(cost),
    ({ score }) => y.at(score),
  ).curve(curveStepAfter);
  const spreads = front.map(({ row, cost, score }) => {
    const spread = numberOf(row, `${column}_sd`);
    return spread ? `M${x.at(cost)} ${y.at(score - spread)}V${y.at(score + spread)}` : "";
  });
  const d = `${steps(front)}${spreads.join("")}`;
  return svg("path", { class: "front", d, stroke: seriesColour(series.number) });
}

/** Those on a front lie on top. */
function pointsOf(all: Series[], x: Axis, y: Axis, choices: Choices): SVGElement[] {
  return all
    .flatMap((series) => series.marks.map((mark, at) => ({ series, mark, at })))
    .sort((a, b) => Number(a.mark.onFront) - Number(b.mark.onFront))
    .map(({ series, mark, at }) => {
      const point = marker(series, x.at(mark.cost), y.at(mark.score), mark.onFront ? 50 : 24);
      point.classList.add(mark.onFront ? "on-front" : "beaten");
      const spread = numberOf(mark.row, `${choices.score}_sd`);
      return pickable(point, choices, mark.row, {
        focus: mark.onFront ? `point ${series.name} ${at}` : undefined,
        remark: spread
          ? `± ${formatValue(choices.study, choices.score, spread)} over seeds`
          : undefined,
      });
    });
}

const ringAround = ({ cost, score }: Mark, x: Axis, y: Axis): SVGElement =>
  svg("circle", { class: "ring unsaved", cx: x.at(cost), cy: y.at(score), r: 8 });

export function scatterPlot(all: Series[], choices: Choices, width: number): SVGSVGElement {
  const marks = all.flatMap((series) => series.marks);
  const bottom = PLOT_HEIGHT - MARGIN.bottom;
  const y = linearAxis(
    marks.flatMap(({ row, score, onFront }) => {
      const spread = (onFront && numberOf(row, `${choices.score}_sd`)) || 0;
      return [score - spread, score + spread];
    }),
    [bottom, MARGIN.top],
  );
  const left = 32 + Math.max(0, ...y.ticks.map(([, label]) => textWidth(label)));
  const right = width - MARGIN.right;
  const x = costAxis(
    marks.map(({ cost }) => cost),
    [left, right],
  );
  const legend = legendOf(all, left, width);
  const subject = subjectOf(
    choices,
    marks.map(({ row }) => row),
  );
  const hasBars = marks.some(({ row, onFront }) => onFront && row[`${choices.score}_sd`]);
  return plotOf(
    [
      `${labelOf(choices.score)} against ${labelOf(choices.cost)}`,
      hasBars ? `${subject}. Bars: ±1 standard deviation over seeds.` : subject,
    ],
    width,
    PLOT_HEIGHT + legend.lines * LEGEND_LINE,
    gridOf(x, y, left, right),
    xTitle(titleOf(choices.cost), (left + right) / 2, PLOT_HEIGHT - 7),
    yTitle(titleOf(choices.score), (MARGIN.top + bottom) / 2),
    all.map((series) => frontOf(series, x, y, choices)),
    pointsOf(all, x, y, choices),
    marks.filter(({ row }) => choices.picked.includes(row)).map((mark) => ringAround(mark, x, y)),
    legend.items,
  );
}
