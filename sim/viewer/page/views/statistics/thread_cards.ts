// What the cards about threads share: the answer of "range_threads", its sites, and its commands.
import type * as results from "hotloop/results";
import type { Child } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { type Column, table } from "../../parts/table";
import { placeOf } from "../timeline/names";
import { patternFor } from "../timeline/scene";
import { type CardScope, TOP, options, subjectOf } from "./statistic";

/** The JSON of `waits`, `locks` and `heap` together. */
export type ThreadSums = results.ThreadRun &
  results.ThreadsPart &
  Pick<results.WaitsPart, "waits"> &
  results.RegionsPart &
  results.CriticalPathPart &
  results.LocksPart &
  results.MessagesPart &
  results.HeapPart;

export const placeOfSite = (site: results.Site): string =>
  site.function ? placeOf({ ...site, label: site.function }) : "unknown";

export const isTimed = ({ run }: CardScope): boolean => run.clock === "nanoseconds";

export function commandFor(name: string, scope: CardScope): string[] {
  const { run, range, filters } = scope;
  const row = run.rows.find(({ id }) => id === filters.thread);
  const time = (value: number): string => (isTimed(scope) ? `${value / 1e6}ms` : String(value));
  const selection = {
    from: range.from > 0 && time(range.from),
    to: range.to < run.length && time(range.to),
    rank: row?.rank?.toString(),
    process: row?.rank == null && row?.process_number,
    thread: row?.thread,
    function: filters.function,
    module: filters.module,
    top: TOP,
  };
  return [name, ...subjectOf(run), ...options(selection)];
}

export function timeColumn<Row>(heading: string, value: (row: Row) => number | null): Column<Row> {
  return { heading, value, numeric: true, show: (row) => format.seconds(value(row)) };
}

/** Filters by a site's function, or stops doing so. */
export function filterBy(site: results.Site | undefined, { filters }: CardScope): void {
  const pattern = site?.function && patternFor(site.function);
  if (pattern) go({ function: pattern === filters.function ? null : pattern });
}

export const noneHere = (what: string, { filters }: CardScope): string =>
  `No ${what} ${(filters.function ?? filters.module) ? "passes the filters" : "was seen"} here.`;

/** A table whose rows filter by their function, or else a line that says why it is empty. */
export function siteTable<Row extends results.Site>(
  [name, one]: [name: string, one: string],
  columns: Column<Row>[],
  rows: Row[],
  scope: CardScope,
): Child {
  const select = (row: Row): void => filterBy(row, scope);
  return table({ name, columns, rows, limit: scope.limit, select, empty: noneHere(one, scope) });
}
