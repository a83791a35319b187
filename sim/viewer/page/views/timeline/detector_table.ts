// The detector's table at one moment: every entry as a tile, and the highest estimates as a list.
import type { Epoch, History, LegendKey } from "hotloop/results";
import { type Child, el, fill } from "../../core/dom";
import * as format from "../../core/format";
import { bar, card, swatch } from "../../parts/pieces";
import { type TopEntry, WHOLE, columnAt } from "./data";
import { linkTo } from "./names";
import type { Palette } from "./palette";
import type { Run } from "./scene";

const LEADERS = 8;
const ROWS_OF_TILES = 16;

function topEntryRow(
  [, estimate, share, truth]: TopEntry,
  key: LegendKey | undefined,
  colour: string,
): Child {
  return el(
    "tr",
    {},
    el("td", { class: "wide" }, swatch(colour), key ? linkTo(key) : "no path has this key"),
    el("td", { class: "number" }, format.count(estimate)),
    el("td", { class: "number" }, bar(share / WHOLE, format.share(share / WHOLE), colour)),
    el("td", { class: "number" }, format.share(truth / WHOLE)),
  );
}

export class DetectorTable {
  private readonly moment = el("span", { class: "muted" });
  private readonly tiles = el("div", {
    class: "entries",
    role: "img",
    "aria-label": "The entries",
  });
  private readonly top_entries = el("tbody");
  private shown: Epoch | undefined;
  readonly element: HTMLElement;

  constructor(
    private readonly run: Run,
    private readonly palette: Palette,
  ) {
    const numbers = ["estimate", "share", "true share"].map((text) =>
      el("th", { class: "number" }, text),
    );
    const head = el("thead", {}, el("tr", {}, el("th", { class: "wide" }, "path"), numbers));
    const list = el(
      "div",
      { class: "table", "data-table": "detector" },
      el("table", {}, head, this.top_entries),
    );
    const key = el("p", { class: "muted" }, "Stronger: higher count. Orange: just admitted.");
    const body = el("div", { class: "contents" }, el("div", {}, this.tiles, key), list);
    this.element = card("The detector's table", this.moment, body);
  }

  /** Makes the next `show` draw even the same moment. */
  forget(): void {
    this.shown = undefined;
  }

  show(history: History | undefined, time: number): void {
    const column = history ? columnAt(history, time) : 0;
    const epoch = history?.epochs[column];
    if (!history || !epoch || epoch === this.shown) return;
    this.shown = epoch;
    const after = Math.min(this.run.length, history.from + (column + 1) * history.step);
    const overlap = format.share(epoch.overlap === null ? null : epoch.overlap / WHOLE);
    const used = `${format.count(epoch.used)} of ${format.count(history.entries)} entries in use`;
    this.moment.textContent = `after ${format.plural(after, "instruction")}: ${used}, overlap ${overlap}`;
    this.showTiles(epoch.tiles);
    const rows = epoch.top_entries.slice(0, LEADERS).map((entry) => {
      const key = history.keys[entry[0]];
      return topEntryRow(entry, key, this.palette.colourOf(key));
    });
    fill(this.top_entries, rows);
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
