// Where things lie on the timeline's canvas, and the drawing helpers that all its parts use.
import type { ScaleLinear } from "d3-scale";
import type { TimelineRow } from "hotloop/results";
import { colour } from "../../core/theme";
import { type Range, clamp } from "./data";

/** In CSS pixels. */
export const AXIS_HEIGHT = 30;
const OVERLAP_HEIGHT = 58;
const EVENT_HEIGHT = 19;
const LANE_GAP = 12;

export const EVENTS = ["admissions", "evictions", "drops"] as const;

export interface Band {
  top: number;
  height: number;
}

export interface Layout {
  rows: Map<number, Band>;
  /** The detector's; none without one. */
  lanes: Map<"overlap" | (typeof EVENTS)[number], Band>;
  height: number;
}

/** The canvas, with its origin at the left end of the time axis. */
export interface Canvas extends Layout {
  context: CanvasRenderingContext2D;
  width: number;
  gutter: number;
  visible: Range;
  x: ScaleLinear<number, number>;
}

/** `room` is the height that the rows share, unless there are too many. */
export function layoutOf(
  rows: readonly TimelineRow[],
  room: number,
  withDetector: boolean,
): Layout {
  const least = rows.length > 128 ? 2 : rows.length > 48 ? 5 : 15;
  const pitch = clamp(Math.floor(room / rows.length), least, room / 2);
  const gap = pitch > 24 ? 6 : pitch > 8 ? 3 : pitch > 2 ? 1 : 0;
  const layout: Layout = { rows: new Map(), lanes: new Map(), height: AXIS_HEIGHT + 4 };
  const next = (height: number, after: number): Band => {
    layout.height += height + after;
    return { top: layout.height - height - after, height };
  };
  for (const { id } of rows) layout.rows.set(id, next(pitch - gap, gap));
  if (withDetector) {
    layout.height += LANE_GAP;
    layout.lanes.set("overlap", next(OVERLAP_HEIGHT, 5));
    for (const name of EVENTS) layout.lanes.set(name, next(EVENT_HEIGHT - 3, 3));
  }
  return layout;
}

export const middleOf = (band: Band): number => band.top + band.height / 2;

export const isIn = (band: Band, y: number): boolean => y >= band.top && y < band.top + band.height;

/** Shortens the text to the room, and leaves it out if little would be left. */
export function write(
  { context }: Canvas,
  text: string,
  [x, y]: [number, number],
  { room = Infinity, align = "left" as CanvasTextAlign, ink = colour("muted") } = {},
): void {
  const width = context.measureText(text).width;
  const kept = Math.floor((text.length * room) / width) - 2;
  if (width > room && kept < 3) return;
  context.textAlign = align;
  context.fillStyle = ink;
  context.fillText(width > room ? `${text.slice(0, kept)}…` : text, x, y);
}

/** Runs `paint` with everything outside a range of time cut off. */
export function clipped({ context, x, height }: Canvas, range: Range, paint: () => void): void {
  context.save();
  context.beginPath();
  context.rect(x(range.from), 0, x(range.to) - x(range.from), height);
  context.clip();
  paint();
  context.restore();
}
