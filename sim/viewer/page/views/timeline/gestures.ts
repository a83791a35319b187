// The pointer on the timeline: wheel and drag zoom and pan; Shift or the axis selects.
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { type Range, clamp, lengthOf } from "./data";
import { LEAST_LENGTH } from "./scene";
import { AXIS_HEIGHT } from "./canvas";

/** A pointer that moves less than this, in pixels, has clicked. */
const CLICK_DISTANCE = 3;

export interface Reactions {
  zoomed(visible: Range): void;
  selected(from: number, to: number, isDone: boolean): void;
  clicked(time: number, y: number): void;
}

export class Gestures {
  private readonly zoom = zoom<HTMLElement, unknown>().clickDistance(CLICK_DISTANCE);
  private visible: Range;

  constructor(
    private readonly area: HTMLElement,
    private readonly whole: Range,
    private readonly reactions: Reactions,
  ) {
    this.visible = whole;
    this.zoom
      .scaleExtent([1, Math.max(1, whole.to / LEAST_LENGTH)])
      .filter(
        (event: MouseEvent) => event.type === "wheel" || !(event.button || this.selects(event)),
      )
      .on("zoom", (event: D3ZoomEvent<HTMLElement, unknown>) => this.follow(event));
    select(area).call(this.zoom).on("dblclick.zoom", null);
    area.addEventListener("wheel", (event) => event.preventDefault());
    area.addEventListener("pointerdown", (event) => this.press(event));
    area.addEventListener("click", (event) => {
      if (!this.selects(event)) reactions.clicked(this.timeAt(event), event.offsetY);
    });
  }

  /** Tells it of a range that was reached by other means, or of a new width. */
  show(visible: Range): void {
    const width = this.area.clientWidth;
    const scale = this.whole.to / lengthOf(visible);
    this.visible = visible;
    this.zoom.translateExtent([
      [0, -Infinity],
      [width, Infinity],
    ]);
    const transform = zoomIdentity
      .scale(scale)
      .translate((-width * visible.from) / this.whole.to, 0);
    select(this.area).property("__zoom", transform);
  }

  timeAt({ clientX }: MouseEvent): number {
    const { left, width } = this.area.getBoundingClientRect();
    return this.visible.from + lengthOf(this.visible) * clamp((clientX - left) / width, 0, 1);
  }

  private selects(event: MouseEvent): boolean {
    return event.shiftKey || event.clientY - this.area.getBoundingClientRect().top < AXIS_HEIGHT;
  }

  private follow({ transform }: D3ZoomEvent<HTMLElement, unknown>): void {
    const time = (x: number): number =>
      (transform.invertX(x) * this.whole.to) / this.area.clientWidth;
    this.visible = { from: time(0), to: time(this.area.clientWidth) };
    this.reactions.zoomed(this.visible);
  }

  private press(down: PointerEvent): void {
    if (down.button || !this.selects(down)) return;
    const anchor = this.timeAt(down);
    const released = new AbortController();
    const drag = (event: PointerEvent): void => {
      const moved = Math.abs(event.clientX - down.clientX) >= CLICK_DISTANCE;
      if (event.type !== "pointermove") released.abort();
      this.reactions.selected(anchor, moved ? this.timeAt(event) : anchor, released.signal.aborted);
    };
    this.area.setPointerCapture(down.pointerId);
    for (const type of ["pointermove", "pointerup", "pointercancel"] as const)
      this.area.addEventListener(type, drag, { signal: released.signal });
  }
}
