// The five measures of the whole, each as two bars. They also choose what the tables show.
import type { Comparison, MeasureTotal } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { ENDS } from "./sides";

export const MEASURES = {
  instructions: ["Instructions", "All that retired"],
  taken: ["Taken branches", "Conditional branches that were taken, and direct jumps"],
  mispredictions: ["Mispredictions", "Under gshare, with 16 outcomes of history"],
  cache_lines: ["Hot cache lines", "The fewest of 64 bytes that hold 99% of the instructions run"],
  pages: ["Hot pages", "The fewest of 4,096 bytes that hold 99% of the instructions run"],
} as const;

export type Measure = keyof typeof MEASURES;

export const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];

/** Less is better in every measure. */
export const trendOf = (difference: number | null): string =>
  !difference ? "same" : difference > 0 ? "more" : "less";

const signOf = (value: number): string => (value > 0 ? "+" : value < 0 ? "−" : "");

export const signed = (difference: number | null): string =>
  signOf(difference ?? 0) + format.count(difference && Math.abs(difference));

/** As `diff` prints it: from ten times as much, a factor. */
export function growthText(growth: number | null, difference: number | null): string {
  if (!difference) return "same";
  if (growth === null) return "new";
  const factor = 1 + growth;
  if (factor >= 10) return `×${factor < 99.95 ? factor.toFixed(1) : format.count(factor)}`;
  return Math.abs(growth) < 0.0005 ? "<0.1%" : signOf(growth) + format.share(Math.abs(growth));
}

function bars(total: MeasureTotal): Child {
  const most = Math.max(total.before, total.after, 1);
  return ENDS.map((end) =>
    el(
      "span",
      { class: `end ${end}` },
      el("span", { class: "muted" }, end),
      el("span", { "data-figure": end }, format.count(total[end])),
      el("i", { style: `width: ${(100 * total[end]) / most}%` }),
    ),
  );
}

export function measureButtons({ measures }: Comparison, chosen: Measure): HTMLElement {
  const buttons = MEASURE_NAMES.map((measure) => {
    const [total, [title, help]] = [measures[measure], MEASURES[measure]];
    if (!total) return null;
    const attributes = {
      type: "button",
      class: trendOf(total.difference),
      title: help,
      "aria-pressed": String(measure === chosen),
      "data-focus": `measure ${measure}`,
      "data-measure": measure,
      click: () => go({ measure: measure === "instructions" ? null : measure }),
    };
    const change = [
      el("strong", { "data-figure": "growth" }, growthText(total.growth, total.difference)),
      el(
        "span",
        { class: "muted", "data-figure": "difference", hidden: !total.difference },
        signed(total.difference),
      ),
    ];
    return el("button", attributes, title, el("span", { class: "change" }, change), bars(total));
  });
  return el("div", { class: "measures" }, buttons);
}
