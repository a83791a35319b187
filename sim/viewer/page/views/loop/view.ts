// The Loop view: a trace's loop forest, and for one loop its paths, trip counts, graph and source.
import type { LoopGraph, Loops } from "hotloop/results";
import { ask } from "../../core/ask";
import { el, fill, onResize } from "../../core/dom";
import * as format from "../../core/format";
import { processName, wordsFor } from "../../core/inputs";
import { type State, adjust, go, link, state } from "../../core/state";
import type { Context, Mounted, Shortcut, View } from "../../core/view";
import { button, card, commandLine, emptyState } from "../../parts/pieces";
import { saveSvg } from "../../parts/save";
import { findLoop, pathIn, siblingsOf } from "./find";
import { Drawings } from "./drawings";
import { byCount, colouredPathsOf } from "./coloured_paths";
import { aboutForest, forestTable, selectLoop } from "./forest";
import { figuresOf, iterationsOf, pathTable } from "./summary";
import { drawTrips } from "./trips";
import "./loop.css";

const RECORD = ["hotloop record -o run.hlt -- PROGRAM", "hotloop view run.hlt"];

class LoopView implements Mounted {
  private readonly list = el("div");
  private readonly heading = el("div");
  private readonly paths = el("div");
  private readonly listed = el("span", { class: "muted" });
  private readonly trips = el("div");
  private readonly drawings = new Drawings();
  private readonly detail: HTMLElement;
  private loop?: LoopGraph;
  private marked?: { head: string | undefined };

  readonly shortcuts: Shortcut[] = [
    {
      keys: ["j", "k"],
      help: "Next lighter or heavier loop",
      run: (e) => this.turnLoop(e.key === "j"),
    },
    { keys: ["n", "p"], help: "Next or previous path", run: (e) => this.turnPath(e.key === "n") },
    { keys: ["Escape"], help: "Select no path", run: () => go({ path: null, block: null }) },
    {
      keys: ["+", "-"],
      help: "Zoom the graph",
      run: ({ key }) => this.drawings.zoom(key === "+" ? 1.25 : 1 / 1.25),
    },
  ];

  constructor(
    private readonly context: Context,
    private readonly all: Loops,
  ) {
    const save = button("Save SVG", () => {
      const plot = this.trips.querySelector("svg");
      if (plot) saveSvg("trips.svg", plot);
    });
    const counts = [card("Paths", this.listed, this.paths), card("Trip counts", save, this.trips)];
    this.detail = el(
      "div",
      { class: "stack" },
      this.heading,
      el("div", { class: "counts" }, counts),
      this.drawings.element,
    );
    const title = format.plural(all.distinct_loops, "loop");
    const about = el("span", { class: "muted" }, aboutForest(all));
    const forest = card(title, about, this.list, this.command("--top", "0"));
    forest.classList.add("forest");
    fill(context.root, forest, this.detail);
    onResize(this.trips, context.signal, () => this.showTrips());
  }

  async update({ loop: head, path: id, block: start, paths }: State): Promise<void> {
    const wanted = head ?? (id ? undefined : this.all.loops[0]?.head);
    try {
      this.loop = undefined;
      this.loop = await findLoop(this.context.input.number, wanted, id);
    } catch (error) {
      if (await this.moveToProcessWith(head, id)) return;
      throw error;
    } finally {
      this.detail.hidden = !this.loop;
      this.showForest(this.loop?.head ?? wanted);
    }
    const loop = this.loop;
    const path = pathIn(loop, id);
    const coloured = colouredPathsOf(loop, path);
    const block = loop.blocks.findIndex((each) => each.start === start);
    const selectBlock = (at: number): void =>
      go({ block: at === block ? null : loop.blocks[at]?.start });
    this.showHeading(loop);
    fill(this.paths, pathTable(loop, coloured, path));
    const of = `${format.count(loop.paths.length)} of ${format.count(loop.distinct_paths)} are listed`;
    fill(this.listed, loop.paths.length < loop.distinct_paths && of);
    this.showTrips();
    this.drawings.show(loop, { coloured, block, selectBlock }, path, Number(paths));
  }

  /** A link from a whole run's figures names a program's busiest process, which may lack the loop. */
  private async moveToProcessWith(loop?: string, path?: string): Promise<boolean> {
    const { session, input, signal } = this.context;
    const isWanted = (): boolean =>
      !signal.aborted && state().loop === loop && state().path === path;
    // A report lacks the light loops even of a process that ran them.
    if (this.all.loops.some(({ head }) => head === loop) || !(loop ?? path)) return false;
    for (const other of siblingsOf(session, input)) {
      const text = `Not found in process ${processName(input)}. Looking in ${processName(other)}…`;
      this.marked = undefined;
      fill(this.list, el("p", { class: "waiting", role: "status" }, text));
      const found = await findLoop(other.number, loop, path).catch(() => undefined);
      if (!isWanted()) return true;
      if (!found) continue;
      adjust({ input: other.number, loop, path });
      return true;
    }
    return false;
  }

  private command(...options: string[]): HTMLElement {
    const words = ["hotloop", "loops", ...wordsFor(this.context.input), ...options];
    return commandLine(format.shellCommand(words));
  }

  /** It is left alone while only a path or a block changes, since it may have been scrolled. */
  private showForest(head: string | undefined): void {
    if (this.marked && this.marked.head === head) return;
    this.marked = { head };
    fill(this.list, forestTable(this.all, head));
  }

  private showHeading(loop: LoopGraph): void {
    const title = [loop.label, " ", el("span", { class: "muted" }, `at ${loop.where}`)];
    const href = link({ view: "timeline", loop: loop.head, path: null, block: null });
    const command = loop.figures && this.command("--loop", loop.head, "--histograms");
    const content = [el("div", { class: "counts" }, figuresOf(loop), iterationsOf(loop)), command];
    fill(this.heading, card(title, el("a", { href }, "When it ran"), content));
  }

  private showTrips(): void {
    const { loop } = this;
    fill(this.trips, loop?.figures && drawTrips(loop.trip_counts, this.trips.clientWidth));
  }

  private turnLoop(forwards: boolean): void {
    const at = this.all.loops.findIndex(({ head }) => head === (this.loop?.head ?? state().loop));
    const next = this.all.loops[at + (forwards ? 1 : -1)];
    if (next) selectLoop(next.head);
  }

  private turnPath(forwards: boolean): void {
    if (!this.loop) return;
    const [paths, selected] = [byCount(this.loop), pathIn(this.loop, state().path)];
    const next = paths[paths.findIndex((path) => path === selected) + (forwards ? 1 : -1)];
    go({ loop: this.loop.head, path: next?.id });
  }
}

export const loopView: View = {
  name: "loop",
  title: "Loops",
  accepts: ["trace"],
  ownKeys: ["loop", "path", "block", "paths"],
  empty: { message: "No trace is open. Recording a program makes one.", commands: RECORD },
  async mount(context) {
    const all = await ask<Loops>("loops", { input: context.input.number });
    if (all.loops.length) return new LoopView(context, all);
    const message = "No loop in this trace went round. Record a longer run.";
    return { update: () => fill(context.root, emptyState(message, ...RECORD)) };
  },
};
