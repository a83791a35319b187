// Nests a table's rows, and lets each nest be collapsed. The keys are those of an ARIA tree grid.
import { type Attributes, type Child, el } from "../core/dom";
import { button } from "./pieces";
import "./tree.css";

export interface Nesting<Row> {
  keyOf: (row: Row) => string;
  /** The key of the row around it; null for none. */
  parentOf: (row: Row) => string | null;
}

/** What outlasts a rebuilding of the table. */
export interface Folding {
  collapsed: Set<string>;
  /** The selected row that was last brought into sight. It may be collapsed away afterwards. */
  revealed?: string;
}

export class Tree<Row> {
  /** Each row, and then those inside it. A nest stands where the first of its rows stood. */
  readonly rows: Row[];
  private readonly byKey: Map<string, Row>;
  /** Under `undefined` are the outermost rows. */
  private readonly children = new Map<Row | undefined, Set<Row>>();

  constructor(
    ranked: readonly Row[],
    private readonly nesting: Nesting<Row>,
    private readonly folding: Folding,
    private readonly redraw: () => void,
  ) {
    this.byKey = new Map(ranked.map((row) => [nesting.keyOf(row), row]));
    for (const row of ranked.flatMap((each) => [each, ...this.around(each)])) {
      const [parent] = this.around(row);
      this.children.set(parent, (this.children.get(parent) ?? new Set<Row>()).add(row));
    }
    this.rows = this.inside(undefined);
  }

  /** Innermost first. */
  private around(row: Row): Row[] {
    const parent = this.byKey.get(this.nesting.parentOf(row) ?? "");
    return parent ? [parent, ...this.around(parent)] : [];
  }

  private inside(row: Row | undefined): Row[] {
    return [...(this.children.get(row) ?? [])].flatMap((child) => [child, ...this.inside(child)]);
  }

  private isCollapsed(row: Row): boolean {
    return this.folding.collapsed.has(this.nesting.keyOf(row));
  }

  private isLast(row: Row): boolean {
    return [...(this.children.get(this.around(row)[0]) ?? [])].at(-1) === row;
  }

  private setCollapsed(rows: Row[], collapsed: boolean): void {
    for (const key of rows.map(this.nesting.keyOf))
      if (collapsed) this.folding.collapsed.add(key);
      else this.folding.collapsed.delete(key);
  }

  private fold(rows: Row[], collapsed: boolean): void {
    this.setCollapsed(rows, collapsed);
    this.redraw();
  }

  /** The rows in no collapsed nest, once those around a newly selected row have been expanded. */
  visible(selected: Row | undefined): Row[] {
    if (selected && this.nesting.keyOf(selected) !== this.folding.revealed) {
      this.folding.revealed = this.nesting.keyOf(selected);
      this.setCollapsed(this.around(selected), false);
    }
    return this.rows.filter((row) => !this.around(row).some((each) => this.isCollapsed(each)));
  }

  attributesOf(row: Row): Attributes {
    return {
      "data-key": this.nesting.keyOf(row),
      "aria-level": 1 + this.around(row).length,
      "aria-expanded": this.children.has(row) && String(!this.isCollapsed(row)),
    };
  }

  /** Its first cell: lines to the rows around it, a handle if it holds any, and then the content. */
  indented(row: Row, content: Child): Child {
    const nest = [row, ...this.around(row)].slice(0, -1).reverse();
    const lines = nest.map((each) => {
      const parts = [!this.isLast(each) && "through", each === row && "elbow"];
      return el("i", { class: parts.filter(Boolean).join(" ") });
    });
    const collapsed = this.isCollapsed(row);
    const handle = el("button", {
      type: "button",
      tabindex: -1,
      "aria-label": collapsed ? "Expand" : "Collapse",
      click: (event: MouseEvent) => {
        (event.target as Element).closest("tr")?.focus({ preventScroll: true });
        this.fold([row], !collapsed);
      },
    });
    return el(
      "div",
      { class: "nesting" },
      lines,
      this.children.has(row) ? handle : el("i"),
      content,
    );
  }

  /** Right expands, or else steps in. Left collapses, or else steps out. */
  onKey(row: Row, event: KeyboardEvent): void {
    const isLeft = event.key === "ArrowLeft";
    if ((!isLeft && event.key !== "ArrowRight") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const line = event.target as HTMLElement;
    if (this.children.has(row) && this.isCollapsed(row) !== isLeft) return this.fold([row], isLeft);
    if (!isLeft && !this.children.has(row)) return;
    const level = String(this.around(row).length);
    let next = isLeft ? line.previousElementSibling : line.nextElementSibling;
    while (isLeft && next && next.getAttribute("aria-level") !== level)
      next = next.previousElementSibling;
    if (next instanceof HTMLElement) next.focus();
  }

  /** Collapses all, or expands all if any is collapsed. Null if no row holds another. */
  buttonForAll(name: string): Child {
    const nests = this.rows.filter((row) => this.children.has(row));
    if (!nests.length) return null;
    const expands = nests.some((row) => this.isCollapsed(row));
    const all = button(expands ? "Expand all" : "Collapse all", () => this.fold(nests, !expands));
    all.dataset.focus = `${name} fold all`;
    return all;
  }
}
