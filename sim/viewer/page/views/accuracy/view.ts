// The Accuracy view: what the detector made of each path, why it fell short, and what would help.
import type { Accuracy } from "hotloop/results";
import { type Child, el, fill, onResize } from "../../core/dom";
import * as format from "../../core/format";
import { type State, go, state } from "../../core/state";
import type { Context, Mounted, View } from "../../core/view";
import { button, card, emptyState } from "../../parts/pieces";
import { saveSvg } from "../../parts/save";
import { tiles } from "../../parts/tiles";
import { askInTurns } from "../timeline/requests";
import { type Selection, aboutPath, drawPlot } from "./plot";
import { causeTable, changeTable, loopLink, pathTable } from "./tables";
import "./accuracy.css";

const RECORD = ["hotloop record -o run.hlt -- PROGRAM", "hotloop view run.hlt --preset tiny"];

function scoresCard({ config, scores, storage_bits, dropped }: Accuracy): HTMLElement {
  const { decimal, count, plural } = format;
  const figures = tiles([
    ["Overlap", decimal(scores.overlap), "How much of the true profile the table reproduces"],
    ["Ceiling", decimal(scores.ceiling), "The most that any table of this size could"],
    ["Top weight", decimal(scores.top_weight), "Of its 16 highest estimates, over the true top 16"],
    ["Precision", decimal(scores.precision), "How many of the paths that it calls hot are"],
    ["Recall", decimal(scores.recall), "How many of the hot paths it calls hot"],
    ["Aliased", decimal(scores.aliased), "The true share of paths that have another's key"],
    ["Dropped", count(dropped), "Paths that found the queue full, and branches that were lost"],
    ["Storage bits", count(storage_bits), "Of table, stack, queue and filter"],
  ]);
  const ways = config.ways ? plural(Number(config.ways), "way") : "fully associative";
  const detector = `${plural(Number(config.entries), "entry", "entries")}, ${ways}, ${config.policy}`;
  return card(["Scores ", el("span", { class: "muted" }, `of ${detector}`)], null, figures);
}

function adviceCard(accuracy: Accuracy): HTMLElement {
  const { best_change: best, changes } = accuracy;
  const tried = `${format.plural(changes.length, "single change")} simulated`;
  const advice = best
    ? [`Of ${tried}, `, el("code", {}, `--set ${best.set}`), " helps most."]
    : `Of ${tried}, none helps.`;
  return card(
    "What would help",
    null,
    el("p", { class: "advice" }, advice),
    changeTable(accuracy, "changes"),
  );
}

function selectionIn(accuracy: Accuracy, { path: id, cause }: State): Selection {
  const path = id ? accuracy.paths.find((each) => each.id.startsWith(id)) : undefined;
  return {
    path,
    cause: accuracy.causes.some((each) => each.cause === cause) ? cause : undefined,
    select: (chosen) => go({ path: chosen === path ? null : chosen.id }),
  };
}

function underPlot({ path }: Selection): Child {
  if (path) return [aboutPath(path), el("a", { href: loopLink(path) }, "Show it in its loop")];
  return el(
    "p",
    { class: "muted" },
    "Each point is a path. Below the line it is undercounted; missed paths lift the others above it.",
  );
}

function pathsCard(accuracy: Accuracy, selection: Selection): HTMLElement {
  const { paths, distinct_paths: all } = accuracy;
  const part = `the ${format.count(paths.length)} heaviest or worst of ${format.count(all)}`;
  const tools = [
    paths.length < all && el("span", { class: "muted" }, part),
    selection.cause && button("Show all causes", () => go({ cause: null })),
  ];
  const title = selection.cause ? `Paths that lost most by ${selection.cause}` : "Path by path";
  return card(title, tools, pathTable(accuracy, selection));
}

function show(context: Context, accuracy: Accuracy): Mounted {
  const plot = el("div");
  const redraw = (): void =>
    fill(plot, drawPlot(accuracy, selectionIn(accuracy, state()), plot.clientWidth));
  const save = button("Save SVG", () => {
    const drawn = plot.querySelector("svg");
    if (drawn) saveSvg("accuracy.svg", drawn);
  });
  onResize(plot, context.signal, redraw);

  function update(given: State): void {
    const selection = selectionIn(accuracy, given);
    const losses = accuracy.causes.length
      ? causeTable(accuracy, selection.cause)
      : el("p", {}, "Nothing was lost.");
    const middle = [
      card("True against detected", save, plot, underPlot(selection)),
      el(
        "div",
        { class: "stack" },
        card("Where overlap was lost", null, losses),
        accuracy.causes.length > 0 && adviceCard(accuracy),
        accuracy.smaller.length > 0 &&
          card("Smaller tables", null, changeTable(accuracy, "smaller")),
      ),
    ];
    const columns = el("div", { class: "columns" }, middle);
    fill(context.root, scoresCard(accuracy), columns, pathsCard(accuracy, selection));
    redraw();
  }

  const clear = (): void => go({ path: null, cause: null });
  return { update, shortcuts: [{ keys: ["Escape"], help: "Select nothing", run: clear }] };
}

export const accuracyView: View = {
  name: "accuracy",
  title: "Accuracy",
  accepts: ["trace"],
  empty: { message: "No trace is open to run the detector on.", commands: RECORD },
  waiting: "Running the detector, and a dozen changes to it, on the whole trace…",
  async mount(context) {
    const { root, input, signal } = context;
    const percent = el("span");
    root.firstElementChild?.append(percent);
    const accuracy = await askInTurns<Accuracy>(
      "accuracy",
      { input: input.number },
      () => signal.aborted,
      (done) => fill(percent, ` ${Math.floor(100 * done)}%`),
    );
    if (!accuracy) return { update: () => {} };
    if (accuracy.paths.length) return show(context, accuracy);
    const message = "No path ran in this trace, so there is nothing to detect.";
    return { update: () => fill(context.root, emptyState(message, ...RECORD)) };
  },
};
