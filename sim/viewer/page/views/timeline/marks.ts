// Reads cells and spans alike, from the charts that are held, as amounts of keys in ranges of time.
import type { Chart, LegendKey, TimeGrid } from "hotloop/results";
import { HIDDEN, type Range, type Site, intersection, lengthOf, rangeOf } from "./data";

/** The part of a chart that is in use. */
export interface Layer<Held = Chart> {
  held: Held;
  range: Range;
}

export interface Mark extends Range {
  row: number;
  /** The time in which the row was running or alive. */
  all: number;
  /** Keys' numbers and their amounts, in turn. */
  pairs: number[];
  site?: Site | undefined;
}

/** Covers a range with what is held, taking each part from the first that reaches it. */
export function layersOf<Held extends TimeGrid>(
  range: Range,
  held: readonly Held[],
): Layer<Held>[] {
  const [first, ...rest] = held;
  if (!first || lengthOf(range) <= 0) return [];
  const middle = intersection(range, rangeOf(first));
  if (lengthOf(middle) <= 0) return layersOf(range, rest);
  return [
    ...layersOf({ from: range.from, to: middle.from }, rest),
    { held: first, range: middle },
    ...layersOf({ from: middle.to, to: range.to }, rest),
  ];
}

const marksOfChart = new WeakMap<Chart, Mark[]>();

function readMarks(chart: Chart): Mark[] {
  const cells = (chart.cells ?? []).map(([column, width, row, all, ...pairs]): Mark => {
    const from = chart.from + column * chart.step;
    const widened = pairs.map((value, i) => (i % 2 ? value * width : value));
    return { from, to: from + width * chart.step, row, all: all * width, pairs: widened };
  });
  const spans = (chart.spans ?? []).map(([to, all, row, key, site, ...others]): Mark => {
    const own = others.reduce((left, value, i) => (i % 2 ? left - value : left), all);
    return {
      from: to - all,
      to,
      row,
      all,
      pairs: [key, own, ...others],
      site: chart.sites?.[site],
    };
  });
  return [...cells, ...spans];
}

/** The marks that touch the layer's range. Those of a row are in order of time. */
export function marksOf({ held, range }: Layer): Mark[] {
  const marks = marksOfChart.get(held) ?? readMarks(held);
  marksOfChart.set(held, marks);
  return marks.filter((mark) => mark.to > range.from && mark.from < range.to);
}

export function forEachAmount(mark: Mark, visit: (key: number, amount: number) => void): void {
  for (let i = 0; i < mark.pairs.length; i += 2) visit(mark.pairs[i] ?? 0, mark.pairs[i + 1] ?? 0);
}

/** The keys on one row or on all, by how much of the picture they fill. Undefined is OTHER. */
export function keysOf(layers: Layer[], row: number | undefined): (LegendKey | undefined)[] {
  const areas = new Map<string | undefined, { key: LegendKey | undefined; area: number }>();
  for (const layer of layers)
    for (const mark of marksOf(layer).filter((each) => !row || each.row === row)) {
      const part = lengthOf(intersection(mark, layer.range)) / lengthOf(mark) || 0;
      forEachAmount(mark, (number, amount) => {
        const key = layer.held.keys[number];
        if (number !== HIDDEN)
          areas.set(key?.id, { key, area: (areas.get(key?.id)?.area ?? 0) + part * amount });
      });
    }
  return [...areas.values()].sort((a, b) => b.area - a.area).map(({ key }) => key);
}
