// The heaviest true loops, beside what the detector's table names, and when, as `detect` has them.
import type { Accuracy, DetectedLoop, Iteration, NamedLoop, Naming } from "hotloop/results";
import { isReport } from "../../core/ask";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { link } from "../../core/state";
import { ITERATION_HELP, iterationCell } from "../../parts/iterations";
import { type Column, table } from "../../parts/table";
import { tiles } from "../../parts/tiles";
import { cutBeforePlace, placeOf } from "../timeline/names";

const LONGEST_OUTCOMES = 9;
/** A report's timeline has detail for zooming in so many times. */
const ZOOM = 32;

/** The timeline around that moment, with the cursor on it. `length` is the trace's. */
export function momentLink({ head, crossed_at: at }: DetectedLoop, length: number): string {
  const moment = at ?? 0;
  const reach = Math.min(Math.ceil(length / ZOOM / 2), isReport ? length : moment);
  const [from, to] = [Math.max(0, moment - reach), Math.min(length, moment + reach)];
  const selection = { path: null, cause: null, axis: null, select: null };
  return link({ ...selection, view: "timeline", colour: "loop", loop: head, at, from, to });
}

/** Why a loop has no moment. */
export const lackOf = ({ model }: DetectedLoop, { threshold }: Naming): string =>
  model ? `never reached ${format.count(threshold)}` : "not named";

function loopLink(loop: DetectedLoop | NamedLoop, head: string | null = loop.head): Child {
  if (!head) return placeOf(loop);
  const href = link({ view: "loop", loop: head, path: null, cause: null, axis: null });
  return el("a", { href, class: "key" }, cutBeforePlace(placeOf(loop)));
}

/** A true figure, and then the detector's. */
function pair(
  key: "share" | "instructions" | "trips",
  help: string,
  spell: (value: number | undefined) => string,
): Column<DetectedLoop>[] {
  return [
    { heading: `True ${key}`, help, value: (row) => row[key], show: (row) => spell(row[key]) },
    {
      heading: `Named ${key}`,
      help: "The same, as the table estimates it",
      numeric: true,
      value: ({ model }) => model?.[key],
      show: ({ model }) => el("span", { class: "estimate" }, spell(model?.[key])),
    },
  ];
}

function commonest(
  heading: string,
  of: (row: DetectedLoop) => DetectedLoop["model"] | DetectedLoop,
): Column<DetectedLoop> {
  const both = (row: DetectedLoop): Iteration[] => of(row)?.top_iterations ?? [];
  return {
    heading,
    help: ITERATION_HELP,
    value: (row) =>
      both(row)
        .map(({ id }) => id)
        .join(" "),
    show: (row) => both(row).map((each) => el("div", {}, iterationCell(each, LONGEST_OUTCOMES))),
  };
}

export function namedLoopTable(naming: Naming): HTMLElement {
  const columns: Column<DetectedLoop>[] = [
    { heading: "Loop", help: "Leads to Loops", wide: true, value: placeOf, show: loopLink },
    ...pair("share", "Of the instructions in loops", format.share),
    ...pair("instructions", "In its own blocks", format.count),
    ...pair("trips", "In all entries", format.count),
    commonest("True top two", (row) => row),
    commonest("Named top two", (row) => row.model),
    {
      heading: "Right",
      help: "Whether the named iterations are the two commonest, in either order",
      value: ({ model }) => model?.names_top_two,
    },
    {
      heading: "Named after",
      help: `Instructions until its estimate reached ${format.count(naming.threshold)}; leads to the timeline`,
      numeric: true,
      value: (row) => row.crossed_at,
      show: (row) =>
        row.crossed_at === null
          ? el("span", { class: "muted" }, lackOf(row, naming))
          : el("a", { href: momentLink(row, naming.length) }, format.count(row.crossed_at)),
    },
  ];
  return table({ name: "named-loops", columns, rows: naming.loops });
}

export function loopScores({ scores }: Accuracy): Child {
  const of = "Of the ten heaviest loops' instructions, the share in those";
  return tiles([
    ["Loop recall", format.decimal(scores.loop_recall), `${of} that are among the top ten named`],
    ["Top two named", format.decimal(scores.top_two_named), `${of} with the right two iterations`],
  ]);
}

export function aboutNamedLoops({ others }: Naming): Child {
  const listed = others.map((loop, at) => [
    at > 0 && ", ",
    loopLink(loop, loop.within),
    ` (${format.share(loop.share)})`,
  ]);
  return el(
    "p",
    { class: "muted others" },
    "Shares are of the instructions in loops, not of the whole run.",
    others.length > 0 && [" The detector's own top ten also has ", listed, "."],
  );
}
