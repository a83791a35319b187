// The tables and figures of the Loop view.
import type { Loop, LoopGraph, Loops, Path } from "hotloop/results";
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
    ["Mean trips", mean < 1000 ? mean.toFixed(1) : format.count(mean), "For each entry"],
    ["Most trips", format.count(figures.max_trips), "In one entry"],
    ["Top two", format.share(figures.top_two), "The share of its two commonest iterations"],
    ["Entropy", `${figures.entropy.toFixed(1)} bits`, "Of its iterations: 0 if all are the same"],
  ]);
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
    columns,
    rows,
    limit: Math.max(5, 1 + rows.findIndex((path) => path === selected)),
    select: (path) => go({ loop: loop.head, path: path === selected ? null : path.id }),
    isSelected: (path) => path === selected,
  });
}
