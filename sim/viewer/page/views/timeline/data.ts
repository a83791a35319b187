// The shapes of what sim/viewer/timeline/ answers. Times are instructions or nanoseconds.

export interface Range {
  from: number;
  to: number;
}

/** Equal columns of time. */
export interface TimeGrid {
  from: number;
  step: number;
  columns: number;
}

export interface Place {
  label?: string | null;
  where?: string | null;
  module?: string | null;
}

/** What a colour can stand for: a loop, a path, or with only an `id`, a thread's state. */
export interface Key extends Place {
  id: string;
  loop?: string;
  outcomes?: string | null;
  /** It is an OpenMP runtime's waiting, not work. */
  spins?: boolean;
}

/** In place of a key's number: too light to be named; and in no path, or filtered out. */
export const OTHER = -1;
export const HIDDEN = -2;

/** Each of its `width` columns holds `all` of the row's time, and of that an amount for each key. */
export type Cell = [column: number, width: number, row: number, all: number, ...pairs: number[]];

/**
 * A branch with the instructions that led up to it, a wait, or time between waits. All of it is
 * its key's, but for the amounts of other keys that may follow.
 */
export type Span = [
  end: number,
  length: number,
  row: number,
  key: number,
  site: number,
  ...pairs: number[],
];

/** `what` is the object that was handed over, or a message's bytes. */
export type Arrow = [
  start: number,
  end: number,
  from: number,
  to: number,
  key: number,
  what: string | number,
];

export interface BranchSite extends Place {
  pc: string;
  kind: string;
  next: string;
  back: boolean;
  to?: string;
}

export interface WaitSite extends Place {
  object: string;
  woken_by: string | null;
}

export type Site = BranchSite | WaitSite;

/** It has cells or, close up, spans. */
export interface Chart extends TimeGrid {
  keys: Key[];
  cells?: Cell[];
  spans?: Span[];
  sites?: Site[];
  arrows?: Arrow[];
  arrow_count?: number;
}

/** A history's shares are in so many parts. */
export const WHOLE = 10000;

export type Leader = [key: number, estimate: number, share: number, truth: number];

/** sim/viewer/timeline/history.h describes these. */
export interface Epoch {
  overlap: number | null;
  recent: number | null;
  admissions: number;
  evictions: number;
  drops: number;
  used: number;
  sketch: string;
  leaders: Leader[];
}

export interface History extends TimeGrid {
  keys: Key[];
  epochs: Epoch[];
  entries: number;
}

export type Clock = "instructions" | "nanoseconds";

export interface Row {
  id: number;
  label: string;
  /** What the command line knows it by. */
  thread: number;
  rank?: number | null;
  /** It is MPI's own, and is shown only when asked for. */
  runtime?: boolean;
}

export interface Outline {
  clock: Clock;
  length: number;
  rows: Row[];
  /** Whether threads' events were recorded. */
  has_states: boolean;
}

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
