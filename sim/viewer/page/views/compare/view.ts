// The Compare view: two traces, runs or processes side by side, as `diff` compares them.
import type { Comparison } from "hotloop/results";
import { canAsk, isReport } from "../../core/ask";
import { type Child, el, fill } from "../../core/dom";
import * as format from "../../core/format";
import { type State, go, state } from "../../core/state";
import type { Context, Mounted, Shortcut, View } from "../../core/view";
import { bar, button, card, commandLine, emptyState, menu, notice } from "../../parts/pieces";
import { TOP, options } from "../statistics/statistic";
import { askInTurns } from "../timeline/requests";
import { TextFilter } from "../timeline/toolbar";
import { MEASURES, MEASURE_NAMES, type Measure, measureButtons } from "./measures";
import { ENDS, type Side, type Sides, sidesOf, wordsForBoth } from "./sides";
import { KEYS, type Scene, functionTable, loopTable, pathTable } from "./tables";
import "./compare.css";

interface Query {
  sides: Sides;
  by: "count" | undefined;
  filters: Scene["filters"];
}

const parametersOf = ({ sides, by, filters }: Query): Record<string, string | undefined> => ({
  before: sides.before.name,
  after: sides.after.name,
  by,
  ...filters,
});

const commandOf = ({ sides, by, filters }: Query): string =>
  format.shellCommand([
    ...["hotloop", "diff", ...wordsForBoth(sides)],
    ...options({ ...filters, by, top: TOP }),
  ]);

const measureIn = ({ measure }: State): Measure =>
  MEASURE_NAMES.find((name) => name === measure) ?? "instructions";

function pathsCard(scene: Scene, by: Query["by"]): HTMLElement {
  const { changes, total, lacks_source: lacksSource } = scene.answer;
  const counts = ["grew", "shrank", "came", "went"].map(
    (change) => `${format.count(changes[change])} ${change}, `,
  );
  const executions = `Executions went from ${format.count(total.before)} to ${format.count(total.after)} in all. `;
  const weigh = (weight: string): void => go({ by: weight === "count" ? weight : null });
  return card(
    "Paths",
    menu("By", ["instructions", "count"], by, weigh),
    el(
      "p",
      { class: "muted", "data-figure": "changes" },
      by && executions,
      counts,
      `${format.count(changes.same)} stayed the same.`,
    ),
    lacksSource &&
      notice(
        "Paths without source lines were compared by machine code, so edited loops seem to come and go. ",
        "Build with -g, and name a replaced build with --binary.",
      ),
    pathTable(scene),
  );
}

/** `shown` is what the answer is of, and in a report may lack the filters of `wanted`. */
function cardsOf(answer: Comparison, shown: Query, wanted: Query, measure: Measure): Child {
  const { sides, filters } = shown;
  const scene = { answer, sides, filters, measure };
  const flaws = ENDS.map((end) => answer[end]).map(
    ({ trace, incomplete_because: why }) => why && notice(`${trace} is incomplete: ${why}.`),
  );
  const isFiltered = filters.function ?? filters.module;
  const showing = (): Child => {
    const title = "Rows are ranked by their changes in the first three measures together";
    return el("span", { class: "muted", title }, MEASURES[measure][0].toLowerCase());
  };
  return [
    flaws,
    card(
      `${sides.before.title} → ${sides.after.title}`,
      isFiltered && el("span", { class: "muted" }, "only the code that passes the filters"),
      measureButtons(answer, measure),
      commandLine(commandOf(shown)),
      commandOf(shown) !== commandOf(wanted) && [
        notice("A report holds these figures only without filters. For yours, run:"),
        commandLine(commandOf(wanted)),
      ],
    ),
    el(
      "div",
      { class: "columns" },
      card("Functions that changed most", showing(), functionTable(scene)),
      card("Loops that changed most", showing(), loopTable(scene)),
    ),
    pathsCard(scene, shown.by),
  ];
}

class CompareView implements Mounted {
  private readonly all: Side[];
  private readonly menus = el("div", { class: "toolbar" });
  private readonly progress = el("span", { role: "status" });
  private readonly cards = el("div", { class: "stack" });
  private readonly texts = {
    module: new TextFilter("module", "Module"),
    function: new TextFilter("function", "Function"),
  };

  readonly shortcuts: Shortcut[] = [
    { keys: ["s"], help: "Swap before and after", run: () => this.swap() },
    { keys: ["m"], help: "Next measure", run: () => this.turnMeasure() },
    {
      keys: ["Escape"],
      help: "Clear the filters",
      run: () => go({ function: null, module: null }),
    },
  ];

  constructor(private readonly context: Context) {
    this.all = sidesOf(context.session);
    const filters = Object.values(this.texts).map(({ element }) => element);
    const toolbar = el("div", { class: "toolbar" }, this.menus, filters, this.progress);
    fill(context.root, toolbar, this.cards);
  }

  private queryIn(given: State): Query {
    const [before, after] = ENDS.map((end, at) => {
      const named = (name?: string): Side | undefined =>
        this.all.find((side) => side.name === name);
      return named(given[end]) ?? named(this.context.session.compared[at]);
    });
    if (!before || !after) throw new Error("There are no two traces to compare.");
    const filters = { function: given.function, module: given.module };
    return { sides: { before, after }, by: given.by === "count" ? given.by : undefined, filters };
  }

  private swap(): void {
    const { before, after } = this.queryIn(state()).sides;
    go({ before: after.name, after: before.name });
  }

  private turnMeasure(): void {
    go({ measure: MEASURE_NAMES[MEASURE_NAMES.indexOf(measureIn(state())) + 1] });
  }

  private showControls({ sides, filters }: Query): void {
    const choices = this.all.map(({ name, title }) => [name, title] as const);
    const swap = button("⇄", () => this.swap(), "Swap before and after (s)");
    Object.assign(swap, { ariaLabel: "Swap" }).dataset.focus = "swap";
    fill(
      this.menus,
      menu("Before", choices, sides.before.name, (before) => go({ before })),
      swap,
      menu("After", choices, sides.after.name, (after) => go({ after })),
    );
    this.texts.function.show(filters.function);
    this.texts.module.show(filters.module);
  }

  /** Undefined if something else is wanted by then. */
  private async fetch(query: Query): Promise<Comparison | undefined> {
    const keyNow = (): string => JSON.stringify(parametersOf(this.queryIn(state())));
    const begun = keyNow();
    this.cards.classList.add("stale");
    try {
      return await askInTurns<Comparison>(
        "diff",
        parametersOf(query),
        () => this.context.signal.aborted || keyNow() !== begun,
        (done) => fill(this.progress, bar(done, `Reading both… ${Math.floor(100 * done)}%`)),
      );
    } catch (error) {
      fill(this.cards);
      throw error;
    } finally {
      fill(this.progress);
    }
  }

  async update(given: State): Promise<void> {
    const wanted = this.queryIn(given);
    const shown = isReport ? { ...wanted, filters: {} } : wanted;
    this.showControls(wanted);
    if (canAsk("diff", parametersOf(shown))) {
      const answer = await this.fetch(shown);
      if (!answer) return;
      this.texts.function.suggest(answer.functions.map((row) => [row.function]));
      this.texts.module.suggest(answer.functions.map((row) => [format.fileName(row.module ?? "")]));
      fill(this.cards, cardsOf(answer, shown, wanted, measureIn(state())));
    } else {
      const message = "This report does not compare these two. With the files at hand, run:";
      fill(this.cards, emptyState(message, commandOf(wanted)));
    }
    this.cards.classList.remove("stale");
  }
}

export const compareView: View = {
  name: "compare",
  title: "Compare",
  accepts: ["trace"],
  fits: (_, { compared }) => compared.length > 0,
  takesAll: true,
  optional: true,
  subject: () => null,
  ownKeys: KEYS,
  empty: { message: "No two traces are open.", commands: ["hotloop view old.hlt new.hlt"] },
  mount: (context) => new CompareView(context),
};
