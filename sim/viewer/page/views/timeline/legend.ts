// Says what the colours stand for, and how far the picture can be trusted.
import { isReport } from "../../core/ask";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { SERIES_COLOURS } from "../../core/theme";
import { legend } from "../../parts/pieces";
import { lengthText } from "./clock";
import { lengthOf } from "./data";
import type { Layer, Total } from "./marks";
import { linkTo } from "./names";
import { OTHER_SLOT, type Palette, REST_SLOT, slotColour } from "./palette";
import { MOST_ROWS, type Run, type Scene, filtersCode } from "./scene";

/** With fewer columns in view than this, a report's picture is plainly coarse. */
const FEWEST_COLUMNS = 200;
const LEAST_COLOURED = 0.15;

const sum = (some: Total[]): number => some.reduce((total, { amount }) => total + amount, 0);

export function legendOf(scene: Scene, [totals, all]: [Total[], number], palette: Palette): Child {
  const shown = totals.filter(({ key }) => !palette.hides(key));
  const isNamed = ({ key }: Total): boolean =>
    Boolean(key && (!key.loop || palette.slotOf(key) < OTHER_SLOT));
  // The picture tells loops from paths alone, and the statistics count them exactly.
  const about = (text: string): string =>
    scene.colouring === "loop" && !text.startsWith("<") ? `≈${text}` : text;
  const entry = (colour: string, name: Child, amount: number): [string, Child][] =>
    amount > all * 1e-9
      ? [
          [
            colour,
            [
              el("span", { class: "name" }, name),
              el("span", { class: "muted" }, about(format.share(amount / all))),
            ],
          ],
        ]
      : [];
  const rest =
    scene.colouring === "state"
      ? "filtered out"
      : filtersCode(scene.filters)
        ? "filtered out, or in no path"
        : "in no path";
  return legend([
    ...shown
      .filter(isNamed)
      .flatMap(({ key, amount }) => entry(palette.colourOf(key), key && linkTo(key), amount)),
    ...entry(
      slotColour(OTHER_SLOT),
      `other ${scene.colouring}s`,
      sum(shown.filter((total) => !isNamed(total))),
    ),
    ...entry(slotColour(REST_SLOT), rest, all - sum(shown)),
  ]);
}

/** Says why a picture is mostly grey. */
function flatness(scene: Scene, [totals, all]: [Total[], number]): string | false {
  if (scene.colouring === "state" || filtersCode(scene.filters)) return false;
  const named = totals.filter(({ key }) => key);
  const coloured = sum(named.slice(0, SERIES_COLOURS)) / all;
  return (
    named.length > SERIES_COLOURS &&
    coloured < LEAST_COLOURED &&
    `No ${scene.colouring} stands out: the ${SERIES_COLOURS} heaviest hold ${format.share(coloured)}. Zoom in or filter to colour others, or see Calls.`
  );
}

export function caveatsOf(
  run: Run,
  scene: Scene,
  layers: Layer[],
  totals: [Total[], number],
): string {
  const charts = layers.map(({ held }) => held);
  const step = Math.max(0, ...charts.filter(({ cells }) => cells).map((chart) => chart.step));
  const drawn = charts.reduce((sum, { arrows }) => sum + (arrows?.length ?? 0), 0);
  const arrows = charts.reduce((sum, chart) => sum + (chart.arrow_count ?? 0), 0);
  const byState = scene.colouring === "state";
  return [
    flatness(scene, totals),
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
    scene.rows.length === MOST_ROWS &&
      `Only the first ${MOST_ROWS} threads have a row; the Thread menu has them all.`,
    drawn < arrows && `${format.count(drawn)} of ${format.count(arrows)} arrows are drawn.`,
    byState &&
      run.clock === "instructions" &&
      "Threads ran one at a time while this was recorded, so a wait's length says nothing of contention.",
  ]
    .filter(Boolean)
    .join(" ");
}
