// A score over two parameters. A cell that several designs share shows the best of them.
import { extent, flatGroup, greatest, groups, range } from "d3-array";
import { lab } from "d3-color";
import { interpolateLab, piecewise } from "d3-interpolate";
import { scaleBand, scaleLinear } from "d3-scale";
import { svg } from "../../core/dom";
import { colour } from "../../core/theme";
import { type Choices, byScore, subjectOf } from "./choices";
import { PLOT_HEIGHT, pickable, plotOf, shortened, textWidth, xTitle, yTitle } from "./marks";
import { type Row, labelOf, numberOf, signOf, formatValue, textOf, valuesOf } from "./study";

const MARGIN = { top: 8, right: 76, bottom: 42 };
const LEAST_ROW_HEIGHT = 14;
const RAMP_STEPS = 32;

export interface Cell {
  x: string;
  y: string;
  best: Row;
  value: number;
  count: number;
}

/**
 * The designs that one map can compare: the largest group that is alike in those columns.
 * A mean that lacks some trace is comparable with none.
 */
export function comparable({ designs, score }: Choices, alikeIn: string[]): Row[] {
  const scored = designs.filter(
    (row) => numberOf(row, score) !== undefined && !row.failed && !row.missing,
  );
  const kinds = groups(scored, (row) => JSON.stringify(alikeIn.map((column) => row[column])));
  return greatest(kinds, ([, rows]) => rows.length)?.[1] ?? [];
}

export function cellsOf(scored: Row[], choices: Choices, across: string, up: string): Cell[] {
  return flatGroup(
    scored,
    (row) => textOf(row, across),
    (row) => textOf(row, up),
  ).flatMap(([x, y, rows]) => {
    const [best] = rows.sort(byScore(choices));
    return best
      ? { x, y, best, value: numberOf(best, choices.score) ?? 0, count: rows.length }
      : [];
  });
}

/** From 0, the worst, to 1. Lightness alone tells them apart. */
const heatColour = (merit: number): string =>
  piecewise(interpolateLab, ["heat-0", "heat-1", "heat-2"].map(colour))(merit) as string;

/** The best is at the top. */
function rampOf(left: number, bottom: number, worst: string, best: string): SVGElement {
  const height = (bottom - MARGIN.top) / RAMP_STEPS;
  const steps = range(RAMP_STEPS).map((step) => {
    const fill = heatColour(1 - step / (RAMP_STEPS - 1));
    return svg("rect", {
      x: left,
      y: MARGIN.top + step * height,
      width: 10,
      height: height + 0.6,
      fill,
    });
  });
  const label = (text: string, y: number): SVGElement =>
    svg("text", { class: "tick", x: left + 15, y }, text);
  return svg("g", {}, steps, label(best, MARGIN.top + 9), label(worst, bottom));
}

export function heatMap(
  cells: Cell[],
  choices: Choices,
  [across, up]: [string, string],
  width: number,
): SVGSVGElement {
  const { study, score, designs } = choices;
  const [columns, rows] = [valuesOf(designs, across), valuesOf(designs, up)];
  const height = Math.max(PLOT_HEIGHT, MARGIN.top + MARGIN.bottom + rows.length * LEAST_ROW_HEIGHT);
  const left = 32 + Math.max(...rows.map((name) => textWidth(shortened(name, 24))));
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = scaleBand(columns, [left, right]);
  const y = scaleBand(rows, [bottom, MARGIN.top]);
  const [least = 0, most = 0] = extent(cells, ({ value }) => value);
  const [worst, best] = signOf(study, score) > 0 ? [least, most] : [most, least];
  const shade = scaleLinear([worst, best], [0, 1]);
  const spelt = (value: number): string => formatValue(study, score, value);

  const boxes = cells.map((cell) => {
    const fill = heatColour(shade(cell.value));
    const [w, h, text] = [x.bandwidth(), y.bandwidth(), spelt(cell.value)];
    const ink = lab(fill).l > 52 ? "#000" : "#fff";
    const box = svg(
      "g",
      { class: "cell", transform: `translate(${x(cell.x)} ${y(cell.y)})` },
      svg("rect", { x: 1, y: 1, width: Math.max(1, w - 2), height: h - 2, rx: 2, fill }),
      textWidth(text) + 2 < w && svg("text", { x: w / 2, y: h / 2, dy: "0.35em", fill: ink }, text),
    );
    const remark = cell.count > 1 ? `The best of ${cell.count} designs here` : undefined;
    return pickable(box, choices, cell.best, { focus: `cell ${cell.x} ${cell.y}`, remark });
  });

  const every = Math.ceil(Math.min(44, Math.max(...columns.map(textWidth)) + 6) / x.bandwidth());
  const letters = Math.floor((every * x.bandwidth()) / textWidth("x"));
  const below = columns
    .filter((_, at) => at % every === 0)
    .map((name) => {
      const place = {
        x: (x(name) ?? 0) + x.bandwidth() / 2,
        y: bottom + 16,
        "text-anchor": "middle",
      };
      return svg("text", { class: "tick", ...place }, shortened(name, letters));
    });
  const beside = rows.map((name) => {
    const place = { x: left - 6, y: (y(name) ?? 0) + y.bandwidth() / 2, "text-anchor": "end" };
    return svg("text", { class: "tick", dy: "0.35em", ...place }, shortened(name, 24));
  });
  return plotOf(
    [
      `${labelOf(score)} over ${across} and ${up}`,
      subjectOf(
        choices,
        cells.map(({ best }) => best),
      ),
    ],
    width,
    height,
    [below, beside, boxes],
    xTitle(across, (left + right) / 2, height - 7),
    yTitle(up, (MARGIN.top + bottom) / 2),
    rampOf(right + 12, bottom, spelt(worst), spelt(best)),
    svg("text", { x: width - 2, y: height - 7, "text-anchor": "end" }, labelOf(score)),
  );
}
