// The detector's table at one moment: every entry as a tile, and the highest estimates as a list.
import type { Epoch, History, LegendKey } from "hotloop/results";
import { type Child, el, fill } from "../../core/dom";
import * as format from "../../core/format";
import { bar, card, commandLine, swatch } from "../../parts/pieces";
import { options, subjectOf } from "../statistics/statistic";
import { type TopEntry, WHOLE } from "./data";
import { linkTo } from "./names";
import type { Palette } from "./palette";
import type { Run } from "./scene";

const LEADERS = 8;
const ROWS_OF_TILES = 16;

function topEntryRow(
  [, estimate, share]: TopEntry,
  key: LegendKey | undefined,
  colour: string,
): Child {
  return el(
    "tr",
    {},
    el("td", { class: "wide" }, swatch(colour), key ? linkTo(key) : "no path has this key"),
    el("td", { class: "number" }, format.count(estimate)),
    el("td", { class: "number" }, bar(share / WHOLE, format.share(share / WHOLE), colour)),
  );
}

/** The table as it stood after so many instructions. */
interface Moment {
  after: number;
  history: History;
  /** Undefined at the start of the run. */
  epoch: Epoch | undefined;
}

/** The latest that is known and is not after `time`. The last history is of the whole run. */
function momentAt(histories: History[], time: number, length: number): Moment | undefined {
  const known = histories.flatMap((history) => {
    const { from, step, epochs } = history;
    const passed = (time < length ? Math.floor : Math.ceil)((time - from) / step);
    const ended = Math.min(passed, epochs.length);
    if (ended <= 0 && from > 0) return [];
    return { after: Math.min(length, from + ended * step), history, epoch: epochs[ended - 1] };
  });
  return known.sort((a, b) => b.after - a.after)[0];
}

export class DetectorTable {
  private readonly moment = el("span", { class: "muted" });
  private readonly tiles = el("div", {
    class: "entries",
    role: "img",
    "aria-label": "The entries",
  });
  private readonly top_entries = el("tbody");
  private readonly reason = el("p", { class: "muted" });
  private readonly command = el("div");
  private shown: Moment | undefined;
  readonly element: HTMLElement;

  constructor(
    private readonly run: Run,
    private readonly palette: Palette,
  ) {
    const numbers = ["estimate", "share"].map((text) => el("th", { class: "number" }, text));
    const head = el("thead", {}, el("tr", {}, el("th", { class: "wide" }, "path"), numbers));
    const list = el(
      "div",
      { class: "table", "data-table": "detector" },
      el("table", {}, head, this.top_entries),
      this.reason,
    );
    const key = el(
      "p",
      { class: "muted" },
      "Stronger: higher count. Orange: just admitted. A share is the path's true one so far.",
    );
    const body = el("div", { class: "contents" }, el("div", {}, this.tiles, key), list);
    this.element = card("The detector's table", this.moment, body, this.command);
    this.element.classList.add("statistic");
  }

  /** Makes the next `show` draw even the same moment. */
  forget(): void {
    this.shown = undefined;
  }

  show(histories: History[], time: number): void {
    const moment = momentAt(histories, time, this.run.length);
    if (!moment || (moment.after === this.shown?.after && moment.epoch === this.shown.epoch))
      return;
    this.shown = moment;
    const { after, history, epoch } = moment;
    const overlap =
      epoch?.overlap == null ? "" : `, overlap ${format.decimal(epoch.overlap / WHOLE)}`;
    const used = `${format.count(epoch?.used ?? 0)} of ${format.count(history.entries)} entries in use`;
    this.moment.textContent = `after ${format.plural(after, "instruction")}: ${used}${overlap}`;
    this.showTiles(epoch?.tiles ?? "0".repeat(history.epochs[0]?.tiles.length ?? 0));
    const words = options({
      count: after < this.run.length && after,
      top: "0",
      set: this.run.config,
    });
    const command = ["hotloop", "detect", ...subjectOf(this.run), ...words];
    fill(this.command, epoch && commandLine(format.shellCommand(command)));
    const rows = (epoch?.top_entries ?? []).slice(0, LEADERS).map((entry) => {
      const key = history.keys[entry[0]];
      return topEntryRow(entry, key, this.palette.colourOf(key));
    });
    fill(this.top_entries, rows);
    fill(this.reason, !rows.length && "No path is in the table at this point.");
  }

  /** They run down the columns, so that the ways of a set lie together. */
  private showTiles(tiles: string): void {
    if (this.tiles.children.length !== tiles.length) {
      const rows = Math.min(ROWS_OF_TILES, 2 ** Math.floor(Math.log2(tiles.length) / 2));
      this.tiles.style.gridTemplateRows = `repeat(${rows}, 1fr)`;
      fill(
        this.tiles,
        [...tiles].map(() => el("i")),
      );
    }
    [...tiles].forEach((mark, at) => {
      const tile = this.tiles.children[at] as HTMLElement;
      const isNew = mark >= "a";
      const level = isNew ? mark.charCodeAt(0) - "a".charCodeAt(0) + 1 : Number(mark);
      tile.className = isNew ? "new" : level ? "" : "free";
      tile.style.opacity = level && !isNew ? String(0.15 + 0.85 * (level / 9) ** 2) : "1";
    });
  }
}
