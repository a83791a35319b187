// The hottest loops and paths of a range, as `loops` and `profile` count them.
import type { RangeLoop, RangeLoops, RangePath, RangePaths } from "hotloop/results";
import { isReport } from "../../core/ask";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { linkTo, nameOf } from "../timeline/names";
import { type Run, passes } from "../timeline/scene";
import { type CardScope, type Statistic, operand, options, sumRows, total } from "./statistic";

export const isTrace = (run: Run): boolean => run.input.kind === "trace";

export function windowOf({ run, range, filters }: CardScope): string[] {
  const count = range.to < run.length && range.to - range.from;
  return [
    operand(run),
    ...options({ skip: range.from, count, thread: !isReport && filters.thread }),
  ];
}

const codeOf = ({ filters }: CardScope): string[] =>
  options({ function: filters.function, module: filters.module });

function ranking<Row extends RangeLoop | RangePath>(
  what: "loop" | "path",
  [all, inside, instructions]: [rows: Row[], inside: number, instructions: number],
  more: Column<Row>[],
  { filters, palette, limit }: CardScope,
): Child {
  const passing = isReport ? all.filter((row) => passes(filters, row)) : all;
  const rows = [
    ...passing.filter(({ waiting }) => !waiting),
    ...passing.filter(({ waiting }) => waiting),
  ];
  const columns: Column<Row>[] = [
    {
      heading: what,
      wide: true,
      value: nameOf,
      show: (row) => [swatch(palette.colourOf(row)), linkTo(row)],
    },
    {
      heading: "share",
      help: "Of all instructions in the range",
      value: (row) => row.instructions / instructions,
      show: (row) => format.share(row.instructions / instructions),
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
      : inside > 0 && el("p", { class: "muted" }, `No ${what} passes the filters.`),
  ];
}

const TRIPS: Column<RangeLoop> = {
  heading: "trips",
  help: "The mean for each entry",
  value: ({ trips, entries }) => trips / entries,
  show: ({ trips, entries }) => format.compact(trips / entries),
};

export const loopStatistic: Statistic<RangeLoops> = {
  endpoint: "range_loops",
  appliesTo: isTrace,
  sum: (answers) => ({
    instructions: total(answers, (each) => each.instructions),
    loop_instructions: total(answers, (each) => each.loop_instructions),
    loops: sumRows(
      answers.flatMap(({ loops }) => loops),
      ({ id }) => id,
      ["instructions", "inclusive", "entries", "trips"],
    ),
  }),
  cards: [
    {
      title: "Hottest loops",
      draw: (found, scope) =>
        ranking("loop", [found.loops, found.loop_instructions, found.instructions], [TRIPS], scope),
      command: (scope) => ["loops", ...windowOf(scope), ...codeOf(scope)],
    },
  ],
};

const COUNT: Column<RangePath> = { heading: "count", value: ({ count }) => count };

export const pathStatistic: Statistic<RangePaths> = {
  endpoint: "range_paths",
  appliesTo: isTrace,
  sum: (answers) => ({
    instructions: total(answers, (each) => each.instructions),
    path_instructions: total(answers, (each) => each.path_instructions),
    path_executions: total(answers, (each) => each.path_executions),
    paths: sumRows(
      answers.flatMap(({ paths }) => paths),
      ({ id }) => id,
      ["instructions", "count"],
    ),
  }),
  cards: [
    {
      title: "Hottest paths",
      draw: (found, scope) =>
        ranking("path", [found.paths, found.path_instructions, found.instructions], [COUNT], scope),
      command: (scope) => ["profile", ...windowOf(scope), ...codeOf(scope), "--by", "instructions"],
    },
  ],
};
