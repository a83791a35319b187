// Reads cells and spans alike, from the charts that are held, as amounts of keys in ranges of time.
import { type Chart, type Range, type Site, intersection, lengthOf, rangeOf } from "./data";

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

/** The near one wherever it reaches, and the whole one on either side. */
export function layersOf<Held extends Parameters<typeof rangeOf>[0]>(
  visible: Range,
  whole: Held | undefined,
  near: Held | undefined,
): Layer<Held>[] {
  const middle = near && intersection(visible, rangeOf(near));
  if (!near || !middle || lengthOf(middle) <= 0)
    return whole ? [{ held: whole, range: visible }] : [];
  const sides = [
    { from: visible.from, to: middle.from },
    { from: middle.to, to: visible.to },
  ].filter((range) => lengthOf(range) > 0);
  return [
    { held: near, range: middle },
    ...(whole ? sides.map((range) => ({ held: whole, range })) : []),
  ];
}

const marksOfChart = new WeakMap<Chart, Mark[]>();

function readMarks(chart: Chart): Mark[] {
  const cells = (chart.cells ?? []).map(([column, width, row, all, ...pairs]): Mark => {
    const from = chart.from + column * chart.step;
    const widened = pairs.map((value, i) => (i % 2 ? value * width : value));
    return { from, to: from + width * chart.step, row, all: all * width, pairs: widened };
  });
  const spans = (chart.spans ?? []).map(([to, all, row, key, site]): Mark => {
    return { from: to - all, to, row, all, pairs: [key, all], site: chart.sites?.[site] };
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

/** How much of a mark lies in a range, from 0 to 1. */
export function partWithin(mark: Mark, range: Range): number {
  return lengthOf(mark) > 0 ? lengthOf(intersection(mark, range)) / lengthOf(mark) : 0;
}
