// Paints the threads' rows. Each pixel's column is a stack of what its stretch of time holds.
import { group } from "d3-array";
import { lab, rgb } from "d3-color";
import type { LegendKey, TimelineRow } from "hotloop/results";
import { colour } from "../../core/theme";
import { HIDDEN, type Site, clamp, intersection, lengthOf } from "./data";
import { type Layer, type Mark, forEachAmount, marksOf } from "./marks";
import { placeOf } from "./names";
import { type Palette, REST_SLOT, SLOTS, slotColour } from "./palette";
import { type Band, type Canvas, middleOf, write } from "./canvas";

/** Spans narrower than this, in pixels, get no edge. */
const LEAST_OUTLINED = 4;

/** For each pixel of a row, the part of its time that each slot has. */
type Stacks = Float32Array;

function spread(
  canvas: Canvas,
  stacks: Stacks,
  mark: Mark,
  layer: Layer,
  slotOf: (key: number) => number,
): void {
  const shown = intersection(mark, layer.range);
  // Once each instruction has a pixel, edges fall between pixels, and stay sharp.
  const snap = lengthOf(canvas.visible) <= canvas.width;
  const edge = (time: number): number =>
    clamp(snap ? Math.round(canvas.x(time)) : canvas.x(time), 0, canvas.width);
  const [left, right] = [edge(shown.from), edge(shown.to)];
  let keyed = 0;
  forEachAmount(mark, (_, amount) => (keyed += amount));
  // A path that was interrupted by calls can bring more into a column than the column holds.
  const scale = Math.min(1, mark.all / keyed || 0) / lengthOf(mark);
  const add = (slot: number, density: number): void => {
    for (let pixel = Math.floor(left); pixel < right; pixel++) {
      const at = pixel * SLOTS + slot;
      stacks[at] =
        (stacks[at] ?? 0) + density * (Math.min(right, pixel + 1) - Math.max(left, pixel));
    }
  };
  forEachAmount(mark, (key, amount) => add(slotOf(key), amount * scale));
  if (mark.all > keyed) add(REST_SLOT, (mark.all - keyed) / lengthOf(mark));
}

/**
 * All the rows as one image, which takes a few calls into the browser however many threads there
 * are. It has a column for each CSS pixel, and a line for each of the screen's.
 */
class Picture {
  private readonly ratio = devicePixelRatio;
  private readonly image: ImageData;
  private readonly pixels: Uint32Array;
  private readonly inks = Array.from({ length: SLOTS }, (_, slot) => {
    const { r, g, b } = rgb(slotColour(slot));
    return new Uint32Array(Uint8Array.of(r, g, b, 255).buffer)[0] ?? 0;
  });

  constructor(private readonly canvas: Canvas) {
    this.image = new ImageData(canvas.width, Math.round(canvas.height * this.ratio));
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  /** Slot by slot from the bottom. A thread that ran at all gets a line, however little it ran. */
  stack(band: Band, stacks: Stacks): void {
    const { width } = this.canvas;
    const bottom = Math.round((band.top + band.height) * this.ratio) - 1;
    const lines = bottom + 1 - Math.round(band.top * this.ratio);
    for (let pixel = 0; pixel < width; pixel++) {
      let [sum, line, most, heaviest] = [0, 0, 0, 0];
      for (let slot = 0; slot < SLOTS; slot++) {
        const part = stacks[pixel * SLOTS + slot];
        if (!part) continue;
        if (part > most) [most, heaviest] = [part, slot];
        for (const end = Math.round(lines * Math.min(1, (sum += part))); line < end; line++)
          this.pixels[(bottom - line) * width + pixel] = this.inks[slot] ?? 0;
      }
      if (most && !line) this.pixels[bottom * width + pixel] = this.inks[heaviest] ?? 0;
    }
  }

  /** By way of another canvas, since putting it directly would erase the grid behind it. */
  paint(): void {
    const { context, width } = this.canvas;
    const sheet = new OffscreenCanvas(width, this.image.height);
    sheet.getContext("2d")?.putImageData(this.image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(sheet, 0, 0, width, this.image.height / this.ratio);
  }
}

function captionsOf(site: Site, key: LegendKey | undefined): (string | null | undefined)[] {
  if ("object" in site)
    return [key?.id === "join" ? `join ${site.object}` : site.object, site.where];
  const kind = site.to ? `${site.kind} ${site.to}` : `${site.kind}${site.back ? " ↺" : ""}`;
  return [kind, placeOf(site)];
}

const BRIEF: Record<string, string> = { taken: "T", "not-taken": "N" };

/** A path's latch gets a whole edge, and any other branch a notch. */
function outline(
  canvas: Canvas,
  band: Band,
  mark: Mark,
  key: LegendKey | undefined,
  fill: string,
): void {
  const [left, right] = [Math.max(0, canvas.x(mark.from)), canvas.x(mark.to)];
  const { site } = mark;
  if (!site || right - left < LEAST_OUTLINED) return;
  const notch = "pc" in site && !site.back ? Math.ceil(band.height / 6) : band.height;
  canvas.context.fillStyle = colour("surface");
  canvas.context.fillRect(Math.round(right) - 1, band.top + band.height - notch, 1, notch);
  if (band.height < 11) return;
  const room = Math.min(right, canvas.width) - left - 6;
  const style = { room, align: "center" as const, ink: lab(fill).l > 55 ? "#111" : "#fff" };
  const brief =
    "pc" in site &&
    room < 56 &&
    (BRIEF[site.kind] ?? (room < 26 ? site.kind.charAt(0) : site.kind));
  const lines = (brief ? [brief] : captionsOf(site, key)).slice(0, Math.max(1, band.height / 16));
  lines.forEach((line, at) => {
    const y = middleOf(band) + 14 * (at - (lines.length - 1) / 2);
    if (line) write(canvas, line, [left + room / 2 + 3, y], style);
  });
}

/** Low rows have no line between them, and only some have room for a label. */
function paintLabels(canvas: Canvas, rows: readonly TimelineRow[]): void {
  const style = { room: canvas.gutter - 8, align: "right" as const, ink: colour("text") };
  let labelled = -Infinity;
  for (const { id, label } of rows) {
    const band = canvas.rows.get(id);
    if (!band) continue;
    const hasRoom = middleOf(band) - labelled >= 15;
    if (hasRoom) write(canvas, label, [-8, (labelled = middleOf(band))], style);
    if (band.height <= 2) continue;
    canvas.context.fillStyle = colour("grid");
    canvas.context.fillRect(0, band.top + band.height, canvas.width, 1);
  }
}

export function paintRows(
  canvas: Canvas,
  rows: readonly TimelineRow[],
  layers: Layer[],
  palette: Palette,
): void {
  const sources = layers.map((layer) => ({
    layer,
    slotOf: palette.slotsIn(layer.held),
    marks: group(marksOf(layer), ({ row }) => row),
  }));
  const picture = new Picture(canvas);
  const stacks: Stacks = new Float32Array(canvas.width * SLOTS);
  const outlines: (() => void)[] = [];
  for (const [row, band] of canvas.rows) {
    stacks.fill(0);
    for (const { layer, slotOf, marks } of sources)
      for (const mark of marks.get(row) ?? []) {
        if (lengthOf(mark) <= 0) continue;
        spread(canvas, stacks, mark, layer, slotOf);
        const [key = HIDDEN] = mark.pairs;
        if (mark.site && band.height > 2)
          outlines.push(() =>
            outline(canvas, band, mark, layer.held.keys[key], slotColour(slotOf(key))),
          );
      }
    picture.stack(band, stacks);
  }
  picture.paint();
  paintLabels(canvas, rows);
  for (const paint of outlines) paint();
}
