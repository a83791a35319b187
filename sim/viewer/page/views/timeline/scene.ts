// What the link asks to see, with every value made to fit the run.
import type { Input, Outline, TimelineRow } from "hotloop/results";
import { type Changes, type State, numberIn } from "../../core/state";
import { type Place, type Range, clamp, lengthOf } from "./data";

export type Colouring = "loop" | "path" | "state";

export interface Filters {
  thread?: number | undefined;
  function?: string | undefined;
  module?: string | undefined;
  loop?: string | undefined;
}

export interface Run extends Outline {
  input: Input;
  /** The detector, as --set takes it. */
  config: string;
}

export interface Scene {
  visible: Range;
  selection: Range | undefined;
  /** What statistics and play are of: the selection, or else what is visible. */
  scope: Range;
  cursor: number | undefined;
  colouring: Colouring;
  filters: Filters;
  rows: TimelineRow[];
  /** Which of `pagesOf` those are, from 1; undefined unless there are several to choose from. */
  page: number | undefined;
}

/** The closest zoom, in instructions or nanoseconds. */
export const LEAST_LENGTH = 16;

/** Drawn at once, so that the work of a picture is bounded. */
const MOST_ROWS = 512;

/** MPI's own threads show only when chosen. */
export const ownRows = (run: Run): TimelineRow[] => run.rows.filter(({ runtime }) => !runtime);

export function pagesOf(run: Run): TimelineRow[][] {
  const rows = ownRows(run);
  return Array.from({ length: Math.ceil(rows.length / MOST_ROWS) }, (_, page) =>
    rows.slice(page * MOST_ROWS, (page + 1) * MOST_ROWS),
  );
}

export const wholeOf = (run: Run): Range => ({ from: 0, to: Math.max(1, run.length) });

export function colouringsOf(run: Run): [Colouring, ...Colouring[]] {
  if (run.input.kind !== "trace") return ["state"];
  return run.has_states ? ["loop", "path", "state"] : ["loop", "path"];
}

/** Keeps a range's length if the run allows it, and slides it inside. */
export function fitted(run: Run, range: Range): Range {
  const end = wholeOf(run).to;
  const length = clamp(Math.round(lengthOf(range)), Math.min(LEAST_LENGTH, end), end);
  const from = clamp(Math.round(range.from), 0, end - length);
  return { from, to: from + length };
}

function within(run: Run, from: number, to: number): Range | undefined {
  const range = { from: Math.max(0, Math.round(from)), to: Math.min(run.length, Math.round(to)) };
  return lengthOf(range) > 0 ? range : undefined;
}

export function sceneOf(run: Run, state: State): Scene {
  const shown = within(run, numberIn(state, "from") ?? 0, numberIn(state, "to") ?? Infinity);
  const visible = fitted(run, shown ?? wholeOf(run));
  const [from = NaN, to = NaN] = state.select?.split("-").map(Number) ?? [];
  const selection = within(run, from, to);
  const at = numberIn(state, "at");
  const row = run.rows.find(({ id, label }) => [String(id), label].includes(state.thread ?? ""));
  const colourings = colouringsOf(run);
  const pages = row ? [[row]] : pagesOf(run);
  const page = clamp(Math.round(numberIn(state, "rows") ?? 1), 1, pages.length);
  return {
    visible,
    selection,
    scope: selection ?? visible,
    cursor: at === undefined ? undefined : clamp(at, 0, run.length),
    colouring: colourings.find((each) => each === state.colour) ?? colourings[0],
    filters: {
      thread: row?.id,
      function: state.function,
      module: state.module,
      loop: run.input.kind === "trace" ? state.loop?.toLowerCase() : undefined,
    },
    rows: pages[page - 1] ?? [],
    page: pages.length > 1 ? page : undefined,
  };
}

export function showing(run: Run, range: Range): Changes {
  const { from, to } = fitted(run, range);
  return from === 0 && to >= run.length ? { from: null, to: null } : { from, to };
}

export function selecting(a: number, b: number): Changes {
  const [from, to] = [Math.round(Math.min(a, b)), Math.round(Math.max(a, b))];
  return { select: from < to ? `${from}-${to}` : null };
}

export const filtersCode = (filters: Filters): boolean =>
  Boolean(filters.function ?? filters.module ?? filters.loop);

/** The pattern that stands for a name as it is, though `*` and `[` are common in C++. */
export const patternFor = (name: string): string => name.replace(/[*?[\\]/g, "\\$&");

function matches(pattern: string, text: string, separators: string): boolean {
  if (text.startsWith(pattern) && separators.includes(text.charAt(pattern.length))) return true;
  const source = pattern.replace(/\\\W|\[!?[^\]]+\]|[^\w]/g, (part) => {
    if (part.length > 1) return part.replace("[!", "[^");
    return { "*": ".*", "?": "." }[part] ?? `\\${part}`;
  });
  try {
    return new RegExp(`^${source}$`, "s").test(text);
  } catch {
    return false; // such as [z-a], which matches nothing
  }
}

/** A label comes shortened, so only the template arguments that it has kept are left to drop. */
const namesFunction = (pattern: string, label: string): boolean =>
  [label, label.replace(/(::)?<(?:[^<>]|<[^<>]*>)*>/g, "")].some((name) =>
    matches(pattern, name, "(."),
  );

/** The rules of --function and --module, for the pictures of a report. */
export function passes(filters: Filters, code: Place & { loop?: string }): boolean {
  const module = code.module ?? "";
  return (
    (!filters.loop || filters.loop === code.loop) &&
    (!filters.function || namesFunction(filters.function, code.label ?? "")) &&
    (!filters.module ||
      matches(filters.module, module, "") ||
      matches(filters.module, module.slice(module.lastIndexOf("/") + 1), "."))
  );
}
