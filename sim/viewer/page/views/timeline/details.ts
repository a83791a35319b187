// What the tooltip says about a point of the timeline.
import type { History, LegendKey } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { facts, swatch } from "../../parts/pieces";
import type { Placed } from "./arrows";
import { lengthText, rangeText } from "./clock";
import { HIDDEN, type Site, WHOLE, columnAt, lengthOf } from "./data";
import { EVENTS } from "./canvas";
import { LEAST_TELLING_STEP } from "./lanes";
import { type Layer, type Mark, forEachAmount, marksOf } from "./marks";
import { nameOf, placeOf } from "./names";
import type { Palette } from "./palette";
import type { Run } from "./scene";

const MOST_LINES = 8;

type Fact = [Child, Child];

const heading = (...text: Child[]): HTMLElement => el("strong", {}, text);

const rowLabel = (run: Run, row: number): string =>
  run.rows.find(({ id }) => id === row)?.label ?? "";

function siteFacts(site: Site): Fact[] {
  const place: Fact = ["in", placeOf(site)];
  if ("pc" in site)
    return [["branch", `${site.kind} at ${site.pc}`], place, ["next", [site.to, " ", site.next]]];
  const waker: Fact[] = site.woken_by ? [["let go by", site.woken_by]] : [];
  return [["waits for", site.object], ...(site.label ? [place] : []), ...waker];
}

function describeSpan(run: Run, mark: Mark, key: LegendKey | undefined, palette: Palette): Child {
  const number = mark.pairs[0];
  const kind = key?.loop ? (key.outcomes === undefined ? "loop" : "path") : "state";
  const owner: Fact[] =
    key && number !== HIDDEN ? [[kind, [swatch(palette.colourOf(key)), nameOf(key)]]] : [];
  return [
    heading(rowLabel(run, mark.row), ", ", rangeText(run.clock, mark)),
    facts([
      ...owner,
      ...(mark.site ? siteFacts(mark.site) : []),
      ["length", lengthText(run.clock, lengthOf(mark))],
    ]),
  ];
}

/** Of the span or the cell in which a stretch ends. Also gives the key that has most of that. */
export function describeRow(
  run: Run,
  row: number,
  layers: Layer[],
  palette: Palette,
): [Child, LegendKey | undefined] {
  const layer = layers.at(-1);
  const mark = layer && marksOf(layer).findLast((each) => each.row === row);
  if (!layer || !mark) return [null, undefined];
  if (layer.held.spans && mark.pairs.length === 2) {
    const key = layer.held.keys[mark.pairs[0] ?? HIDDEN];
    return [describeSpan(run, mark, key, palette), key];
  }
  const parts: { key: LegendKey | undefined; amount: number }[] = [];
  forEachAmount(mark, (number, amount) => {
    const key = layer.held.keys[number];
    if (amount && number !== HIDDEN && !palette.hides(key)) parts.push({ key, amount });
  });
  parts.sort((a, b) => b.amount - a.amount);
  const lines = parts
    .slice(0, MOST_LINES)
    .map(({ key, amount }): Fact => [
      lengthText(run.clock, amount),
      [swatch(palette.colourOf(key)), key ? nameOf(key) : "others"],
    ]);
  const all: Fact = [lengthText(run.clock, mark.all), "in all"];
  return [
    [heading(rowLabel(run, row), ", ", rangeText(run.clock, mark)), facts([...lines, all])],
    parts.find(({ key }) => key)?.key,
  ];
}

export function describeArrow(run: Run, { arrow, chart }: Placed): Child {
  const [start, end, from, to, key, what] = arrow;
  const isMessage = typeof what === "number";
  const kind = chart.keys[key]?.id === "lock" ? "Lock handed over" : "Wake-up";
  return [
    heading(isMessage ? "Message" : kind),
    facts([
      ["from", rowLabel(run, from)],
      ["to", rowLabel(run, to)],
      isMessage ? ["size", format.bytes(what)] : ["through", what],
      ["took", lengthText(run.clock, end - start)],
    ]),
  ];
}

export function describeEpoch(history: History, time: number): Child {
  const column = columnAt(history, time);
  const epoch = history.epochs[column];
  if (!epoch) return null;
  const from = history.from + column * history.step;
  const share = (parts: number | null): string =>
    format.share(parts === null ? null : parts / WHOLE);
  const recent_overlap: Fact[] =
    history.step >= LEAST_TELLING_STEP
      ? [["with this stretch (shaded)", share(epoch.recent_overlap)]]
      : [];
  return [
    heading("Detector, ", rangeText("instructions", { from, to: from + history.step })),
    facts([
      ["overlap with the run so far (line)", share(epoch.overlap)],
      ...recent_overlap,
      ...EVENTS.map((name): Fact => [name, format.count(epoch[name])]),
    ]),
  ];
}
