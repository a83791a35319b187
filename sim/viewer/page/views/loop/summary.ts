// The tables and figures of the Loop view.
import type { Loop, LoopGraph, Loops, Path, Variety } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { bar, swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { tiles } from "../../parts/tiles";
import { type ColouredPath, byCount } from "./coloured_paths";

export const selectLoop = (head: string): void =>
  go({ loop: head, path: null, block: null, paths: null });

export function loopTable({ loops }: Loops, head: string | undefined): HTMLElement {
  const columns: Column<Loop>[] = [
    {
      heading: "Share",
      help: "Of all instructions, without callees and inner loops",
      value: ({ share }) => share,
      show: ({ share }) => format.share(share),
    },
    {
      heading: "Loop",
      wide: true,
      value: ({ label, where }) => `${label} at ${where}`,
      show: ({ label, where }) => [label, el("br"), el("span", { class: "muted" }, where)],
    },
  ];
  return table({
    name: "loops",
    columns,
    rows: loops,
    limit: Math.max(25, 1 + loops.findIndex((loop) => loop.head === head)),
    select: (loop) => selectLoop(loop.head),
    isSelected: (loop) => loop.head === head,
  });
}

export function figuresOf({ figures }: LoopGraph): Child {
  if (!figures) return el("p", { class: "muted" }, "This path lies in no loop.");
  const { mean_trips: mean } = figures;
  return tiles([
    ["Share", format.share(figures.share), "Of all instructions, without callees and inner loops"],
    ["Inclusive", format.share(figures.inclusive_share), "With callees and inner loops"],
    ["Entries", format.count(figures.entries), "How often the loop was entered"],
    ["Trips", format.count(figures.trips), "In all entries; each is one iteration"],
    ["Fewest trips", format.count(figures.min_trips), "In one entry"],
    ["Mean trips", mean < 1000 ? mean.toFixed(1) : format.count(mean), "For each entry"],
    ["Most trips", format.count(figures.max_trips), "In one entry"],
    ["Entropy", `${figures.entropy.toFixed(1)} bits`, "Of its iterations: 0 if all are the same"],
  ]);
}

/** How alike its iterations are, and how well the next is predicted. */
export function iterationsOf({ figures, varieties }: LoopGraph): Child {
  if (!figures) return null;
  const top = (heading: string, key: "top_one" | "top_two" | "top_eight"): Column<Variety> => ({
    heading,
    help: "The share of so many of the commonest iterations; ~ marks an estimate",
    value: (row) => row[key],
    show: (row) => `${row.estimated ? "~" : ""}${format.share(row[key])}`,
  });
  const columns: Column<Variety>[] = [
    {
      heading: "Iterations",
      wide: true,
      value: (row) => (row.with_calls ? "through its calls" : "of its own branches"),
    },
    {
      heading: "Ways",
      value: ({ ways }) => ways,
      show: (row) => `${row.estimated ? "~" : ""}${format.count(row.ways)}`,
    },
    top("Top 1", "top_one"),
    top("Top 2", "top_two"),
    top("Top 8", "top_eight"),
  ];
  const predictions = ([1, 2, 4, 8] as const).map((history) => {
    const isEstimate = history >= (figures.predicted_estimated_from ?? Infinity);
    return `${isEstimate ? "~" : ""}${format.share(figures[`predicted_from_${history}`])}`;
  });
  return [
    table({ name: "iterations", columns, rows: varieties }),
    el(
      "p",
      { class: "muted" },
      `Predicted from the last 1, 2, 4 and 8 of its own: ${predictions.join(", ")}.`,
    ),
  ];
}

export function pathTable(loop: LoopGraph, coloured: ColouredPath[], selected?: Path): HTMLElement {
  const colourOf = (path: Path): string =>
    coloured.find((drawn) => drawn.path === path)?.colour ?? "var(--other)";
  const columns: Column<Path>[] = [
    {
      heading: "Path",
      value: ({ id }) => id,
      show: (path) => [swatch(colourOf(path)), el("code", {}, path.id.slice(0, 8))],
    },
    {
      heading: "Share",
      help: "Of the executions of all this loop's paths, those of inner loops included",
      value: ({ count }) => count / loop.count,
      show: (path) =>
        bar(path.count / loop.count, format.share(path.count / loop.count), colourOf(path)),
    },
    { heading: "Count", value: ({ count }) => count },
    { heading: "Head", help: "Where it starts", value: ({ offset }) => offset },
    {
      heading: "Outcomes",
      help: "T taken, N not taken; > ends at another head",
      wide: true,
      value: ({ outcomes, closed }) => `${outcomes || "-"}${closed ? "" : " >"}`,
    },
  ];
  const rows = byCount(loop);
  return table({
    name: "paths",
    empty: "No path lies in this loop: no entry made a whole trip from one back edge to the next.",
    columns,
    rows,
    limit: Math.max(5, 1 + rows.findIndex((path) => path === selected)),
    select: (path) => go({ loop: loop.head, path: path === selected ? null : path.id }),
    isSelected: (path) => path === selected,
  });
}
