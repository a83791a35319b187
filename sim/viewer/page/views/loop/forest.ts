// The loop forest: a trace's loops as they nest, each with its figures from `loops`.
import type { Loop, Loops } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { type Column, table } from "../../parts/table";
import { cutBeforePlace, placeOf } from "../timeline/names";
import { type History, estimated, meanTrips, predicted } from "./summary";

export const selectLoop = (head: string): void =>
  go({ loop: head, path: null, block: null, paths: null });

/** Its line, or else its offset. An inner loop does not repeat the function of the outer. */
function nameOf(loop: Loop): Child {
  const { label, source_function: source, where, line, offset, parent, waiting, headers } = loop;
  const place = line ? where : parent ? `@${offset}` : placeOf(loop);
  const functions = [source !== label && source, !parent && label].filter(Boolean).join(" in ");
  const traits = [waiting && "waiting", headers > 1 && "irreducible"].filter(Boolean).join(", ");
  return [
    el("span", { class: "where" }, cutBeforePlace(place)),
    el("span", { class: "muted" }, traits && el("em", {}, traits, " "), !!line && functions),
  ];
}

/** The solid part is its own, and the pale part is in its inner loops and callees. */
function weightOf({ share, inclusive_share: inclusive }: Loop): Child {
  const part = (name: string, fraction: number): Child =>
    el("i", { class: name, style: `width: ${100 * fraction}%` });
  const track = el("span", { class: "track" }, part("inclusive", inclusive), part("own", share));
  return el("span", { class: "bar" }, format.share(share), track);
}

const commonest = (heading: string, key: "top_one" | "top_two", what: string): Column<Loop> => ({
  heading,
  help: `The share of its trips that ${what}; ~ marks an estimate`,
  value: (loop) => loop[key],
  show: (loop) => estimated(loop.estimated, format.share(loop[key])),
});

const prediction = (history: History): Column<Loop> => ({
  heading: `From ${history}`,
  help: `How often the next iteration is predicted from the last ${history}; ~ marks an estimate`,
  numeric: true,
  value: (loop) => loop[`predicted_from_${history}`],
  show: (loop) => predicted(loop, history),
});

const COLUMNS: Column<Loop>[] = [
  {
    heading: "Loop",
    wide: true,
    value: ({ label, where }) => `${label} at ${where}`,
    show: nameOf,
  },
  {
    heading: "Share",
    help: "Of all instructions, without callees and inner loops. The pale bar includes them.",
    value: ({ share }) => share,
    show: weightOf,
  },
  {
    heading: "Inclusive",
    help: "Its share with callees and inner loops",
    value: (loop) => loop.inclusive_share,
    show: (loop) => format.share(loop.inclusive_share),
  },
  { heading: "Own instructions", help: "In its own blocks", value: (loop) => loop.instructions },
  {
    heading: "All instructions",
    help: "With callees and inner loops",
    value: (loop) => loop.inclusive,
  },
  { heading: "Entries", help: "How often it was entered", value: ({ entries }) => entries },
  { heading: "Iterations", help: "In all entries", value: ({ iterations }) => iterations },
  {
    heading: "Mean trips",
    help: "For each entry",
    value: (loop) => loop.mean_trips,
    show: meanTrips,
  },
  commonest("Top 1", "top_one", "the commonest iteration makes"),
  commonest("Top 2", "top_two", "the two commonest iterations make"),
  prediction(1),
  prediction(8),
  { heading: "Head", onlySaved: true, value: ({ head }) => head },
  { heading: "Parent", onlySaved: true, value: ({ parent }) => parent },
];

export function forestTable({ loops }: Loops, head: string | undefined): HTMLElement {
  return table({
    name: "loops",
    columns: COLUMNS,
    rows: loops,
    nesting: { keyOf: (loop) => loop.head, parentOf: (loop) => loop.parent },
    limit: 100,
    select: (loop) => selectLoop(loop.head),
    isSelected: (loop) => loop.head === head,
  });
}

export function aboutForest({ loops, distinct_loops: all, coverage, instructions }: Loops): string {
  const held = `They hold ${format.share(coverage)} of ${format.plural(instructions, "instruction")}.`;
  return loops.length < all ? `${held} The heaviest are listed, and those around them.` : held;
}
