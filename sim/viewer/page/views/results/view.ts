// The Results view: a database's designs and runs, filtered, plotted and compared.
import "./results.css";

import { canAsk } from "../../core/ask";
import { type Child, el, fill, onResize } from "../../core/dom";
import { plural, shellCommand } from "../../core/format";
import { type State, adjust, go } from "../../core/state";
import type { Context, Mounted, View } from "../../core/view";
import { button, card, emptyState, menu, notice, withOptions } from "../../parts/pieces";
import { saveSvg, setSubject } from "../../parts/save";
import {
  type Choices,
  NONE,
  choose,
  filterKey,
  oneOf,
  selectingPoints,
  subjectOf,
} from "./choices";
import { type Series, seriesOf } from "./series";
import { cellsOf, comparable, heatMap } from "./heat";
import { scatterPlot } from "./scatter";
import { labelOf, loadEachTrace, loadRows, loadStudy, textOf, valuesOf } from "./study";
import { designsCard, runsCard, selectionCard } from "./tables";

const SWEEP = "hotloop sweep TRACE --vary entries=32..512:x2 --vary ways=2,4 --db";

/** A card whose plot can be drawn only once it is in the page, and so has a width. */
interface PlotCard {
  element: HTMLElement;
  draw(): void;
}

function plotCard(name: string, tools: Child, content: (width: number) => Child): PlotCard {
  const holder = el("div", { class: "holder" });
  const save = button("Save SVG", () => {
    const plot = holder.querySelector("svg");
    if (plot) saveSvg(`${name.toLowerCase().replace(" ", "-")}.svg`, plot);
  });
  const element = card(name, [tools, save], holder);
  element.dataset.plot = name;
  const draw = (): void => {
    fill(holder, content(Math.max(280, holder.clientWidth)));
    save.disabled = !holder.querySelector("svg");
  };
  return { element, draw };
}

function columnMenu(label: string, key: string, columns: string[], chosen: string): HTMLElement {
  const options = columns.map((column) => [column, labelOf(column)] as const);
  return menu(label, options, chosen, (column) => go({ [key]: column }));
}

function frontCard(choices: Choices, series: Series[], path: string): PlotCard {
  const { designs, parameters, costs, cost, score, by } = choices;
  const tools = [
    columnMenu("Against", "cost", costs, cost),
    columnMenu("Series", "by", [NONE, ...parameters], by),
  ];
  const lacking = designs.length - series.reduce((sum, { marks }) => sum + marks.length, 0);
  const remark = [
    lacking > 0 &&
      `Left out: ${plural(lacking, "design")} without ${labelOf(score)} or ${labelOf(cost)}. `,
    cost === "drain_rate" &&
      designs.some((row) => row.drain_rate === 0) &&
      "Designs at 0 do not drain. ",
    !costs.includes("luts") && [
      "For LUTs and Fmax, run ",
      el("code", {}, withOptions(`hotloop synth --set KEYS --db ${shellCommand([path])}`)),
    ],
  ];
  return plotCard("Pareto front", tools, (width) => [
    series.length > 0 && scatterPlot(series, choices, width),
    el("p", { class: "muted" }, remark),
  ]);
}

function heatCard(choices: Choices, path: string): PlotCard {
  const { parameters, state } = choices;
  if (parameters.length < 2)
    return plotCard("Heat map", null, () =>
      emptyState("A heat map needs two parameters that vary.", `${SWEEP} ${shellCommand([path])}`),
    );
  const across = oneOf(parameters, state.x, "entries");
  const rest = parameters.filter((column) => column !== across);
  const up = oneOf(rest, state.y, "ways");
  const alikeIn = choices.mixed.filter((column) => column !== across && column !== up);
  const rows = comparable(choices, alikeIn);
  const [first] = rows;
  const kind = first && alikeIn.map((column) => `${column} ${textOf(first, column)}`).join(" and ");
  const cells = cellsOf(rows, choices, across, up);
  const tools = [columnMenu("Across", "x", parameters, across), columnMenu("Up", "y", rest, up)];
  const shared = cells.some(({ count }) => count > 1);
  return plotCard("Heat map", tools, (width) => [
    cells.length
      ? heatMap(cells, choices, [across, up], width)
      : emptyState("No design has this score."),
    kind && notice(`Only the designs with ${kind} are here. Filter to see others.`),
    shared &&
      el(
        "p",
        { class: "muted" },
        "Each cell shows the best design among those that pass the filters.",
      ),
  ]);
}

function clearFilters(state: State): void {
  const keys = Object.keys(state).filter((key) => key.startsWith(filterKey("")));
  go(Object.fromEntries([...keys, "trace"].map((key) => [key, null])));
}

function toolbar({ study, state, all, parameters, scores, score }: Choices): HTMLElement {
  const shared = (name: string): boolean =>
    study.traces.filter((trace) => trace.name === name).length > 1;
  const traces = study.traces.map(
    ({ hash, name, path }) => [hash, shared(name) ? path : name] as const,
  );
  const filters = parameters.map((column) => {
    const key = filterKey(column);
    return menu(column, [["", "all"], ...valuesOf(all, column)], state[key], (value) =>
      go({ [key]: value }),
    );
  });
  const filtered = state.trace ?? parameters.find((column) => state[filterKey(column)]);
  return el(
    "div",
    { class: "toolbar" },
    columnMenu("Score", "score", scores, score),
    traces.length > 1 &&
      menu("Trace", [["", `mean of ${traces.length}`], ...traces], state.trace, (trace) =>
        go({ trace }),
      ),
    el("span", { class: "divider" }),
    filters,
    filtered && button("Clear filters", () => clearFilters(state), "c"),
  );
}

function warningsOn({ designs, mixed }: Choices, cut: boolean): Child {
  return [
    cut && notice("The database has more designs than are shown; 'hotloop pareto' reads them all."),
    mixed.length > 0 &&
      notice(
        `These designs differ in ${mixed.join(" and ")}, so they cannot all be compared. Each kind has its own front; filter to see one.`,
      ),
    designs.some(({ complete }) => complete === 0) &&
      notice("Some scores are from an incomplete trace."),
  ];
}

async function mount({ root, input, signal }: Context): Promise<Mounted> {
  const study = await loadStudy(input.number);
  let plots: PlotCard[] = [];
  let shown: State = {};
  const drawPlots = (): void => plots.forEach((plot) => plot.draw());
  onResize(root, signal, drawPlots);

  async function update(state: State): Promise<void> {
    shown = state;
    const runs = await loadRows(study, "runs");
    if (state.points) return adjust(selectingPoints(state.points, runs.rows));
    const isHeld = !state.trace || canAsk("designs", { input: input.number, trace: state.trace });
    const all = await loadRows(study, "designs", isHeld ? state.trace : undefined);
    const choices = choose(study, all, state);
    plots = [];
    if (!isHeld)
      return fill(
        root,
        toolbar(choices),
        emptyState(
          "This report has no room for that trace by itself.",
          shellCommand(["hotloop", "view", input.path]),
        ),
      );
    if (!study.traces.length)
      return fill(
        root,
        emptyState(
          "This database has no results of a sweep.",
          `${SWEEP} ${shellCommand([input.path])}`,
        ),
      );
    if (!choices.designs.length)
      return fill(root, toolbar(choices), emptyState("No design passes these filters."));

    const byTrace = choices.picked.length > 0 && !state.trace && study.traces.length > 1;
    const onTraces = byTrace ? await loadEachTrace(study) : [];
    const series = seriesOf(choices);
    if (!signal.aborted) setSubject(subjectOf(choices, choices.designs));
    const scrolled = root.parentElement?.scrollTop ?? 0;
    plots = [frontCard(choices, series, input.path), heatCard(choices, input.path)];
    fill(
      root,
      toolbar(choices),
      warningsOn(choices, all.cut),
      el(
        "div",
        { class: "columns" },
        plots.map(({ element }) => element),
      ),
      el(
        "div",
        { class: "lists" },
        designsCard(choices, series),
        choices.picked.length > 0 && selectionCard(choices, runs, onTraces),
      ),
      runsCard(choices, runs),
    );
    drawPlots();
    root.parentElement?.scrollTo({ top: scrolled });
  }

  const shortcuts = [
    { keys: ["Escape"], help: "Clear the selection", run: () => go({ pick: null, run: null }) },
    { keys: ["c"], help: "Clear the filters", run: () => clearFilters(shown) },
  ];
  return { update, shortcuts };
}

export const resultsView: View = {
  name: "results",
  title: "Results",
  accepts: ["database"],
  empty: {
    message: "No results database is open. A sweep makes one.",
    commands: [`${SWEEP} study.db`, "hotloop view study.db"],
  },
  mount,
};
