// Says what the colours stand for, and how far the picture can be trusted.
import type { Chart, LegendKey, Shares } from "hotloop/results";
import { isReport } from "../../core/ask";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { legend } from "../../parts/pieces";
import { lengthText } from "./clock";
import { lengthOf } from "./data";
import type { Query } from "./loader";
import { type Layer, keysOf } from "./marks";
import { linkTo } from "./names";
import { OTHER_SLOT, type Palette, REST_SLOT, slotColour } from "./palette";
import { type Run, type Scene, filtersCode, ownRows } from "./scene";

/** With fewer columns in view than this, a report's picture is plainly coarse. */
const FEWEST_COLUMNS = 200;
const LEAST_COLOURED = 0.15;

/** What the legend lists. */
export interface Listing {
  /** The heaviest first. Undefined stands for those that are too light to have a name. */
  keys: (LegendKey | undefined)[];
  /** With one in `named` for each key. A report has them only for the ranges that it stored. */
  shares?: Shares;
}

export function listingOf({ visible, filters }: Query, charts: Chart[], layers: Layer[]): Listing {
  const isUnfiltered = !filters.thread && !filtersCode(filters);
  const fits = ({ shares }: Chart): boolean =>
    isUnfiltered && shares.from === visible.from && shares.to === visible.to;
  const chart = isReport ? charts.find(fits) : charts[0];
  if (!chart) return { keys: keysOf(layers, filters.thread) };
  return { keys: chart.shares.named.map(([key]) => chart.keys[key]), shares: chart.shares };
}

export function legendOf(
  { colouring, filters }: Query,
  { keys, shares }: Listing,
  palette: Palette,
): Child {
  const isNamed = (key: LegendKey | undefined): key is LegendKey =>
    Boolean(key && (!key.loop || palette.slotOf(key) < OTHER_SLOT));
  // The picture tells loops from paths alone, and the statistics count them exactly.
  const about = (text: string): string =>
    colouring === "loop" && !text.startsWith("<") ? `≈${text}` : text;
  const entry = (colour: string, name: Child, share: number | undefined): [string, Child] => [
    colour,
    [
      el("span", { class: "name" }, name),
      el("span", { class: "muted" }, share !== undefined && about(format.share(share))),
    ],
  ];
  const entries = keys.flatMap((key, at) =>
    isNamed(key) ? [entry(palette.colourOf(key), linkTo(key), shares?.named[at]?.[1])] : [],
  );
  if (shares ? shares.other : keys.some((key) => !isNamed(key) && !palette.hides(key)))
    entries.push(entry(slotColour(OTHER_SLOT), `other ${colouring}s`, shares?.other));
  const rest = [filtersCode(filters) && "filtered out", colouring !== "state" && "in no path"]
    .filter(Boolean)
    .join(", or ");
  if (rest && shares?.rest !== 0) entries.push(entry(slotColour(REST_SLOT), rest, shares?.rest));
  return legend(entries);
}

/** Says why a picture is mostly grey. */
function flatness({ colouring, filters }: Scene, { shares }: Listing): string | false {
  if (!shares || colouring === "state" || filtersCode(filters)) return false;
  return (
    shares.other > 0 &&
    shares.named_total < LEAST_COLOURED &&
    `No ${colouring} stands out: the ${shares.named.length} heaviest hold ${format.share(shares.named_total)}. Zoom in or filter to colour others, or see Calls.`
  );
}

function thinning(charts: Chart[]): string | false {
  const thinned = charts.find((chart) => (chart.arrows?.length ?? 0) < (chart.arrow_count ?? 0));
  if (!thinned) return false;
  return charts.length > 1
    ? "Only some arrows are drawn."
    : `${format.count(thinned.arrows?.length)} of ${format.count(thinned.arrow_count)} arrows are drawn.`;
}

export function caveatsOf(run: Run, scene: Scene, layers: Layer[], listing: Listing): string {
  const charts = layers.map(({ held }) => held);
  const step = Math.max(0, ...charts.filter(({ cells }) => cells).map((chart) => chart.step));
  const byState = scene.colouring === "state";
  return [
    flatness(scene, listing),
    scene.colouring === "loop" &&
      listing.shares &&
      "Shares marked ≈ leave out the first and last trips of each entry. Hottest loops counts those.",
    !byState &&
      charts.some(({ spans }) => spans) &&
      "Each box ends in a branch: T is taken, N not taken, c a call, r a return, j a jump, i an indirect one.",
    isReport &&
      step * FEWEST_COLUMNS > lengthOf(scene.visible) &&
      `This report holds nothing finer than ${lengthText(run.clock, step)}; hotloop view zooms on.`,
    isReport &&
      filtersCode(scene.filters) &&
      (byState
        ? "A report's states are not filtered by code."
        : "A report's filters find only the heaviest loops and paths."),
    scene.page !== undefined &&
      `${format.count(scene.rows.length)} of ${format.count(ownRows(run).length)} threads are drawn; the Rows menu has the others. The figures are of them all.`,
    thinning(charts),
    byState &&
      run.clock === "instructions" &&
      "Threads ran one at a time while this was recorded, so a wait's length says nothing of contention.",
  ]
    .filter(Boolean)
    .join(" ");
}
