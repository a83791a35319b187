// What a results database holds, as the endpoints "study", "designs" and "runs" give it.
import type { DesignsAnswer, EncodedRows, Front, StudyAnswer, StudyTrace } from "hotloop/results";
import { type Parameters, ask, canAsk, embedded } from "../../core/ask";
import * as format from "../../core/format";

export type Value = string | number | null;

/** A row of the database's view `means` (a design), or of `all_points` (a run). */
export type Row = Readonly<Record<string, Value | undefined>> & {
  /** Names the design in links. A design's runs have the same. */
  readonly id: string;
  /** Its position in the answer. */
  readonly index: number;
};

export interface Study {
  input: number;
  traces: StudyTrace[];
  /** The columns that can tell one design from another. */
  parameters: string[];
  keys: string[];
  scores: string[];
  lessIsBetter: Set<string>;
  /** What `loadRows` has decoded. */
  loaded: Map<string, Rows>;
}

export interface Rows {
  rows: Row[];
  /** Whether the database has more. */
  cut: boolean;
  /** Of designs, one for each cost and score; runs have none. */
  fronts: Front[];
}

/** What synthesis finds. A design has a row for each flow that it went through. */
export const FIGURES = ["luts", "flip_flops", "block_rams", "logic_cells", "fmax_mhz"];

/** Scores can be compared only where these are alike. */
export const SCORING_COLUMNS = ["setup", "version", "weight", "closed_only", "scope", "cut_paths"];

const LABELS = new Map([
  ["storage_bits", "Storage (bits)"],
  ["luts", "LUTs"],
  ["flip_flops", "Flip-flops"],
  ["block_rams", "Block RAMs"],
  ["logic_cells", "Logic cells"],
  ["fmax_mhz", "Fmax (MHz)"],
]);

/** Keys and scores keep the names that the command line knows them by. */
export const labelOf = (column: string): string => LABELS.get(column) ?? column;

/** An axis has room to give the unit. */
export const titleOf = (column: string): string =>
  column === "drain_rate" ? "Bytes drained per million instructions" : labelOf(column);

/** Any column's value. Keys are spelt as --set takes them. */
export function formatValue(
  { keys, scores }: Study,
  column: string,
  value: Value | undefined,
): string {
  if (typeof value !== "number" || keys.includes(column)) return String(value ?? "–");
  const isFraction = scores.includes(column.replace(/_sd$/, "")) && !column.startsWith("drain");
  if (isFraction && value < 1000) return format.decimal(value);
  // Every command cuts it to whole bytes.
  if (column === "drain_rate") return format.count(Math.trunc(value));
  return column === "fmax_mhz" ? value.toFixed(1) : format.count(value);
}

export function numberOf(row: Row, column: string): number | undefined {
  const value = row[column];
  return typeof value === "number" ? value : undefined;
}

/** A value as a link holds it. */
export const textOf = (row: Row, column: string): string => String(row[column] ?? "–");

/** Numbers ascend; names keep the order of the study. */
export function valuesOf(rows: readonly Row[], column: string): string[] {
  const values = [...new Set(rows.map((row) => textOf(row, column)))];
  return values.every((value) => Number.isFinite(+value)) ? values.sort((a, b) => +a - +b) : values;
}

export function varied(rows: readonly Row[], columns: readonly string[]): string[] {
  const [first] = rows;
  return columns.filter((column) => rows.some((row) => row[column] !== first?.[column]));
}

/** 1 if more of it is better, and else -1. */
export function signOf({ scores, lessIsBetter }: Study, column: string): number {
  return (scores.includes(column) ? !lessIsBetter.has(column) : column === "fmax_mhz") ? 1 : -1;
}

/** Two 32-bit FNV-1a hashes with different primes, so that a link outlives further sweeps. */
export function hashOf(text: string): string {
  let [a, b] = [0x811c9dc5, 0x811c9dc5];
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul(b ^ text.charCodeAt(at), 0x5bd1e995);
  }
  return [a, b].map((half) => (half >>> 0).toString(36).padStart(7, "0")).join("");
}

export async function loadStudy(input: number): Promise<Study> {
  const { columns, traces, parameters } = await ask<StudyAnswer>("study", { input });
  const named = (role: string): string[] =>
    columns.filter((column) => column.role === role).map(({ name }) => name);
  const less = columns.filter((column) => column.less_is_better).map(({ name }) => name);
  return {
    input,
    traces,
    parameters,
    keys: named("key"),
    scores: named("score"),
    lessIsBetter: new Set(less),
    loaded: new Map(),
  };
}

/** See sim/viewer/encoded_rows.h. */
function decodeRows({ parameters }: Study, answer: EncodedRows | DesignsAnswer): Rows {
  const rows = Array.from({ length: answer.rows }, (_, row) => {
    const cells = Object.fromEntries(
      answer.columns.map(({ name, values, at }) => [name, values[at[row] ?? 0]]),
    );
    return Object.assign(cells, {
      index: row,
      id: hashOf(parameters.map((name) => cells[name]).join("\0")),
    });
  });
  return { rows, cut: answer.cut, fronts: "fronts" in answer ? answer.fronts : [] };
}

/** A report may hold only the first so many. */
export async function loadRows(study: Study, endpoint: string, trace?: string): Promise<Rows> {
  const whole = { input: study.input, trace };
  const isStandIn = (asked: Parameters): boolean =>
    asked.input === String(study.input) && asked.trace === trace;
  const asked = canAsk(endpoint, whole) ? whole : (embedded(endpoint).find(isStandIn) ?? whole);
  const key = `${endpoint} ${trace}`;
  const rows = study.loaded.get(key) ?? decodeRows(study, await ask<EncodedRows>(endpoint, asked));
  study.loaded.set(key, rows);
  return rows;
}

/** The designs, with their means over the seeds of one trace. */
export interface OnTrace {
  trace: StudyTrace;
  /** None if a report had no room for them. */
  designs: Row[];
}

export function loadEachTrace(study: Study): Promise<OnTrace[]> {
  const load = async (trace: StudyTrace): Promise<OnTrace> => {
    const isHeld = canAsk("designs", { input: study.input, trace: trace.hash });
    return { trace, designs: isHeld ? (await loadRows(study, "designs", trace.hash)).rows : [] };
  };
  return Promise.all(study.traces.map(load));
}

/** With as many of its folders as tell it from the others. */
export function traceName({ traces }: Study, { name, path }: Omit<StudyTrace, "hash">): string {
  const namesakes = traces.filter((trace) => trace.name === name).map((trace) => trace.path);
  return namesakes.length > 1 ? format.distinctName(path, namesakes) : name;
}
