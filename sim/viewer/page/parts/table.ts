// A table that sorts by any column, may nest its rows, can be walked by keyboard, and saves as CSV.
import { type Child, el, fill } from "../core/dom";
import * as format from "../core/format";
import { button } from "./pieces";
import { type Cell, saveCsv } from "./save";
import { type Folding, type Nesting, Tree } from "./tree";

export interface Column<Row> {
  heading: string;
  /** What is sorted and saved; and shown, unless there is `show`. */
  value: (row: Row) => Cell;
  show?: (row: Row) => Child;
  /** Aligned to the right, and sorted downwards first. Numbers are, unless this says otherwise. */
  numeric?: boolean;
  /** Takes the spare width, and is cut when there is none. */
  wide?: boolean;
  help?: string;
  /** It is in the CSV file, but not on the page. */
  onlySaved?: boolean;
}

export interface TableOptions<Row> {
  /** Unique in the view. It names the CSV file, and keeps the order when the table is rebuilt. */
  name: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** How many rows show at first; 20 unless given. */
  limit?: number;
  /** Why there are no rows; shown in place of a table without any. */
  empty?: string;
  select?: (row: Row, event: MouseEvent | KeyboardEvent) => void;
  isSelected?: (row: Row) => boolean;
  /** Makes it a tree. Sorting then orders the nests, and the rows within each. Needs `select`. */
  nesting?: Nesting<Row>;
}

interface Arrangement {
  sortedBy?: string;
  descending?: boolean;
  limit?: number;
  /** Rows that were added to reach a selected one, and how far they are scrolled. */
  reach?: number;
  scrolled?: number;
}

/** A table scrolls to a selected row past its limit, if that is among so many. */
const MOST_REVEALED = 5000;

/** In pixels, as in style/parts.css. */
const ROW_HEIGHT = 26;

const arrangements = new Map<string, Arrangement>();
const foldings = new Map<string, Folding>();
const collator = new Intl.Collator("en", { numeric: true });

function isNumeric<Row>(column: Column<Row>, rows: readonly Row[]): boolean {
  return column.numeric ?? rows.some((row) => typeof column.value(row) === "number");
}

/** Unknown values come last either way. */
function sorted<Row>({ columns, rows }: TableOptions<Row>, order: Arrangement): readonly Row[] {
  const column = columns.find(({ heading }) => heading === order.sortedBy);
  if (!column) return rows;
  return [...rows].sort((first, second) => {
    const [a, b] = [column.value(first), column.value(second)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const difference =
      typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`);
    return order.descending ? -difference : difference;
  });
}

/** A value as a column without `show` has it. */
export function plainly(cell: Cell): string {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell === "string") return cell;
  return Number.isInteger(cell) ? format.count(cell) : format.decimal(cell);
}

function walk(event: KeyboardEvent): void {
  const row = event.target as HTMLElement;
  const next = {
    ArrowDown: row.nextElementSibling,
    ArrowUp: row.previousElementSibling,
    Home: row.parentElement?.firstElementChild,
    End: row.parentElement?.lastElementChild,
  }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  if (next instanceof HTMLElement) next.focus();
}

function bodyOf<Row>(
  options: TableOptions<Row>,
  rows: Row[],
  classes: string[],
  tree?: Tree<Row>,
): HTMLElement {
  const { name, columns, select, isSelected } = options;
  const tabStop = isSelected ? Math.max(0, rows.findIndex(isSelected)) : 0;
  const lines = rows.map((row, index) => {
    const cells = columns.map(({ value, show, wide }, at) => {
      const title = wide ? plainly(value(row)) : null;
      const content = show ? show(row) : plainly(value(row));
      const inner = tree && at === 0 ? tree.indented(row, content) : content;
      return el("td", { class: classes[at], title }, inner);
    });
    const interactive = select && {
      tabindex: index === tabStop ? 0 : -1,
      "data-focus": `${name} row ${index}`,
      click: (event: MouseEvent) => {
        if (!(event.target as Element).closest("a, button")) select(row, event);
      },
      keydown: (event: KeyboardEvent) => {
        if (event.target !== event.currentTarget) return;
        tree?.onKey(row, event);
        if (event.key !== "Enter" && event.key !== " ") return walk(event);
        event.preventDefault();
        select(row, event);
      },
    };
    const states = { "aria-selected": isSelected?.(row) && "true", ...tree?.attributesOf(row) };
    return el("tr", { ...states, ...interactive }, cells);
  });
  return el("tbody", {}, lines);
}

function headOf<Row>(
  { name, columns }: TableOptions<Row>,
  order: Arrangement,
  classes: string[],
  arrange: (changes: Arrangement) => void,
): HTMLElement {
  const cells = columns.map(({ heading, help }, at) => {
    const active = heading === order.sortedBy;
    const descending = active ? !order.descending : classes[at] === "number";
    const sort = button(heading, () => arrange({ sortedBy: heading, descending }), help);
    sort.dataset.focus = `${name} sort ${heading}`;
    const direction = active && (order.descending ? "descending" : "ascending");
    return el("th", { class: classes[at], scope: "col", "aria-sort": direction }, heading && sort);
  });
  return el("thead", {}, el("tr", {}, cells));
}

/** Only within panes that scroll by themselves: the page must not move from under a click elsewhere. */
function revealSelected(whole: HTMLElement): void {
  const row = whole.querySelector("[aria-selected]");
  for (const pane of [row?.closest(".scroll"), row?.closest(".card-body")]) {
    if (!row || !pane) return;
    const [inner, outer] = [row.getBoundingClientRect(), pane.getBoundingClientRect()];
    const [above, below] = [
      inner.top - inner.height - outer.top,
      inner.bottom - outer.top - pane.clientHeight,
    ];
    pane.scrollTop += Math.ceil(Math.max(0, below)) + Math.min(0, above);
  }
}

export function table<Row>(given: TableOptions<Row>): HTMLElement {
  const options = { ...given, columns: given.columns.filter(({ onlySaved }) => !onlySaved) };
  const { name, columns, rows } = options;
  const whole = el("div", { class: "table", "data-table": name });
  if (!rows.length && options.empty) return el("p", { class: "muted" }, options.empty);
  const classes = columns.map((column) =>
    column.wide ? "wide" : isNumeric(column, rows) ? "number" : "",
  );

  function arrange(changes: Arrangement): void {
    const focused = (document.activeElement as HTMLElement | null)?.dataset.focus;
    arrangements.set(name, { ...arrangements.get(name), ...changes });
    draw("sortedBy" in changes);
    whole.querySelector<HTMLElement>(`[data-focus="${CSS.escape(focused ?? "")}"]`)?.focus();
  }

  function treeOf(ranked: readonly Row[], nesting: Nesting<Row>): Tree<Row> {
    const folding = foldings.get(name) ?? { collapsed: new Set() };
    foldings.set(name, folding);
    return new Tree(ranked, nesting, folding, () => arrange({}));
  }

  /** Unless it `reveals` the selected row, it stays where it was scrolled to. */
  function draw(reveals: boolean): void {
    const order = arrangements.get(name) ?? {};
    arrangements.set(name, order);
    const ranked = sorted(options, order);
    const tree = options.nesting && treeOf(ranked, options.nesting);
    const all = tree?.rows ?? ranked;
    const visible = tree?.visible(options.isSelected && all.find(options.isSelected)) ?? all;
    const selected = options.isSelected ? visible.findIndex(options.isSelected) : -1;
    const limit = order.limit ?? options.limit ?? 20;
    const needed = selected >= limit && selected < MOST_REVEALED ? selected + limit : 0;
    order.reach = selected < 0 ? 0 : Math.max(order.reach ?? 0, needed);
    const shown = visible.slice(0, Math.max(limit, order.reach));
    const head = headOf(options, order, classes, arrange);
    const body = bodyOf(options, shown, classes, tree);
    const grid = el("table", { "aria-label": name, role: tree && "treegrid" }, head, body);
    const cells = (): Cell[][] => [
      given.columns.map(({ heading }) => heading),
      ...all.map((row) => given.columns.map(({ value }) => value(row))),
    ];
    const cut = shown.length < all.length;
    const foot = el(
      "footer",
      {},
      el("span", {}, cut && `${format.count(shown.length)} of `, format.plural(all.length, "row")),
      shown.length < visible.length &&
        button("Show more", () => arrange({ limit: 4 * shown.length })),
      tree?.buttonForAll(name),
      button("Save CSV", () => saveCsv(`${name}.csv`, cells())),
    );
    const style = shown.length > limit && `max-height: ${ROW_HEIGHT * (limit + 1.5)}px`;
    const pane = el("div", { class: "scroll", style }, grid);
    pane.addEventListener("scroll", () => (order.scrolled = pane.scrollTop));
    fill(whole, pane, foot);
    const restore = (): void => {
      pane.scrollTop = order.scrolled ?? 0;
      if (reveals) revealSelected(whole);
    };
    if (whole.isConnected) restore();
    else requestAnimationFrame(restore);
  }

  draw(true);
  return whole;
}
