// The bar at the top, and the choice of view and input that the link makes.
import type { Input, Session } from "hotloop/results";
import { isReport, reportNotes } from "../core/ask";
import { type Child, el, fill } from "../core/dom";
import { fileName } from "../core/format";
import { fileOf, pathOf, processesOf, runOf } from "../core/inputs";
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
import { type Shortcut, type View, inputsFor } from "../core/view";
import { button, notice } from "../parts/pieces";
import { setSource } from "../parts/save";
import { showAbout } from "./about";
import { showHelp, watchKeys } from "./keys";
import { filePicker, processPicker, summary } from "./picker";
import { ViewHost } from "./view_host";

/** So many views have a key. */
const DIGITS = 9;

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
  /** The process that each file was last seen at, by `fileOf`. */
  private readonly lastProcesses = new Map<number, Input>();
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
    return inputsFor(view, this.session);
  }

  /** One input for each file that the view can show. */
  private filesFor(view: View): Input[] {
    return this.inputsFor(view)
      .filter((input) => fileOf(input) === input.number)
      .map((input) => this.lastProcesses.get(input.number) ?? input);
  }

  /** The link's input if the view can show it; else the one that it showed last, or its first. */
  private inputFor(view: View): Input | undefined {
    const fitting = this.inputsFor(view);
    const named = fitting.find(({ number }) => number === numberIn(state(), "input"));
    const other = this.lastInputs.get(view) ?? fitting[0];
    return named ?? (other && (this.lastProcesses.get(fileOf(other)) ?? other));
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
    if (input) this.lastProcesses.set(fileOf(input), input);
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
        title: at < DIGITS && `${other.title} (${at + 1})`,
        href: link(this.stepTo(other)),
        "aria-current": other === view && "page",
        "data-focus": `tab ${other.name}`,
      };
      return el("a", attributes, other.title);
    });
    fill(this.tabs, tabs);
    const own = view.takesAll ? undefined : input;
    const name = own ? fileName(view.subject ? pathOf(this.session, own) : own.path) : "";
    setSource(name);
    fill(this.picker, input && this.pickerFor(view, input));
    fill(this.flaw, own && this.flawOf(own));
    if (input) this.lastInputs.set(view, input);
    document.title = [name, view.title, "hotloop"].filter(Boolean).join(" · ");
    document
      .querySelector<HTMLElement>(`.top [data-focus="${CSS.escape(focused ?? "")}"]`)
      ?.focus();
  }

  private flawOf(input: Input): Child {
    const { path, flaw } = input.flaw ? input : (runOf(this.session, input) ?? input);
    return flaw && notice(`${path} is incomplete: ${flaw}.`);
  }

  private pickerFor(view: View, input: Input): Child {
    const choose = (other: Input | undefined): void => go(this.stepTo(view, other));
    return [
      !view.takesAll && filePicker(this.session, this.filesFor(view), input, choose),
      !view.subject && processPicker(this.session, input, choose),
      !view.takesAll && summary(input),
    ];
  }

  private turn(among: "files" | "processes", step: number): void {
    const { view, input } = this.shown ?? {};
    if (!view || !input) return;
    if (view.takesAll && (among === "files" || view.subject)) return;
    const run = runOf(this.session, input);
    const inputs = among === "files" ? this.filesFor(view) : run && processesOf(this.session, run);
    if (inputs) go(this.stepTo(view, inputs.at((inputs.indexOf(input) + step) % inputs.length)));
  }

  private shortcuts(): Shortcut[] {
    const open = ({ key }: KeyboardEvent): void => {
      const view = this.views[Number(key) - 1];
      if (view) go(this.stepTo(view));
    };
    const process: Shortcut = {
      keys: ["{", "}"],
      help: "Previous or next process",
      run: ({ key }) => this.turn("processes", key === "{" ? -1 : 1),
    };
    const digits = this.views.slice(0, DIGITS).map((_, at) => String(at + 1));
    return [
      { keys: digits, help: "Go to a view", run: open },
      {
        keys: ["[", "]"],
        help: "Previous or next file",
        run: ({ key }) => this.turn("files", key === "[" ? -1 : 1),
      },
      ...(this.session.runs.length ? [process] : []),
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
