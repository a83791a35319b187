// What the link asks of the Results view, with defaults for all that it leaves open.
// Its keys are `score`, `cost`, `by`, `x`, `y`, `trace`, `pick`, and `is.COLUMN` for a filter.
// A finding names its runs by `points` instead.
import type { Front } from "hotloop/results";
import { type Changes, type State, go } from "../../core/state";
import {
  FIGURES,
  type Row,
  type Rows,
  type Study,
  SCORING_COLUMNS,
  numberOf,
  signOf,
  textOf,
  traceName,
  valuesOf,
  varied,
} from "./study";

export const NONE = "none";

export interface Choices {
  study: Study;
  state: State;
  /** Every design, with a row for each of its flows. */
  all: readonly Row[];
  /** Those that pass the filters: once each, unless the plot shows figures of synthesis or flows. */
  designs: Row[];
  /** The same, with a row for each flow in any case. */
  passing: Row[];
  /** The columns that differ in `all`. */
  parameters: string[];
  /** What differs among `designs`, but must be alike for scores to be compared. */
  mixed: string[];
  scores: string[];
  costs: string[];
  score: string;
  cost: string;
  /** For that cost and score. */
  front: Front;
  by: string;
  picked: Row[];
}

export function oneOf(options: readonly string[], ...preferences: (string | undefined)[]): string {
  return preferences.find((each) => each && options.includes(each)) ?? options[0] ?? NONE;
}

export const filterKey = (column: string): string => `is.${column}`;

/** The columns that differ, less any that only repeats the variant's name. */
function distinguishing(rows: readonly Row[], columns: readonly string[]): string[] {
  return varied(rows, columns).filter(
    (column) => column === "variant" || rows.some((row) => row[column] !== row.variant),
  );
}

function passes(row: Row, parameters: readonly string[], state: State): boolean {
  return parameters.every((column) => {
    const wanted = state[filterKey(column)];
    return wanted === undefined || wanted === textOf(row, column);
  });
}

function onceEach(rows: readonly Row[]): Row[] {
  const seen = new Set<string>();
  return rows.filter(({ id }) => !seen.has(id) && seen.add(id));
}

/** Names a row in `pick`: its design, and its flow if the design has several. */
function pickOf(row: Row, all: readonly Row[]): string {
  const twins = row.flow == null ? [] : all.filter(({ id }) => id === row.id);
  return twins.indexOf(row) > 0 ? `${row.id}-${twins.indexOf(row)}` : row.id;
}

function pickedIn(all: readonly Row[], state: State): Row[] {
  return (state.pick?.split(".") ?? []).flatMap((pick) => {
    const [id, twin = 0] = pick.split("-");
    return all.filter((row) => row.id === id)[Number(twin)] ?? [];
  });
}

/** Selects a design; with Shift or Ctrl, adds it to those being compared, or takes it out. */
export function pick({ picked, all }: Choices, row: Row, event: MouseEvent | KeyboardEvent): void {
  const others = picked.filter((other) => other !== row);
  const adds = event.shiftKey || event.ctrlKey || event.metaKey;
  const toggles = adds || !others.length;
  const rows = [...(adds ? others : []), ...(toggles && picked.includes(row) ? [] : [row])];
  go({ pick: rows.map((each) => pickOf(each, all)).join(".") });
}

/** What selects the designs of the runs in `points`, on their trace, and the first of those runs. */
export function selectingPoints(points: string, runs: readonly Row[]): Changes {
  const found = points
    .split(".")
    .flatMap((point) => runs.find((run) => textOf(run, "point") === point) ?? []);
  const pick = [...new Set(found.map(({ id }) => id))].join(".");
  return { points: null, pick, trace: found[0]?.trace_hash, run: found[0]?.point };
}

export function choose(study: Study, { rows: all, fronts }: Rows, state: State): Choices {
  const flows = valuesOf(all, "flow").filter((flow) => flow !== "–").length > 1 ? ["flow"] : [];
  const parameters = [...distinguishing(all, study.parameters), ...flows];
  const costs = [...new Set(fronts.map(({ cost }) => cost))];
  const scores = [...new Set(fronts.map(({ score }) => score))];
  const score = oneOf(scores, state.score, "overlap");
  const cost = oneOf(costs, state.cost);
  const front = fronts.find((each) => each.cost === cost && each.score === score);
  if (!front) throw new Error(`There is no front of ${score} against ${cost}.`);
  const by = oneOf([NONE, ...parameters], state.by, "variant", "policy", "engine");
  const showsFigure = FIGURES.includes(score) || FIGURES.includes(cost);

  const passing = all.filter((row) => passes(row, parameters, state));
  const designs = showsFigure || by === "flow" ? passing : onceEach(passing);
  const synthesised = showsFigure ? designs.filter(({ flow }) => flow != null) : [];
  const cutting = designs.filter((row) => row.cut_paths === 1);
  const mixed = [
    ...varied(designs, SCORING_COLUMNS),
    ...varied(cutting, ["signature_bits"]), // which then says what a path is
    ...varied(synthesised, ["flow"]),
  ];
  const picked = pickedIn(all, state);
  return {
    study,
    state,
    all,
    designs,
    passing,
    parameters,
    mixed,
    scores,
    costs,
    score,
    cost,
    front,
    by,
    picked,
  };
}

/** What the designs' scores are of: "cc1.hlt", or "mean of cc1.hlt, gzip.hlt". */
export function tracesOf({ study, state }: Choices): string {
  const chosen = study.traces.filter(({ hash }) => !state.trace || hash === state.trace);
  const names = chosen.map((trace) => traceName(study, trace)).join(", ");
  return chosen.length > 1 ? `mean of ${names}` : names;
}

/** The traces and the windows of some designs, for a plot's caption and a saved file's name. */
export function subjectOf(choices: Choices, designs: readonly Row[]): string {
  const windows = valuesOf(designs, "setup").map(
    (setup) => setup.replace(/(^|,)top_k=\d+/, "").replace(/^,/, "") || "no window",
  );
  return `${tracesOf(choices)} (${[...new Set(windows)].join("; ")})`;
}

/** Orders rows from the best score to the worst, and those without one last. */
export function byScore({ study, score }: Choices): (a: Row, b: Row) => number {
  const sign = signOf(study, score);
  const merit = (row: Row): number => sign * (numberOf(row, score) ?? -sign * Number.MAX_VALUE);
  return (a, b) => merit(b) - merit(a);
}
