// The bar at the top, and the choice of view and input that the link makes.
import type { Input, Session } from "hotloop/results";
import { isReport, reportNotes } from "../core/ask";
import { el, fill } from "../core/dom";
import { fileName } from "../core/format";
import {
  type Changes,
  type State,
  complete,
  go,
  link,
  numberIn,
  state,
  watchState,
} from "../core/state";
import { toggleTheme, watchTheme } from "../core/theme";
import type { Shortcut, View } from "../core/view";
import { button, menu, notice } from "../parts/pieces";
import { setSource } from "../parts/save";
import { showAbout, summaryOf } from "./about";
import { showHelp, watchKeys } from "./keys";
import { ViewHost } from "./view_host";

const IN_TABLES = [
  { keys: ["Tab"], help: "Next control" },
  { keys: ["ArrowUp", "ArrowDown"], help: "Previous or next row" },
  { keys: ["Enter"], help: "Select the row, or sort by the heading" },
];

export class Frame {
  private readonly host: ViewHost;
  private readonly tabs = el("nav", { "aria-label": "Views" });
  private readonly picker = el("div", { class: "picker" });
  private readonly flaw = el("div", { class: "flaw" });
  private readonly lastInputs = new Map<View, Input>();
  private readonly lastStates = new Map<Input, State>();
  private shown?: { view: View; input: Input | undefined };

  constructor(
    private readonly session: Session,
    private readonly views: readonly View[],
  ) {
    this.host = new ViewHost(session, views);
  }

  start(): void {
    const bounded = reportNotes.length ? "Report, detail bounded" : "Report";
    const top = el(
      "header",
      { class: "top" },
      el("h1", {}, "hotloop"),
      this.tabs,
      el(
        "div",
        { class: "corner" },
        this.picker,
        button(isReport ? bounded : "About", () => showAbout(this.session)),
        button("Theme", toggleTheme, "Light or dark (t)"),
        button("Keys", () => this.help(), "Keyboard shortcuts (?)"),
      ),
    );
    document.body.append(top, this.flaw, this.host.element);
    watchTheme(() => this.follow());
    watchState(() => this.follow());
    watchKeys(() => [...this.host.shortcuts, ...this.shortcuts()]);
    addEventListener("unhandledrejection", ({ reason }) => this.host.report(reason));
    this.follow();
  }

  private inputsFor(view: View): Input[] {
    return this.session.inputs.filter(({ kind }) => view.accepts.includes(kind));
  }

  /** The link's input if the view can show it; else the one that it showed last, or its first. */
  private inputFor(view: View): Input | undefined {
    const fitting = this.inputsFor(view);
    const named = fitting.find(({ number }) => number === numberIn(state(), "input"));
    return named ?? this.lastInputs.get(view) ?? fitting[0];
  }

  /** Each input keeps its own range, filters and selection. */
  private stepTo(view: View, input = this.inputFor(view)): Changes {
    if (!input) return { view: view.name };
    const isCurrent = input.number === numberIn(state(), "input");
    const last = isCurrent ? state() : this.lastStates.get(input);
    const left = this.views.find(({ name }) => name === last?.view && name !== view.name);
    const dropped = Object.fromEntries((left?.ownKeys ?? []).map((key) => [key, null]));
    return { ...last, ...dropped, view: view.name, input: input.number };
  }

  private follow(): void {
    const named = this.session.inputs[numberIn(state(), "input") ?? 0] ?? this.session.inputs[0];
    const view =
      this.views.find(({ name }) => name === state().view) ??
      this.views.find(({ accepts }) => named && accepts.includes(named.kind)) ??
      this.views[0];
    if (!view) return;
    const input = this.inputFor(view);
    complete({ view: view.name, ...(input && { input: String(input.number) }) });
    if (input) this.lastStates.set(input, state());
    if (this.shown?.view !== view || this.shown.input !== input) {
      this.shown = { view, input };
      this.drawBar(view, input);
    }
    this.views.forEach((other, at) =>
      this.tabs.children[at]?.setAttribute("href", link(this.stepTo(other))),
    );
    this.host.show(view, input);
  }

  private drawBar(view: View, input: Input | undefined): void {
    const focused = (document.activeElement as HTMLElement | null)?.dataset.focus;
    const tabs = this.views.map((other, at) => {
      const attributes = {
        class: !this.inputsFor(other).length && "idle",
        title: `${other.title} (${at + 1})`,
        href: link(this.stepTo(other)),
        "aria-current": other === view && "page",
        "data-focus": `tab ${other.name}`,
      };
      return el("a", attributes, other.title);
    });
    fill(this.tabs, tabs);
    const own = view.takesAll ? undefined : input;
    setSource(own ? fileName(own.path) : "");
    fill(this.picker, own && this.pickerFor(view, own));
    fill(this.flaw, own?.flaw && notice(`${own.path} is incomplete: ${own.flaw}.`));
    if (input) this.lastInputs.set(view, input);
    document.title = [own && fileName(own.path), view.title, "hotloop"].filter(Boolean).join(" · ");
    document
      .querySelector<HTMLElement>(`.top [data-focus="${CSS.escape(focused ?? "")}"]`)
      ?.focus();
  }

  private pickerFor(view: View, input: Input): HTMLElement[] {
    const choices = this.inputsFor(view).map(({ number, path }) => {
      const namesakes = this.session.inputs.filter(
        (other) => fileName(other.path) === fileName(path),
      );
      return [String(number), namesakes.length > 1 ? path : fileName(path)] as const;
    });
    const name =
      choices.length > 1
        ? menu("File", choices, String(input.number), (number) =>
            go(this.stepTo(view, this.session.inputs[Number(number)])),
          )
        : el("strong", { title: input.path }, fileName(input.path));
    return [name, el("span", { class: "muted" }, summaryOf(input))];
  }

  private turn(step: number): void {
    const { view, input } = this.shown ?? {};
    if (!view || !input) return;
    const inputs = this.inputsFor(view);
    go(this.stepTo(view, inputs.at((inputs.indexOf(input) + step) % inputs.length)));
  }

  private shortcuts(): Shortcut[] {
    const open = ({ key }: KeyboardEvent): void => {
      const view = this.views[Number(key) - 1];
      if (view) go(this.stepTo(view));
    };
    return [
      { keys: this.views.map((_, at) => String(at + 1)), help: "Go to a view", run: open },
      {
        keys: ["[", "]"],
        help: "Previous or next file",
        run: ({ key }) => this.turn(key === "[" ? -1 : 1),
      },
      { keys: ["t"], help: "Light or dark", run: toggleTheme },
      { keys: ["?"], help: "This list", run: () => this.help() },
    ];
  }

  private help(): void {
    showHelp([
      [this.shown?.view.title ?? "", this.host.shortcuts],
      ["Everywhere", this.shortcuts()],
      ["In tables", IN_TABLES],
    ]);
  }
}
