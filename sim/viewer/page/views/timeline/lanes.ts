// Paints the detector below the threads: its overlap, and how its table changes.
import type { Epoch, History } from "hotloop/results";
import { colour, seriesColour } from "../../core/theme";
import { type Range, WHOLE, columnAt, lengthOf } from "./data";
import type { Layer } from "./marks";
import { type Band, EVENTS, type Canvas, clipped, middleOf, write } from "./canvas";

/** In shorter columns so few paths end that their overlap says nothing. */
export const LEAST_TELLING_STEP = 1024;

const EVENT_COLOURS = { admissions: 2, evictions: 1, drops: 5 };

type Timed = Epoch & Range;

function epochsOf({ held, range }: Layer<History>): Timed[] {
  const first = columnAt(held, range.from);
  return held.epochs.slice(first, columnAt(held, range.to) + 1).map((epoch, at) => {
    const from = held.from + (first + at) * held.step;
    return { ...epoch, from, to: from + held.step };
  });
}

function paintOverlap(canvas: Canvas, band: Band, layer: Layer<History>): void {
  const { context, x } = canvas;
  const y = (share: number): number => band.top + band.height * (1 - share / WHOLE);
  const epochs = epochsOf(layer);
  context.fillStyle = context.strokeStyle = colour("accent");
  context.globalAlpha = 0.25;
  for (const { from, to, recent_overlap } of layer.held.step >= LEAST_TELLING_STEP ? epochs : []) {
    const left = Math.round(x(from));
    if (recent_overlap)
      context.fillRect(left, y(recent_overlap), Math.round(x(to)) - left, y(0) - y(recent_overlap));
  }
  context.globalAlpha = 1;
  context.lineWidth = 1.5;
  context.lineJoin = "round";
  context.beginPath();
  for (const { from, to, overlap } of epochs)
    if (overlap !== null) for (const time of [from, to]) context.lineTo(x(time), y(overlap));
  context.stroke();
}

/** Heights go by the square root of the rate, so that a first rush does not hide the rest. */
function paintEvents(
  canvas: Canvas,
  band: Band,
  layers: Layer<History>[],
  name: (typeof EVENTS)[number],
): void {
  const { context, x } = canvas;
  const rate = (epoch: Timed): number => epoch[name] / lengthOf(epoch);
  const highest = Math.max(0, ...layers.flatMap(epochsOf).map(rate));
  context.fillStyle = seriesColour(EVENT_COLOURS[name]);
  for (const layer of layers)
    clipped(canvas, layer.range, () => {
      for (const epoch of epochsOf(layer).filter((each) => each[name])) {
        const height = Math.max(1, band.height * Math.sqrt(rate(epoch) / highest));
        const left = Math.round(x(epoch.from));
        const width = Math.max(1, Math.round(x(epoch.to)) - left);
        context.fillRect(left, band.top + band.height - height, width, height);
      }
    });
  if (layers.length && !highest) write(canvas, "none", [4, middleOf(band)]);
}

export function paintLanes(canvas: Canvas, layers: Layer<History>[]): void {
  for (const [name, band] of canvas.lanes) {
    canvas.context.fillStyle = colour("border");
    canvas.context.fillRect(0, band.top + band.height, canvas.width, 1);
    write(canvas, name, [-8, middleOf(band)], { align: "right", ink: colour("text") });
    if (name !== "overlap") {
      paintEvents(canvas, band, layers, name);
      continue;
    }
    canvas.context.fillStyle = colour("grid");
    canvas.context.fillRect(0, band.top, canvas.width, 1);
    write(canvas, "100%", [-8, band.top + 2], { align: "right" });
    write(canvas, "0", [-8, band.top + band.height - 4], { align: "right" });
    if (!layers.length) write(canvas, "The detector is running…", [4, middleOf(band)]);
    for (const layer of layers)
      clipped(canvas, layer.range, () => paintOverlap(canvas, band, layer));
  }
}
