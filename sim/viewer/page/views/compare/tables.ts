// The functions, loops and paths that changed most.
import type { ChangedFunction, ChangedLoop, ChangedPath, Comparison } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { type Changes, go, link } from "../../core/state";
import { type Column, table } from "../../parts/table";
import { cutBeforePlace, placeOf } from "../timeline/names";
import { patternFor } from "../timeline/scene";
import { type Measure, growthText, signed, trendOf } from "./measures";
import { ENDS, type End, type Sides } from "./sides";

/** The keys of the link that are this view's. */
export const KEYS = ["before", "after", "measure", "by", "function", "module"];

export interface Scene {
  answer: Comparison;
  sides: Sides;
  measure: Measure;
  filters: { function?: string; module?: string };
}

type Figures = Record<End | "difference" | "growth", number | null>;
type Row = ChangedFunction | ChangedLoop | ChangedPath;

const SHOWN = 12;

const figuresOf = (row: ChangedFunction | ChangedLoop, measure: Measure): Figures => ({
  before: row[`${measure}_before`],
  after: row[`${measure}_after`],
  difference: row[`${measure}_difference`],
  growth: row[`${measure}_growth`],
});

/** Of a whole run, the busiest process of the row's program, from which Loops looks further. */
function inputOf({ program }: Row, end: End, { answer, sides }: Scene): number | undefined {
  const { subject, inputs } = sides[end];
  if ("number" in subject) return subject.number;
  const pair = answer.programs.find((each) => ENDS.some((at) => each[at]?.program === program));
  return inputs.find(({ process }) => process === pair?.[end]?.process)?.number;
}

/** `place` gives what the Loops view selects on a side, if that side has the row. */
function figureColumns<R extends Row>(
  rows: R[],
  figures: (row: R) => Figures,
  scene: Scene,
  place?: (row: R, end: End) => Changes | null,
): Column<R>[] {
  function linked(row: R, end: End): Child {
    const [text, selection] = [format.count(figures(row)[end]), place?.(row, end)];
    const input = inputOf(row, end, scene);
    if (!selection || input === undefined) return text;
    const dropped = Object.fromEntries([...KEYS, "loop", "path"].map((key) => [key, null]));
    const href = link({ ...dropped, view: "loop", input, ...selection });
    return el("a", { href, title: `Open it in ${scene.sides[end].title}` }, text);
  }

  const most = Math.max(1, ...rows.map((row) => Math.abs(figures(row).difference ?? 0)));
  function diverging(row: R): Child {
    const { difference } = figures(row);
    const fill = el("i", { style: `width: ${(50 * Math.abs(difference ?? 0)) / most}%` });
    const track = el("span", { class: "diverging" }, fill);
    return el("span", { class: `bar ${trendOf(difference)}` }, signed(difference), track);
  }

  function growth(row: R): Child {
    const { growth: fraction, difference } = figures(row);
    const text = row.change === "went" ? "gone" : growthText(fraction, difference);
    return el("span", { class: `growth ${trendOf(difference)}` }, text);
  }

  return [
    { heading: "growth", numeric: true, value: (row) => figures(row).growth, show: growth },
    { heading: "difference", value: (row) => figures(row).difference, show: diverging },
    ...ENDS.map((end) => ({
      heading: end,
      help: place && `A figure opens its row in the Loops view of ${scene.sides[end].title}`,
      value: (row: R) => figures(row)[end],
      show: (row: R) => linked(row, end),
    })),
  ];
}

function programColumn<R extends Row>({ answer }: Scene): Column<R>[] {
  return answer.programs.length > 1 ? [{ heading: "program", value: (row) => row.program }] : [];
}

const whyNone = (what: string, { filters }: Scene): string =>
  (filters.function ?? filters.module)
    ? `No ${what} that passes the filters changed.`
    : `No ${what} changed.`;

export function functionTable(scene: Scene): HTMLElement {
  const { answer, measure, filters } = scene;
  const rows = answer.functions;
  // Code without a symbol can be filtered by its label, unless that is just its file's name.
  const patternOf = ({ function: name, label, module }: ChangedFunction): string | null =>
    name !== null || label !== format.fileName(module ?? "") ? patternFor(name ?? label) : null;
  return table({
    name: "functions",
    columns: [
      { heading: "function", wide: true, value: ({ label }) => label },
      ...figureColumns(rows, (row) => figuresOf(row, measure), scene),
      ...programColumn(scene),
    ],
    rows,
    limit: SHOWN,
    empty: whyNone("function", scene),
    select: (row) => go({ function: patternOf(row) === filters.function ? null : patternOf(row) }),
    isSelected: (row) => patternOf(row) === filters.function,
  });
}

export function loopTable(scene: Scene): HTMLElement {
  const rows = scene.answer.loops;
  const place = (row: ChangedLoop, end: End): Changes | null =>
    row[`head_${end}`] ? { loop: row[`head_${end}`] } : null;
  return table({
    name: "loops",
    columns: [
      {
        heading: "loop",
        wide: true,
        value: placeOf,
        show: (row) =>
          el("span", { class: "key", title: placeOf(row) }, cutBeforePlace(placeOf(row))),
      },
      ...figureColumns(rows, (row) => figuresOf(row, scene.measure), scene, place),
      ...programColumn(scene),
    ],
    rows,
    limit: SHOWN,
    empty: whyNone("loop", scene),
  });
}

export function pathTable(scene: Scene): HTMLElement {
  const rows = scene.answer.paths;
  function place(row: ChangedPath, end: End): Changes | null {
    const id = end === "before" ? row.id_before : row.change !== "went" && row.id;
    return id ? { path: id } : null;
  }
  return table({
    name: "paths",
    columns: [
      {
        heading: "head and outcomes",
        wide: true,
        value: (row) => `${placeOf(row)} ${row.outcomes}`,
        show: (row) => [placeOf(row), el("code", { class: "outcomes" }, row.outcomes)],
      },
      ...figureColumns(rows, (row) => row, scene, place),
      { heading: "path", value: ({ id }) => id, show: ({ id }) => el("code", {}, id.slice(0, 8)) },
      { heading: "matched by", value: (row) => row.matched_by },
      ...programColumn(scene),
    ],
    rows,
    limit: SHOWN,
    empty: whyNone("path", scene),
  });
}
