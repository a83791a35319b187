// The designs and their runs as tables, and the picked designs side by side.
import { el } from "../../core/dom";
import { go } from "../../core/state";
import { seriesColour } from "../../core/theme";
import { button, card, commandLine, notice, swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { type Choices, byScore, pick, tracesOf } from "./choices";
import { designCommand, runCommand, synthCommand } from "./commands";
import type { Series } from "./series";
import {
  type OnTrace,
  type Row,
  type Rows,
  type Study,
  labelOf,
  formatValue,
  textOf,
  traceName,
  varied,
} from "./study";

const USUAL_SCORES = ["overlap", "ceiling", "top_weight", "aliased"];

function columnsOf(study: Study, names: readonly string[]): Column<Row>[] {
  return [...new Set(names)].map((name) => ({
    heading: labelOf(name),
    value: (row) => row[name],
    show: (row) => formatValue(study, name, row[name]),
  }));
}

const traceOf = (study: Study, run: Row): string =>
  traceName(study, { name: textOf(run, "trace"), path: textOf(run, "trace_path") });

/** What a saved table needs to stand alone, apart from the columns that are shown. */
const savedColumns = (study: Study, names: string[], shown: string[]): Column<Row>[] =>
  columnsOf(
    study,
    names.filter((name) => !shown.includes(name)),
  ).map((column) => ({ ...column, onlySaved: true }));

function remarksOn({ failed, missing, complete }: Row): string[] {
  const remarks = [
    failed && `${failed} failed`,
    missing && `${missing} missing`,
    complete === 0 && "incomplete trace",
  ];
  return remarks.filter((remark) => typeof remark === "string");
}

export function designsCard(choices: Choices, series: Series[]): HTMLElement {
  const { study, passing, parameters, costs, score, picked } = choices;
  const fronts = new Map(
    series.flatMap(({ marks, number }) =>
      marks.filter(({ onFront }) => onFront).map(({ row }) => [row, number] as const),
    ),
  );
  const remarks = (row: Row): string =>
    [...(fronts.has(row) ? ["on its front"] : []), ...remarksOn(row)].join(", ");
  const remark: Column<Row> = {
    heading: "remarks",
    wide: true,
    value: remarks,
    show: (row) => [fronts.has(row) && swatch(seriesColour(fronts.get(row) ?? 0)), remarks(row)],
  };
  const spreadsOf = (scores: string[]): string[] =>
    scores.map((name) => `${name}_sd`).filter((name) => passing.some((row) => row[name] != null));
  const shown = [...parameters, ...costs, score, ...spreadsOf([score]), ...USUAL_SCORES];
  const rows = table({
    name: "designs",
    columns: [
      ...columnsOf(study, shown),
      remark,
      ...savedColumns(study, [...spreadsOf(shown), "seeds", "setup"], shown),
      { heading: "trace", value: () => tracesOf(choices), onlySaved: true },
    ],
    rows: [...passing].sort(byScore(choices)),
    limit: 12,
    select: (row, event) => pick(choices, row, event),
    isSelected: (row) => picked.includes(row),
  });
  return card(
    "Designs",
    el("span", { class: "muted" }, "Select one for its command; add others with Shift"),
    rows,
  );
}

/** The runs of some designs, on the chosen trace if there is one. */
function runsOf({ state }: Choices, designs: readonly Row[], runs: Rows): Row[] {
  const ids = new Set(designs.map(({ id }) => id));
  return runs.rows.filter(
    (run) => ids.has(run.id) && (!state.trace || run.trace_hash === state.trace),
  );
}

export function runsCard(choices: Choices, runs: Rows): HTMLElement {
  const { study, state, designs, parameters, score, picked } = choices;
  const rows = runsOf(choices, picked.length ? picked : designs, runs);
  const isSelected = (run: Row): boolean => textOf(run, "point") === state.run;
  const selected = rows.find(isSelected);
  const own = [...parameters.filter((name) => name !== "flow"), ...varied(rows, ["seed"])];
  const scores = study.scores.includes(score) ? [score, ...USUAL_SCORES] : USUAL_SCORES;
  const status: Column<Row> = {
    heading: "status",
    wide: true,
    value: (run) =>
      [run.status, run.reason ?? (run.complete === 0 && "incomplete trace")]
        .filter(Boolean)
        .join(": "),
  };
  return card(
    picked.length ? "Runs of the selection" : "Runs",
    el("span", { class: "muted" }, "One for each trace and seed; select one for its command"),
    runs.cut &&
      notice(
        `Only the first ${formatValue(study, "", runs.rows.length)} runs of the database are here.`,
      ),
    table({
      name: "runs",
      columns: [
        { heading: "trace", value: (run) => traceOf(study, run) },
        ...columnsOf(study, [...own, "storage_bits", ...scores, "dropped", "distinct_paths"]),
        status,
        ...savedColumns(study, ["seed", "setup"], own),
      ],
      rows,
      empty: "None of the runs that are here belongs to these designs.",
      limit: 12,
      select: (run) => go({ run: isSelected(run) ? null : run.point }),
      isSelected,
    }),
    selected && commandLine(runCommand(selected)),
  );
}

interface Line {
  name: string;
  /** The column whose format it has. */
  column: string;
  of: (design: Row) => string | number | null | undefined;
}

/** The score on each trace by itself, as a mean over seeds. */
function linesByTrace({ study, score }: Choices, onTraces: OnTrace[]): Line[] {
  return (study.scores.includes(score) ? onTraces : []).map(({ trace, designs }) => ({
    name: `${score} on ${traceName(study, trace)}`,
    column: score,
    of: ({ id }) => designs.find((design) => design.id === id)?.[score],
  }));
}

const letter = (at: number): string => (at < 26 ? String.fromCharCode(65 + at) : String(at + 1));

function comparison(choices: Choices, onTraces: OnTrace[]): HTMLElement {
  const { study, parameters, costs, score, picked } = choices;
  const line = (column: string): Line => ({
    name: labelOf(column),
    column,
    of: (row) => row[column],
  });
  const lines = [
    ...[...new Set([...parameters, ...costs, ...USUAL_SCORES, score])].map(line),
    ...linesByTrace(choices, onTraces),
  ];
  const change = ({ column, of }: Line, design: Row): string => {
    const [before, after] = [of(picked[0] ?? design), of(design)];
    if (typeof before !== "number" || typeof after !== "number" || before === after) return "";
    const size = formatValue(study, column, Math.abs(after - before));
    return study.keys.includes(column) || Number(size) === 0
      ? ""
      : `${after > before ? "+" : "−"}${size}`;
  };
  const designs = picked.map((design, at): Column<Line> => ({
    heading: picked.length > 1 ? letter(at) : "value",
    numeric: true,
    value: ({ of }) => of(design),
    show: (each) => [
      formatValue(study, each.column, each.of(design)),
      at > 0 && el("span", { class: "change" }, change(each, design)),
    ],
  }));
  const columns = [{ heading: "name", value: ({ name }: Line) => name, wide: true }, ...designs];
  return table({ name: "comparison", columns, rows: lines, limit: 24 });
}

export function selectionCard(choices: Choices, runs: Rows, onTraces: OnTrace[]): HTMLElement {
  const { picked } = choices;
  const commands = picked.map((design, at) => {
    const own = runsOf(choices, [design], runs);
    const whole = own.length === Number(design.traces) * Number(design.seeds) || !runs.cut;
    const lines = [whole ? designCommand(own) : undefined, synthCommand(design)].filter(
      (text) => text !== undefined,
    );
    return (
      lines.length > 0 && [
        el("h3", {}, `To reproduce ${picked.length > 1 ? letter(at) : "it"}`),
        lines.map(commandLine),
      ]
    );
  });
  return card(
    picked.length > 1 ? "Selected designs" : "Selected design",
    button("Clear", () => go({ pick: null, run: null }), "Esc"),
    picked.length > 1
      ? [comparison(choices, onTraces), commands]
      : [commands, comparison(choices, onTraces)],
  );
}
