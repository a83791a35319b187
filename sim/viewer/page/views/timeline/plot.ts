// The timeline's canvas, with the selection and the cursor laid over it.
import { scaleLinear } from "d3-scale";
import type { LegendKey } from "hotloop/results";
import { busyWith } from "../../core/ask";
import { type Child, el, fill, onResize } from "../../core/dom";
import { adjust, go, move } from "../../core/state";
import { colour } from "../../core/theme";
import { hideTooltip, showTooltip } from "../../parts/tooltip";
import { type Placed, arrowAt, paintArrows, placeArrows } from "./arrows";
import { paintAxis } from "./clock";
import { type Range, clamp, lengthOf } from "./data";
import { describeArrow, describeEpoch, describeRow } from "./details";
import { Gestures } from "./gestures";
import { paintLanes } from "./lanes";
import { layersOf } from "./marks";
import type { Palette } from "./palette";
import { paintRows } from "./rows";
import { type Run, type Scene, fitted, selecting, showing, wholeOf } from "./scene";
import { type Band, type Canvas, isIn, layoutOf, middleOf } from "./canvas";
import type { Loader } from "./loader";

const GLIDE_MS = 160;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

export interface Size {
  /** Pixels for the rows to share. */
  room: number;
  withDetector: boolean;
}

const same = (a: Range, b: Range): boolean => a.from === b.from && a.to === b.to;

export class Plot {
  private readonly bitmap = el("canvas");
  private readonly selection = el("div", { class: "selection", hidden: true });
  private readonly cursor = el("div", { class: "cursor", hidden: true });
  private readonly spoken = el("div", { class: "spoken", "aria-live": "polite" });
  private readonly area = el(
    "div",
    { class: "area", tabindex: 0, role: "application", "aria-label": "Timeline; ? lists its keys" },
    this.selection,
    this.cursor,
  );
  readonly element = el("div", { class: "timeline" }, this.bitmap, this.area, this.spoken);

  private readonly gestures: Gestures;
  private scene?: Scene;
  private canvas?: Canvas;
  private arrows: Placed[] = [];
  /** What is drawn. It has fractions during a gesture, and lags behind a step that is glided. */
  private drawn: Range;
  private target: Range;
  private glide?: { start: number; origin: Range } | undefined;
  private dragged?: Range | undefined;
  private isDue = false;
  /** The row or lane that the keyboard's cursor is on, counting from the top. */
  private band = 0;

  constructor(
    private readonly run: Run,
    private readonly loader: Loader,
    private readonly palette: Palette,
    private readonly size: Size,
    signal: AbortSignal,
  ) {
    this.drawn = this.target = wholeOf(run);
    this.gestures = new Gestures(this.area, wholeOf(run), {
      zoomed: (visible) => this.follow(visible),
      selected: (from, to, isDone) => this.drag(from, to, isDone),
      clicked: (time, y) => {
        this.band = Math.max(
          0,
          this.bands().findIndex((band) => isIn(band, y)),
        );
        adjust({ at: Math.round(time) });
      },
    });
    this.area.addEventListener("pointermove", (event) => this.hover(event));
    for (const type of ["pointerleave", "blur"]) this.area.addEventListener(type, hideTooltip);
    onResize(this.element, signal, () => this.repaint());
  }

  show(scene: Scene): void {
    if (!same(scene.visible, this.target)) {
      const glides = this.scene && !prefersStillness.matches;
      this.glide = glides ? { start: performance.now(), origin: this.drawn } : undefined;
      this.target = scene.visible;
      if (!glides) this.drawn = scene.visible;
      hideTooltip();
      this.repaint();
    }
    this.scene = scene;
    this.placeOverlays();
  }

  /** At the next frame. */
  repaint(): void {
    if (this.isDue) return;
    this.isDue = true;
    const frame = new Promise(requestAnimationFrame);
    void busyWith(frame.then(() => this.paint()));
  }

  /** Moves the keyboard's cursor by so many rows, tells what is under it, and gives its key. */
  inspect(time: number, rows = 0): LegendKey | undefined {
    const bands = this.bands();
    this.band = clamp(this.band + rows, 0, bands.length - 1);
    const band = bands[this.band];
    if (!band || !this.canvas) return undefined;
    const box = this.area.getBoundingClientRect();
    const [content, key] = this.describe(time, middleOf(band));
    const at = { clientX: box.left + this.canvas.x(time), clientY: box.top + middleOf(band) };
    fill(this.spoken, this.describe(time, middleOf(band))[0]);
    if (content) showTooltip(at, content);
    else hideTooltip();
    this.placeOverlays();
    return key;
  }

  private bands(): Band[] {
    return [...(this.canvas?.rows.values() ?? []), ...(this.canvas?.lanes.values() ?? [])];
  }

  private follow(visible: Range): void {
    this.drawn = visible;
    this.target = fitted(this.run, visible);
    this.glide = undefined;
    hideTooltip();
    this.repaint();
    move(showing(this.run, visible));
  }

  private drag(a: number, b: number, isDone: boolean): void {
    this.dragged = isDone ? undefined : { from: Math.min(a, b), to: Math.max(a, b) };
    if (isDone) go(selecting(a, b));
    this.placeOverlays();
  }

  private hover(event: PointerEvent): void {
    const arrow = arrowAt(this.arrows, event.offsetX, event.offsetY);
    const [content] = arrow
      ? [describeArrow(this.run, arrow)]
      : this.describe(this.gestures.timeAt(event), event.offsetY);
    if (content && !event.buttons) showTooltip(event, content);
    else hideTooltip();
  }

  /** Of the pixel that ends at that time. */
  private describe(time: number, y: number): [Child, LegendKey | undefined] {
    const pixel = { from: time - lengthOf(this.drawn) / (this.canvas?.width ?? 1), to: time };
    const [row] = [...(this.canvas?.rows ?? [])].find(([, band]) => isIn(band, y)) ?? [];
    if (row) return describeRow(this.run, row, layersOf(pixel, this.loader.charts), this.palette);
    const [layer] = layersOf(pixel, this.loader.histories);
    const onLane = [...(this.canvas?.lanes.values() ?? [])].some((band) => isIn(band, y));
    return [onLane && layer && describeEpoch(layer.held, time), undefined];
  }

  private placeOverlays(): void {
    const percent = (time: number): number =>
      clamp((100 * (time - this.drawn.from)) / lengthOf(this.drawn), -1, 101);
    const selection = this.dragged ?? this.scene?.selection;
    const { cursor } = this.scene ?? {};
    this.selection.hidden = !selection;
    if (selection)
      this.selection.style.inset = `0 ${100 - percent(selection.to)}% 0 ${percent(selection.from)}%`;
    this.cursor.hidden = cursor === undefined;
    this.cursor.style.left = `${percent(cursor ?? 0)}%`;
    const band = this.bands()[this.band];
    this.cursor.style.setProperty("--row", `${band ? middleOf(band) : 0}px`);
  }

  private advanceGlide(): void {
    if (!this.glide) return;
    const { start, origin } = this.glide;
    const left = (1 - Math.min(1, (performance.now() - start) / GLIDE_MS)) ** 3;
    const mix = (edge: keyof Range): number =>
      this.target[edge] + left * (origin[edge] - this.target[edge]);
    this.drawn = { from: mix("from"), to: mix("to") };
    if (left) this.repaint();
    else this.glide = undefined;
  }

  private blankSheet(scene: Scene): Canvas | undefined {
    const longest = Math.max(12, ...scene.rows.map(({ label }) => label.length));
    const gutter = Math.min(170, 6 * longest + 10);
    const width = Math.max(50, this.element.clientWidth - gutter);
    const layout = layoutOf(scene.rows, this.size.room, this.size.withDetector);
    this.area.style.left = `${gutter}px`;
    this.bitmap.style.cssText = `width: ${gutter + width}px; height: ${layout.height}px`;
    this.bitmap.width = Math.round((gutter + width) * devicePixelRatio);
    this.bitmap.height = Math.round(layout.height * devicePixelRatio);
    const context = this.bitmap.getContext("2d");
    if (!context) return undefined;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(gutter, 0);
    context.font = `11px ${colour("sans")}`;
    context.textBaseline = "middle";
    const x = scaleLinear([this.drawn.from, this.drawn.to], [0, width]);
    return { ...layout, context, width, gutter, x, visible: this.drawn };
  }

  private paint(): void {
    this.isDue = false;
    this.advanceGlide();
    const canvas = (this.canvas = this.scene && this.blankSheet(this.scene));
    if (!canvas || !this.scene) return;
    const layers = layersOf(this.drawn, this.loader.charts);
    paintAxis(canvas, this.run.clock, wholeOf(this.run));
    paintRows(canvas, this.scene.rows, layers, this.palette);
    paintArrows(canvas, (this.arrows = placeArrows(canvas, layers)));
    paintLanes(canvas, layersOf(this.drawn, this.loader.histories));
    this.gestures.show(this.drawn);
    this.placeOverlays();
  }
}
