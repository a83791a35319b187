// Paints the threads' rows. Each pixel's column is a stack of what its stretch of time holds.
import { lab } from "d3-color";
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

/** Slot by slot from the bottom. Neighbours that come out alike are one rectangle. */
function paintStacks({ context, width }: Canvas, band: Band, stacks: Stacks): void {
  const isUsed = new Uint8Array(SLOTS);
  for (let at = 0; at < stacks.length; at++) if (stacks[at]) isUsed[at % SLOTS] = 1;
  const slots = [...isUsed.keys()].filter((slot) => isUsed[slot]);
  const floors = new Float32Array(width);
  const ratio = devicePixelRatio; // each reading is a call into the browser
  const level = (part: number): number =>
    band.top + band.height - Math.round(band.height * Math.min(1, part) * ratio) / ratio;
  for (const slot of slots) {
    context.fillStyle = slotColour(slot);
    let [since, top, bottom] = [0, 0, 0];
    for (let pixel = 0; pixel <= width; pixel++) {
      const floor = floors[pixel] ?? 0;
      const ceiling = (floors[pixel] = floor + (stacks[pixel * SLOTS + slot] ?? 0));
      const [nextTop, nextBottom] = [level(ceiling), level(floor)];
      if (nextTop === top && nextBottom === bottom && pixel < width) continue;
      if (top < bottom) context.fillRect(since, top, pixel - since, bottom - top);
      [since, top, bottom] = [pixel, nextTop, nextBottom];
    }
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

export function paintRows(
  canvas: Canvas,
  rows: readonly TimelineRow[],
  layers: Layer[],
  palette: Palette,
): void {
  const stacksOf = new Map(rows.map(({ id }) => [id, new Float32Array(canvas.width * SLOTS)]));
  const outlines: (() => void)[] = [];
  for (const layer of layers) {
    const slotOf = palette.slotsIn(layer.held);
    for (const mark of marksOf(layer)) {
      const [stacks, band] = [stacksOf.get(mark.row), canvas.rows.get(mark.row)];
      if (!stacks || !band || lengthOf(mark) <= 0) continue;
      spread(canvas, stacks, mark, layer, slotOf);
      const [key = HIDDEN] = mark.pairs;
      if (mark.site)
        outlines.push(() =>
          outline(canvas, band, mark, layer.held.keys[key], slotColour(slotOf(key))),
        );
    }
  }
  let labelled = -Infinity;
  for (const { id, label } of rows) {
    const [stacks, band] = [stacksOf.get(id), canvas.rows.get(id)];
    if (!stacks || !band) continue;
    canvas.context.fillStyle = colour("grid");
    canvas.context.fillRect(0, band.top + band.height, canvas.width, 1);
    paintStacks(canvas, band, stacks);
    const style = { room: canvas.gutter - 8, align: "right" as const, ink: colour("text") };
    if (middleOf(band) - labelled < 15) continue;
    write(canvas, label, [-8, (labelled = middleOf(band))], style);
  }
  for (const paint of outlines) paint();
}
