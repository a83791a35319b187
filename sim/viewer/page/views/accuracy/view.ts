// The Accuracy view: what the detector made of each loop and path, why it fell short, and what helps.
import type { Accuracy } from "hotloop/results";
import { type Child, el, fill, onResize } from "../../core/dom";
import * as format from "../../core/format";
import { wordsFor } from "../../core/inputs";
import { type State, go, state } from "../../core/state";
import type { Context, Mounted, View } from "../../core/view";
import { button, card, commandLine, emptyState, menu } from "../../parts/pieces";
import { saveSvg } from "../../parts/save";
import { tiles } from "../../parts/tiles";
import { options } from "../statistics/statistic";
import { askInTurns } from "../timeline/requests";
import { AXES, drawCrossings } from "./crossings";
import { aboutNamedLoops, loopScores, namedLoopTable } from "./named_loops";
import { type Selection, aboutPath, drawPlot } from "./plot";
import { causeTable, changeTable, loopLink, pathTable, pathsBy } from "./tables";
import "./accuracy.css";

const RECORD = ["hotloop record -o run.hlt -- PROGRAM", "hotloop view run.hlt --preset tiny"];

/** That command, for this trace and this detector. */
function commandFor(
  context: Context,
  { set }: Accuracy,
  name: "detect" | "explain",
  top?: string,
): HTMLElement {
  const words = [...wordsFor(context.input), ...options({ top, set })];
  return commandLine(format.shellCommand(["hotloop", name, ...words]));
}

function saveButton(name: string, holder: HTMLElement): HTMLElement {
  return button("Save SVG", () => {
    const drawn = holder.querySelector("svg");
    if (drawn) saveSvg(name, drawn);
  });
}

function scoresCard(
  { config, scores, storage_bits, dropped }: Accuracy,
  command: Child,
): HTMLElement {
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
  return card(
    ["Scores ", el("span", { class: "muted" }, `of ${detector}`)],
    null,
    figures,
    command,
  );
}

/** `plot` holds the drawing of when the loops were named. */
function namingCard(context: Context, accuracy: Accuracy, plot: HTMLElement): HTMLElement {
  const { naming } = accuracy;
  const reached = `: when its estimate first reached ${format.count(naming.threshold)}`;
  const heading = el(
    "p",
    {},
    el("strong", {}, "When each was named"),
    el("span", { class: "muted" }, reached),
  );
  const tools = el(
    "div",
    { class: "tools" },
    menu("Axis", AXES, state().axis, (axis) => go({ axis })),
    saveButton("named-loops.svg", plot),
  );
  const content = [
    loopScores(accuracy),
    namedLoopTable(naming),
    aboutNamedLoops(naming),
    el("div", { class: "toolbar" }, heading, tools),
    plot,
  ];
  const none = el("p", { class: "muted" }, "No loop in this trace went round.");
  const whole = card(
    "Named loops",
    null,
    naming.loops.length ? content : none,
    commandFor(context, accuracy, "detect"),
  );
  whole.classList.add("naming");
  return whole;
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
  const { cause } = selection;
  const paths = pathsBy(accuracy, cause);
  const all = cause ? (accuracy.losers[cause] ?? 0) : accuracy.distinct_paths;
  const part = `the ${format.count(paths.length)} heaviest or worst of ${format.count(all)}`;
  const tools = [
    paths.length < all && el("span", { class: "muted" }, part),
    selection.cause && button("Show all causes", () => go({ cause: null })),
  ];
  const title = selection.cause ? `Paths that lost most by ${selection.cause}` : "Path by path";
  return card(title, tools, pathTable(accuracy, selection));
}

function show(context: Context, accuracy: Accuracy): Mounted {
  const [plot, crossings] = [el("div"), el("div")];
  const save = saveButton("accuracy.svg", plot);
  onResize(context.root, context.signal, redraw);

  function redraw(): void {
    fill(plot, drawPlot(accuracy, selectionIn(accuracy, state()), plot.clientWidth));
    if (!crossings.isConnected) return;
    const isLinear = state().axis === "linear";
    fill(crossings, drawCrossings(accuracy.naming, isLinear, crossings.clientWidth));
  }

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
        card("Where overlap was lost", null, losses, commandFor(context, accuracy, "explain", "0")),
        accuracy.causes.length > 0 && adviceCard(accuracy),
        accuracy.smaller.length > 0 &&
          card("Smaller tables", null, changeTable(accuracy, "smaller")),
      ),
    ];
    const columns = el("div", { class: "columns" }, middle);
    const scores = scoresCard(accuracy, commandFor(context, accuracy, "detect"));
    const naming = namingCard(context, accuracy, crossings);
    fill(context.root, scores, columns, naming, pathsCard(accuracy, selection));
    redraw();
  }

  const clear = (): void => go({ path: null, cause: null });
  return { update, shortcuts: [{ keys: ["Escape"], help: "Select nothing", run: clear }] };
}

export const accuracyView: View = {
  name: "accuracy",
  title: "Accuracy",
  accepts: ["trace"],
  ownKeys: ["axis"],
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
