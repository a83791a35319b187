// The controls above the timeline. They stay in place, so that typing and focus outlast a zoom.
import type { Chart, Loops } from "hotloop/results";
import { ask } from "../../core/ask";
import { el, fill } from "../../core/dom";
import { fileName } from "../../core/format";
import { go } from "../../core/state";
import { button, menu } from "../../parts/pieces";
import { type Place, covers } from "./data";
import type { Actions } from "./actions";
import { nameOf } from "./names";
import type { Player } from "./player";
import { type Run, type Scene, colouringsOf, pagesOf, wholeOf } from "./scene";

type TextKey = "function" | "module" | "loop";

/** A filter that is typed, with what is in view as suggestions. */
export class TextFilter {
  private readonly list: HTMLDataListElement;
  private readonly input: HTMLInputElement;
  private shown: string | undefined;
  readonly element: HTMLElement;

  /** `resolve` turns what was typed into what the link holds. */
  constructor(key: TextKey, label: string, resolve = (text: string) => Promise.resolve(text)) {
    this.list = el("datalist", { id: `suggested-${key}` });
    this.input = el("input", {
      type: "search",
      list: this.list.id,
      placeholder: "all",
      spellcheck: "false",
      "aria-label": label,
      change: () => void resolve(this.input.value.trim()).then((value) => go({ [key]: value })),
      input: () => this.input.value || go({ [key]: null }),
    });
    this.element = el("label", { class: "field" }, el("span", {}, label), this.input, this.list);
  }

  show(value: string | undefined): void {
    if (value !== this.shown) this.input.value = (this.shown = value) ?? "";
  }

  suggest(options: [value: string | null | undefined, text?: string][]): void {
    const distinct = [...new Map(options.map(([value, text]) => [value, text]))];
    fill(
      this.list,
      distinct.map(([value, text]) => value && el("option", { value }, text)),
    );
  }
}

export class Toolbar {
  readonly element: HTMLElement;
  private readonly play: HTMLButtonElement;
  private readonly whole: HTMLButtonElement;
  private readonly toSelection: HTMLButtonElement;
  private readonly colour: HTMLElement;
  private readonly thread: HTMLElement;
  private readonly rows: HTMLElement;
  private readonly texts = {
    module: new TextFilter("module", "Module"),
    function: new TextFilter("function", "Function"),
    loop: new TextFilter("loop", "Loop", (text) => this.headOf(text)),
  };

  constructor(
    private readonly run: Run,
    actions: Actions,
    private readonly player: Player,
  ) {
    const threads = run.rows.map(({ id, label }) => [String(id), label] as const);
    this.play = button("Play", () => player.toggle(), "Move the cursor through the range (Space)");
    this.play.classList.add("play");
    this.whole = button("Whole run", () => actions.showAll(), "Show the whole run (0)");
    this.toSelection = button("To selection", () => actions.showSelection(), "Zoom to it (z)");
    this.colour = menu("Colour", colouringsOf(run), undefined, (colour) => go({ colour }));
    this.colour.hidden = colouringsOf(run).length < 2;
    this.thread = menu("Thread", [["", "all"], ...threads], undefined, (thread) => go({ thread }));
    const pages = pagesOf(run).map(
      (rows, at) => [String(at + 1), `${rows[0]?.label} to ${rows.at(-1)?.label}`] as const,
    );
    this.rows = menu("Rows", pages, undefined, (rows) => go({ rows }));
    this.texts.loop.element.hidden = run.input.kind !== "trace";
    const zooms = [
      button("+", () => actions.zoom(2), "Zoom in (+)"),
      button("−", () => actions.zoom(0.5), "Zoom out (-)"),
    ];
    this.element = el(
      "div",
      { class: "toolbar timeline-tools" },
      this.play,
      el("span", { class: "group" }, zooms, this.whole, this.toSelection),
      this.colour,
      this.thread,
      this.rows,
      Object.values(this.texts).map(({ element }) => element),
    );
  }

  show({ visible, selection, colouring, filters, page }: Scene): void {
    const choose = (field: HTMLElement, value: string): void => {
      const select = field.querySelector("select");
      if (select && select.value !== value) select.value = value;
    };
    this.play.textContent = this.player.isPlaying ? "Pause" : "Play";
    this.whole.disabled = covers(visible, wholeOf(this.run));
    this.toSelection.disabled = !selection;
    choose(this.colour, colouring);
    choose(this.thread, String(filters.thread ?? ""));
    this.rows.hidden = page === undefined;
    choose(this.rows, String(page ?? 1));
    for (const key of ["module", "function", "loop"] as const) this.texts[key].show(filters[key]);
  }

  /** A loop is typed as its head, or as the place that `loops` prints for it. */
  private async headOf(text: string): Promise<string> {
    if (/^(0x[\da-f]+)?$/i.test(text)) return text;
    const { loops } = await ask<Loops>("loops", { input: this.run.input.number });
    const found = loops.find(({ where, file, line }) => [where, `${file}:${line}`].includes(text));
    if (found) return found.head;
    throw new Error(
      `None of the ${loops.length} heaviest loops is at ${text}. Give FILE:LINE, or the address of its head.`,
    );
  }

  suggest(charts: Chart[]): void {
    const keys = charts.flatMap((chart) => chart.keys);
    const places: Place[] = [...keys, ...charts.flatMap(({ sites }) => sites ?? [])];
    this.texts.function.suggest(places.map(({ label }) => [label]));
    this.texts.module.suggest(places.map(({ module }) => [module && fileName(module)]));
    this.texts.loop.suggest(keys.map((key) => [key.loop, nameOf(key)]));
  }
}
