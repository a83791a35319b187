// True against detected share on logarithmic axes. Paths without an entry lie in a band below.
import { extent, min } from "d3-array";
import { type ScaleLogarithmic, scaleLog } from "d3-scale";
import type { Accuracy, AccuracyPath } from "hotloop/results";
import { type Child, svg } from "../../core/dom";
import * as format from "../../core/format";
import { facts } from "../../parts/pieces";
import { withTooltip } from "../../parts/tooltip";
import { colourOfCause } from "./causes";

const HEIGHT = 430;
const LABEL_WIDTH = 52;
const MARGIN = { top: 10, right: 24, bottom: 38, left: 74 };
const BAND = { height: 44, gap: 8 };
const BASE = HEIGHT - MARGIN.bottom;

type Scale = ScaleLogarithmic<number, number>;

/** Small shares need more than one decimal. */
export const fineShare = (share: number): string =>
  `${(100 * share).toLocaleString("en-US", { maximumSignificantDigits: 3 })}%`;

export function aboutPath(path: AccuracyPath): HTMLElement {
  const detected = `${format.count(path.estimate)} (${fineShare(path.detected_share)})`;
  return facts([
    ["path", `${path.id.slice(0, 8)} in ${path.label} at ${path.where}`],
    ["true", `${format.count(path.weight)} (${fineShare(path.share)}), rank ${path.rank}`],
    ["detected", path.estimate ? detected : "missed"],
    ["loss", path.cause ? `${fineShare(path.share_of_loss)} of all, by ${path.cause}` : "none"],
  ]);
}

function decadesOf(scale: Scale): number[] {
  const [low = 0, high = 0] = scale.domain().map(Math.log10);
  const first = Math.ceil(low);
  const powers = Array.from({ length: Math.floor(high) - first + 1 }, (_, at) => first + at);
  return powers.length > 1 ? powers.map((power) => 10 ** power) : scale.ticks(4);
}

function drawAxes(x: Scale, y: Scale, width: number): Child {
  const [left, right, floor] = [MARGIN.left, width - MARGIN.right, BASE - BAND.height - BAND.gap];
  const text = (anchor: string, at: object, words: string): Child =>
    svg("text", { class: "tick", "text-anchor": anchor, ...at }, words);
  const band = { x: left, y: BASE - BAND.height, width: right - left, height: BAND.height };
  const upright = `translate(12,${(MARGIN.top + floor) / 2}) rotate(-90)`;
  const isCrowded = x(10) - x(1) < LABEL_WIDTH;
  return [
    svg("rect", { class: "band", ...band, rx: 4 }),
    decadesOf(x).map((tick, at) => [
      svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: MARGIN.top, y2: floor }),
      svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      !(isCrowded && at % 2) && text("middle", { x: x(tick), y: BASE + 15 }, fineShare(tick)),
      text("end", { x: left - 6, y: y(tick) + 4 }, fineShare(tick)),
    ]),
    svg("line", { class: "exact", x1: left, y1: floor, x2: right, y2: MARGIN.top }),
    text("end", { x: left - 6, y: BASE - BAND.height / 2 + 4 }, "missed"),
    text("middle", { x: (left + right) / 2, y: HEIGHT - 4 }, "True share"),
    text("middle", { transform: upright }, "Detected share"),
  ];
}

/** Spreads the missed paths over the band, each always to the same place. */
const scatter = ({ id }: AccuracyPath): number =>
  BASE - 6 - ((BAND.height - 12) * parseInt(id.slice(0, 2), 16)) / 255;

export interface Selection {
  path: AccuracyPath | undefined;
  cause: string | undefined;
  select: (path: AccuracyPath) => void;
}

/** A long tail of paths that are too light to be caught would squeeze the rest into a corner. */
function plottedOf({ paths }: Accuracy, selection: Selection): AccuracyPath[] {
  const floor = (min(paths, (path) => path.detected_share || undefined) ?? 0) / 100;
  return paths.filter((path) => path.share >= floor || path.estimate || path === selection.path);
}

export function drawPlot(accuracy: Accuracy, selection: Selection, width: number): SVGSVGElement {
  const plotted = plottedOf(accuracy, selection);
  const shares = plotted.flatMap((path) => [path.share, path.detected_share]);
  const [least = 1, most = 1] = extent(shares.filter((share) => share > 0));
  const domain = [least / 1.4, most * 1.4];
  const x = scaleLog(domain, [MARGIN.left, width - MARGIN.right]);
  const y = scaleLog(domain, [BASE - BAND.height - BAND.gap, MARGIN.top]);
  const centre = (path: AccuracyPath) => ({
    cx: x(path.share).toFixed(1),
    cy: (path.estimate ? y(path.detected_share) : scatter(path)).toFixed(1),
  });
  const points = plotted.toReversed().map((path) => {
    const point = svg("circle", {
      ...centre(path),
      r: 3.5,
      class: selection.cause && selection.cause !== path.cause ? "point faint" : "point",
      fill: colourOfCause(accuracy, path.cause),
      "data-path": path.id,
      click: () => selection.select(path),
    });
    return withTooltip(point, () => aboutPath(path));
  });
  const label = "Detected against true share of each path; the table below has the same figures";
  return svg(
    "svg",
    { class: "plot truth", width, height: HEIGHT, role: "img", "aria-label": label },
    drawAxes(x, y, width),
    points,
    selection.path && svg("circle", { ...centre(selection.path), r: 7, class: "ring unsaved" }),
    drawKey(accuracy),
  );
}

/** Inside the plot, so that it is saved with it. Few paths are overcounted enough to lie here. */
function drawKey(accuracy: Accuracy): Child {
  const causes = [...accuracy.causes.map(({ cause }) => cause), null];
  const plotted = causes.filter((cause) => accuracy.paths.some((path) => path.cause === cause));
  return plotted.map((cause, at) => {
    const [x, y] = [MARGIN.left + 14, MARGIN.top + 12 + 16 * at];
    return [
      svg("rect", {
        x: x - 4,
        y: y - 4,
        width: 9,
        height: 9,
        fill: colourOfCause(accuracy, cause),
      }),
      svg("text", { x: x + 10, y: y + 4 }, cause ?? "no loss"),
    ];
  });
}
