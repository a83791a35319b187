// The histogram of a loop's trip counts.
import { max } from "d3-array";
import { scaleBand, scaleLinear } from "d3-scale";
import type { TripCount } from "hotloop/results";
import { svg } from "../../core/dom";
import * as format from "../../core/format";
import { colour } from "../../core/theme";
import { facts } from "../../parts/pieces";
import { withTooltip } from "../../parts/tooltip";

const HEIGHT = 164;
const MARGIN = { top: 8, right: 6, bottom: 34, left: 40 };
const WIDEST_BAR = 56;

function rangeOf({ from, to }: TripCount, formatValue: (trips: number) => string): string {
  return from === to ? formatValue(from) : `${formatValue(from)}–${formatValue(to)}`;
}

export function drawTrips(histogram: TripCount[], width: number): SVGSVGElement {
  const [base, right] = [HEIGHT - MARGIN.bottom, width - MARGIN.right];
  const x = scaleBand(histogram, [MARGIN.left, right]).padding(0.15);
  const highest = max(histogram, ({ share }) => share) ?? 0;
  const y = scaleLinear([0, highest], [base, MARGIN.top]).nice(3);
  const grid = y
    .ticks(3)
    .map((tick) => [
      svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { class: "tick end", x: MARGIN.left - 6, y: y(tick) + 4 }, percent(tick)),
    ]);
  const formatValue = (trips: number): string =>
    (trips < 1e5 ? format.count : format.compact)(trips);
  const names = histogram.map(({ from, to }) => `${from < to ? "≤" : ""}${formatValue(to)}`);
  let free = 0; // where the last name ended
  const bars = histogram.map((bucket, at) => {
    const [middle, breadth] = [(x(bucket) ?? 0) + x.bandwidth() / 2, x.bandwidth()];
    const thick = Math.min(WIDEST_BAR, breadth);
    const height = Math.max(1, base - y(bucket.share));
    const shape = { x: middle - thick / 2, y: base - height, width: thick, height };
    const reach = 3.2 * (names[at]?.length ?? 0) + 3;
    const fits = middle - reach >= free && middle + reach <= width + 3;
    if (fits) free = middle + reach;
    const about = facts([
      ["trips", rangeOf(bucket, format.count)],
      ["entries", `${format.count(bucket.entries)} (${format.share(bucket.share)})`],
    ]);
    const target = { x: x(bucket), y: MARGIN.top, width: breadth, height: base - MARGIN.top };
    return [
      svg("rect", { ...shape, fill: colour("muted"), "data-trips": rangeOf(bucket, String) }),
      withTooltip(svg("rect", { ...target, class: "unsaved", fill: "transparent" }), () => about),
      fits && svg("text", { class: "tick", x: middle, y: base + 14 }, names[at]),
    ];
  });
  const spoken = histogram.map(
    (each) => `${each.entries} entries of ${rangeOf(each, String)} trips`,
  );
  return svg(
    "svg",
    { class: "plot trips", width, height: HEIGHT, role: "img", "aria-label": spoken.join(", ") },
    grid,
    bars,
    svg(
      "text",
      { class: "tick", x: (MARGIN.left + right) / 2, y: HEIGHT - 3 },
      "Share of entries, by their number of trips",
    ),
  );
}

function percent(fraction: number): string {
  return `${Math.round(100 * fraction)}%`;
}
