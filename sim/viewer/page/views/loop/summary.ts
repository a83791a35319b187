// The tables and figures of one loop.
import type { Loop, LoopGraph, LoopPath, Variety } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { bar, swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { tiles } from "../../parts/tiles";
import { type ColouredPath, byCount } from "./coloured_paths";

const HISTORIES = [1, 2, 4, 8] as const;
export type History = (typeof HISTORIES)[number];

export const estimated = (isEstimate: boolean, text: string): string =>
  isEstimate ? `~${text}` : text;

export const meanTrips = ({ mean_trips: mean }: Loop): string =>
  mean < 1000 ? mean.toFixed(1) : format.count(mean);

export const predicted = (loop: Loop, history: History): string =>
  estimated(
    history >= (loop.predicted_estimated_from ?? Infinity),
    format.share(loop[`predicted_from_${history}`]),
  );

export function figuresOf({ figures }: LoopGraph): Child {
  if (!figures) return el("p", { class: "muted" }, "This path lies in no loop.");
  return tiles([
    ["Share", format.share(figures.share), "Of all instructions, without callees and inner loops"],
    ["Inclusive", format.share(figures.inclusive_share), "With callees and inner loops"],
    ["Entries", format.count(figures.entries), "How often the loop was entered"],
    ["Trips", format.count(figures.trips), "In all entries; each is one iteration"],
    ["Fewest trips", format.count(figures.min_trips), "In one entry"],
    ["Mean trips", meanTrips(figures), "For each entry"],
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
    show: (row) => estimated(row.estimated, format.share(row[key])),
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
      show: (row) => estimated(row.estimated, format.count(row.ways)),
    },
    top("Top 1", "top_one"),
    top("Top 2", "top_two"),
    top("Top 8", "top_eight"),
  ];
  const predictions = HISTORIES.map((history) => predicted(figures, history));
  return el(
    "div",
    {},
    table({ name: "iterations", columns, rows: varieties }),
    el(
      "p",
      { class: "muted" },
      `Predicted from the last 1, 2, 4 and 8 of its own: ${predictions.join(", ")}.`,
    ),
  );
}

export function pathTable(
  loop: LoopGraph,
  coloured: ColouredPath[],
  selected?: LoopPath,
): HTMLElement {
  const colourOf = (path: LoopPath): string =>
    coloured.find((drawn) => drawn.path === path)?.colour ?? "var(--other)";
  const columns: Column<LoopPath>[] = [
    {
      heading: "Path",
      value: ({ id }) => id,
      show: (path) => [swatch(colourOf(path)), el("code", {}, path.id.slice(0, 8))],
    },
    {
      heading: "Share",
      help: "Of the executions of all this loop's paths, those of inner loops included",
      value: ({ share }) => share,
      show: (path) => bar(path.share, format.share(path.share), colourOf(path)),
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
