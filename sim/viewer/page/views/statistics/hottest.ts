// The hottest loops and paths of a range, as `loops` and `profile` count them.
import type { RangeLoop, RangeLoops, RangePath, RangePaths } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { linkTo, nameOf } from "../timeline/names";
import type { Run } from "../timeline/scene";
import { type CardScope, type Statistic, TOP, options, subjectOf } from "./statistic";

export const isTrace = (run: Run): boolean => run.input.kind === "trace";

/** The words for a trace, its range and all the filters. */
export function windowOf({ run, range, filters }: CardScope): string[] {
  const count = range.to < run.length && range.to - range.from;
  return [...subjectOf(run), ...options({ skip: range.from, count, ...filters })];
}

function ranking<Row extends RangeLoop | RangePath>(
  what: "loop" | "path",
  [rows, inside, instructions]: [rows: Row[], inside: number, instructions: number],
  more: Column<Row>[],
  { filters, palette, limit }: CardScope,
): Child {
  const columns: Column<Row>[] = [
    {
      heading: what,
      wide: true,
      value: nameOf,
      show: (row) => [swatch(palette.colourOf(row)), linkTo(row)],
    },
    {
      heading: "share",
      help: `Of the range's instructions${what === "path" ? " in paths" : ""}, whatever the filters`,
      value: ({ share }) => share,
      show: ({ share }) => format.share(share),
    },
    { heading: "instructions", value: (row) => row.instructions },
    ...more,
  ];
  const select = (row: Row): void => go({ loop: row.loop === filters.loop ? null : row.loop });
  const held = `${format.count(inside)} of ${format.plural(instructions, "instruction")}`;
  return [
    el("p", { class: "summary" }, `${what === "loop" ? "Iterations" : "Paths"} hold ${held}.`),
    rows.length
      ? table({
          name: `${what}s`,
          columns,
          rows,
          limit,
          select,
          isSelected: (row) => what === "loop" && row.loop === filters.loop,
        })
      : el("p", { class: "muted" }, `No ${what} ${inside ? "passes the filters" : "ran here"}.`),
  ];
}

const TRIPS: Column<RangeLoop> = {
  heading: "trips",
  help: "The mean for each entry",
  value: (loop) => loop.mean_trips,
  show: (loop) => format.compact(loop.mean_trips),
};

export const loopStatistic: Statistic<RangeLoops> = {
  endpoint: "range_loops",
  appliesTo: isTrace,
  cards: [
    {
      title: "Hottest loops",
      draw: (found, scope) =>
        ranking("loop", [found.loops, found.loop_instructions, found.instructions], [TRIPS], scope),
      command: (scope) => ["loops", ...windowOf(scope), ...options({ top: TOP })],
    },
  ],
};

const COUNT: Column<RangePath> = { heading: "count", value: ({ count }) => count };

export const pathStatistic: Statistic<RangePaths> = {
  endpoint: "range_paths",
  appliesTo: isTrace,
  cards: [
    {
      title: "Hottest paths",
      draw: (found, scope) =>
        ranking("path", [found.paths, found.path_instructions, found.instructions], [COUNT], scope),
      command: (scope) => [
        "profile",
        ...windowOf(scope),
        ...options({ by: "instructions", top: TOP }),
      ],
    },
  ],
};
