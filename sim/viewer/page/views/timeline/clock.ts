// Times and lengths in words, on either clock, and the axis that shows them.
import * as format from "../../core/format";
import { colour } from "../../core/theme";
import { type Clock, type Range, lengthOf } from "./data";
import { AXIS_HEIGHT, type Canvas, write } from "./canvas";

export const CLOCK_NAMES: Record<Clock, string> = {
  instructions: "instructions retired, by all threads",
  nanoseconds: "real time since the run began",
};

export function lengthText(clock: Clock, length: number): string {
  if (clock === "nanoseconds") return format.seconds(length / 1e9);
  return length < 1e5
    ? format.plural(length, "instruction")
    : `${format.compact(length)} instructions`;
}

/** With the digits that tell times `step` apart, in a unit that suits `largest`. */
export function timeText(clock: Clock, time: number, step: number, largest = time): string {
  const units = clock === "instructions" ? ["", "k", "M", "G", "T"] : [" ns", " µs", " ms", " s"];
  const unit = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, largest / 2)) / 3));
  const digits = Math.max(0, 3 * unit - Math.floor(Math.log10(Math.max(1, step))));
  if (clock === "instructions" && digits > 2) return format.count(time);
  return time ? `${(time / 1000 ** unit).toFixed(digits)}${units[unit]}` : "0";
}

export function rangeText(clock: Clock, range: Range): string {
  const text = (time: number): string => timeText(clock, time, lengthOf(range) / 100, range.to);
  return `${text(range.from)} to ${text(range.to)}`;
}

/** Above the ticks, a bar shows where in the run the view is. */
export function paintAxis(canvas: Canvas, clock: Clock, whole: Range): void {
  const { context, width, visible, x } = canvas;
  const ticks = x.ticks(Math.max(2, width / 130)).filter(Number.isInteger);
  const step = (ticks[1] ?? visible.to) - (ticks[0] ?? 0);
  for (const tick of ticks) {
    const [at, text] = [Math.round(x(tick)), timeText(clock, tick, step, visible.to)];
    const half = context.measureText(text).width / 2;
    context.fillStyle = colour("grid");
    context.fillRect(at, AXIS_HEIGHT - 4, 1, canvas.height);
    if (at - half > -4 && at + half < width)
      write(canvas, text, [at, AXIS_HEIGHT - 12], { align: "center" });
  }
  context.fillStyle = colour("grid");
  context.fillRect(0, 1, width, 4);
  const length = Math.max(3, (width * lengthOf(visible)) / whole.to);
  context.fillStyle = colour(length < width ? "accent" : "border");
  context.fillRect(Math.min(width - length, (width * visible.from) / whole.to), 1, length, 4);
  const unit = clock === "instructions" ? "instructions" : "real time";
  write(canvas, unit, [-8, AXIS_HEIGHT - 12], { align: "right" });
}
