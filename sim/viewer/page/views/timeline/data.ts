// Ranges of time, and the parts of the charts that sim/viewer/timeline/chart.c describes.
// Times are instructions or nanoseconds.
import type { BranchSite, Chart, Epoch, Outline, TimeGrid, WaitSite } from "hotloop/results";

export interface Range {
  from: number;
  to: number;
}

/** In place of a key's number: too light to be named; and in no path, or filtered out. */
export const OTHER = -1;
export const HIDDEN = -2;

export type Site = BranchSite | WaitSite;
export type Place = Partial<Pick<Site, "label" | "where" | "module">>;
export type Arrow = NonNullable<Chart["arrows"]>[number];
export type TopEntry = Epoch["top_entries"][number];
export type Clock = Outline["clock"];

/** A history's shares are in so many parts. */
export const WHOLE = 1e6;

export function rangeOf(grid: TimeGrid): Range {
  return { from: grid.from, to: grid.from + grid.step * grid.columns };
}

export function lengthOf(range: Range): number {
  return range.to - range.from;
}

export function covers(outer: Range, inner: Range): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

/** Its length is 0 or less if they do not meet. */
export function intersection(a: Range, b: Range): Range {
  return { from: Math.max(a.from, b.from), to: Math.min(a.to, b.to) };
}

/** The column that a time falls in; an edge belongs to the column that it ends. */
export function columnAt(grid: TimeGrid, time: number): number {
  const column = Math.ceil((time - grid.from) / grid.step) - 1;
  return Math.max(0, Math.min(grid.columns - 1, column));
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
