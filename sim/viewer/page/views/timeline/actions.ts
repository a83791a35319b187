// What the toolbar's buttons and the keys do.
import { adjust, go, move } from "../../core/state";
import type { Shortcut } from "../../core/view";
import { hideTooltip } from "../../parts/tooltip";
import { clamp, lengthOf } from "./data";
import { layersOf, marksOf } from "./marks";
import { opening } from "./names";
import type { Player } from "./player";
import type { Plot } from "./plot";
import { type Run, type Scene, colouringsOf, selecting, showing, wholeOf } from "./scene";
import type { Loader } from "./loader";

/** The steps in which the cursor crosses the view. It stops at each span if there are no more. */
const CURSOR_STEPS = 50;
const MOST_STOPS = 400;

export class Actions {
  constructor(
    private readonly run: Run,
    private readonly scene: () => Scene,
    private readonly loader: Loader,
    private readonly plot: Plot,
  ) {}

  /** About the cursor if it is in view, and else about the middle. */
  zoom(factor: number): void {
    const { visible } = this.scene();
    const about = (time: number): number => this.cursor() + (time - this.cursor()) / factor;
    move(showing(this.run, { from: about(visible.from), to: about(visible.to) }));
  }

  showAll(): void {
    go(showing(this.run, wholeOf(this.run)));
  }

  showSelection(): void {
    go({ ...showing(this.run, this.scene().scope), select: null });
  }

  shortcuts(player: Player): Shortcut[] {
    const sign = ({ key }: KeyboardEvent): number => (/Left|Up|^[,<]$/.test(key) ? -1 : 1);
    return [
      { keys: ["+", "="], help: "Zoom in, or turn the wheel", run: () => this.zoom(2) },
      { keys: ["-"], help: "Zoom out", run: () => this.zoom(0.5) },
      { keys: ["0"], help: "The whole run", run: () => this.showAll() },
      { keys: ["ArrowLeft", "ArrowRight"], help: "Pan, or drag", run: (e) => this.pan(sign(e)) },
      { keys: [",", "."], help: "Move the cursor, or click", run: (e) => this.step(sign(e)) },
      {
        keys: ["k", "j"],
        help: "Move the cursor up or down",
        run: ({ key }) => this.moveTo(this.cursor(), key === "k" ? -1 : 1),
      },
      {
        keys: ["<", ">"],
        help: "Select from the cursor, or drag along the axis or with Shift",
        run: (event) => this.extend(sign(event)),
      },
      { keys: ["z"], help: "Zoom to the selection", run: () => this.showSelection() },
      { keys: ["Escape"], help: "Clear the selection and the cursor", run: () => this.clear() },
      { keys: ["Enter"], help: "Open the loop or path at the cursor", run: () => this.open() },
      { keys: ["c"], help: "Colour by the next thing", run: () => this.recolour() },
      { keys: [" "], help: "Play or pause", run: () => player.toggle() },
    ];
  }

  private open(): void {
    const key = this.plot.inspect(this.cursor());
    if (key?.loop) go(opening(key));
  }

  private cursor(): number {
    const { visible, cursor = NaN } = this.scene();
    const inView = cursor >= visible.from && cursor <= visible.to;
    return inView ? cursor : Math.round((visible.from + visible.to) / 2);
  }

  private pan(sign: number): void {
    const { visible } = this.scene();
    const shift = (sign * lengthOf(visible)) / 4;
    move(showing(this.run, { from: visible.from + shift, to: visible.to + shift }));
  }

  private next(sign: number): number {
    const { visible } = this.scene();
    const at = this.cursor();
    const ends = layersOf(visible, this.loader.charts)
      .filter(({ held }) => held.spans)
      .flatMap(marksOf)
      .map(({ to }) => sign * (to - at));
    const stride = Math.ceil(lengthOf(visible) / CURSOR_STEPS);
    const stops = ends.length <= MOST_STOPS ? ends.filter((distance) => distance > 0) : [];
    const distance = stops.length ? Math.min(...stops) : stride;
    return clamp(at + sign * distance, visible.from, visible.to);
  }

  private moveTo(time: number, rows: number): void {
    adjust({ at: time });
    this.plot.inspect(time, rows);
  }

  private step(sign: number): void {
    this.moveTo(this.next(sign), 0);
  }

  /** As in a text: the end of the selection that is away from the cursor stays. */
  private extend(sign: number): void {
    const { selection } = this.scene();
    const at = this.cursor();
    const anchor =
      at === selection?.to ? selection.from : at === selection?.from ? selection.to : at;
    const next = this.next(sign);
    adjust({ at: next, ...selecting(anchor, next) });
  }

  private clear(): void {
    hideTooltip();
    go({ select: null, at: null });
  }

  private recolour(): void {
    const all = colouringsOf(this.run);
    go({ colour: all[(all.indexOf(this.scene().colouring) + 1) % all.length] });
  }
}
