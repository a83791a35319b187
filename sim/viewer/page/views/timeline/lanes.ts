// Paints the detector below the threads: its overlap, and how its table changes.
import { colour, seriesColour } from "../../core/theme";
import { type Epoch, type History, type Range, WHOLE, columnAt, lengthOf } from "./data";
import type { Layer } from "./marks";
import { type Band, EVENTS, type Sheet, clipped, middleOf, write } from "./sheet";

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

function paintOverlap(sheet: Sheet, band: Band, layer: Layer<History>): void {
  const { pen, x } = sheet;
  const y = (share: number): number => band.top + band.height * (1 - share / WHOLE);
  const epochs = epochsOf(layer);
  pen.fillStyle = pen.strokeStyle = colour("accent");
  pen.globalAlpha = 0.25;
  for (const { from, to, recent } of layer.held.step >= LEAST_TELLING_STEP ? epochs : []) {
    const left = Math.round(x(from));
    if (recent) pen.fillRect(left, y(recent), Math.round(x(to)) - left, y(0) - y(recent));
  }
  pen.globalAlpha = 1;
  pen.lineWidth = 1.5;
  pen.lineJoin = "round";
  pen.beginPath();
  for (const { from, to, overlap } of epochs)
    if (overlap !== null) for (const time of [from, to]) pen.lineTo(x(time), y(overlap));
  pen.stroke();
}

/** Heights go by the square root of the rate, so that a first rush does not hide the rest. */
function paintEvents(
  sheet: Sheet,
  band: Band,
  layers: Layer<History>[],
  name: (typeof EVENTS)[number],
): void {
  const { pen, x } = sheet;
  const rate = (epoch: Timed): number => epoch[name] / lengthOf(epoch);
  const highest = Math.max(0, ...layers.flatMap(epochsOf).map(rate));
  pen.fillStyle = seriesColour(EVENT_COLOURS[name]);
  for (const layer of layers)
    clipped(sheet, layer.range, () => {
      for (const epoch of epochsOf(layer).filter((each) => each[name])) {
        const height = Math.max(1, band.height * Math.sqrt(rate(epoch) / highest));
        const left = Math.round(x(epoch.from));
        const width = Math.max(1, Math.round(x(epoch.to)) - left);
        pen.fillRect(left, band.top + band.height - height, width, height);
      }
    });
  if (layers.length && !highest) write(sheet, "none", [4, middleOf(band)]);
}

export function paintLanes(sheet: Sheet, layers: Layer<History>[]): void {
  for (const [name, band] of sheet.lanes) {
    sheet.pen.fillStyle = colour("border");
    sheet.pen.fillRect(0, band.top + band.height, sheet.width, 1);
    write(sheet, name, [-8, middleOf(band)], { align: "right", ink: colour("text") });
    if (name !== "overlap") {
      paintEvents(sheet, band, layers, name);
      continue;
    }
    sheet.pen.fillStyle = colour("grid");
    sheet.pen.fillRect(0, band.top, sheet.width, 1);
    write(sheet, "100%", [-8, band.top + 2], { align: "right" });
    write(sheet, "0", [-8, band.top + band.height - 4], { align: "right" });
    if (!layers.length) write(sheet, "The detector is running…", [4, middleOf(band)]);
    for (const layer of layers) clipped(sheet, layer.range, () => paintOverlap(sheet, band, layer));
  }
}
