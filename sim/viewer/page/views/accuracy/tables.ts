// The tables of the Accuracy view: causes, changes and paths.
import type { Accuracy, AccuracyChange, AccuracyPath, Loss } from "hotloop/results";
import { el } from "../../core/dom";
import * as format from "../../core/format";
import { go, link } from "../../core/state";
import { bar, swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { MEANINGS, colourOfCause } from "./causes";
import { type Selection, fineShare } from "./plot";

export function causeTable(accuracy: Accuracy, chosen: string | undefined): HTMLElement {
  const colour = ({ cause }: Loss): string => colourOfCause(accuracy, cause);
  const columns: Column<Loss>[] = [
    { heading: "Cause", value: (loss) => loss.cause },
    {
      heading: "Lost",
      help: "Overlap; the causes add up to 1 less the overlap",
      value: (loss) => loss.lost,
      show: (loss) => format.decimal(loss.lost),
    },
    {
      heading: "Of the loss",
      value: (loss) => loss.share_of_loss,
      show: (loss) => bar(loss.share_of_loss, format.share(loss.share_of_loss), colour(loss)),
    },
    { heading: "What happened to a path", wide: true, value: (loss) => MEANINGS[loss.cause ?? ""] },
  ];
  return table({
    name: "causes",
    columns,
    rows: accuracy.causes,
    select: ({ cause }) => go({ cause: cause === chosen ? null : cause }),
    isSelected: ({ cause }) => cause === chosen,
  });
}

/** What rounds to zero has no sign. */
const signed = (text: string): string => (/^-|^[0.]+$/.test(text) ? text : `+${text}`);

export function changeTable(accuracy: Accuracy, name: "changes" | "smaller"): HTMLElement {
  const columns: Column<AccuracyChange>[] = [
    { heading: "Change", wide: true, value: ({ set }) => set },
    { heading: "Overlap", value: (c) => c.overlap, show: (c) => format.decimal(c.overlap) },
    { heading: "Gain", value: (c) => c.gain, show: (c) => signed(format.decimal(c.gain)) },
    { heading: "Storage bits", value: (c) => c.storage_bits },
    {
      heading: "More bits",
      value: (c) => c.more_bits,
      show: (c) => signed(format.count(c.more_bits)),
    },
  ];
  return table({
    name,
    columns,
    rows: accuracy[name],
    empty: "No single change is meant for these causes.",
    limit: 5,
  });
}

export const loopLink = ({ id }: AccuracyPath): string =>
  link({ view: "loop", path: id, loop: null });

/** The listed paths that lost most by a cause, or all of them. The worst come first. */
export const pathsBy = ({ paths }: Accuracy, cause: string | undefined): AccuracyPath[] =>
  paths
    .filter((path) => !cause || path.cause === cause)
    .sort((a, b) => b.lost - a.lost || a.rank - b.rank);

export function pathTable(accuracy: Accuracy, selection: Selection): HTMLElement {
  const columns: Column<AccuracyPath>[] = [
    {
      heading: "Of the loss",
      value: (path) => path.share_of_loss,
      show: (path) => path.cause && format.share(path.share_of_loss),
    },
    {
      heading: "Cause",
      value: (path) => path.cause,
      show: ({ cause }) => cause && [swatch(colourOfCause(accuracy, cause)), cause],
    },
    {
      heading: "Path",
      help: "Leads to its loop",
      value: (path) => path.id,
      show: (path) => el("a", { class: "mono", href: loopLink(path) }, path.id.slice(0, 8)),
    },
    { heading: "Rank", value: (path) => path.rank },
    { heading: "True", help: `Its ${accuracy.config.weight}`, value: (path) => path.weight },
    { heading: "Estimate", numeric: true, value: (path) => path.estimate },
    { heading: "True share", value: (path) => path.share, show: (path) => fineShare(path.share) },
    {
      heading: "Detected share",
      value: (path) => path.detected_share,
      show: (path) => (path.estimate ? fineShare(path.detected_share) : "missed"),
    },
    { heading: "Head", value: (path) => path.where },
    { heading: "Function", wide: true, value: (path) => path.label },
  ];
  const rows = pathsBy(accuracy, selection.cause);
  if (!rows.length) return el("p", {}, "Each path lost more by another cause.");
  return table({
    name: "accuracy",
    columns,
    rows,
    select: selection.select,
    isSelected: (path) => path === selection.path,
  });
}
