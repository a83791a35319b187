// The Timeline view, and the Statistics view: the same parts, with the room shared differently.
import "./timeline.css";

import type { Outline } from "hotloop/results";
import { ask } from "../../core/ask";
import { el, fill } from "../../core/dom";
import { replace } from "../../core/focus";
import { type State, state } from "../../core/state";
import { isDark } from "../../core/theme";
import type { Context, Mounted, Shortcut, View } from "../../core/view";
import { card } from "../../parts/pieces";
import { Statistics } from "../statistics/statistics";
import { CLOCK_NAMES, lengthText, rangeText } from "./clock";
import { DetectorTable } from "./detector_table";
import { covers, lengthOf } from "./data";
import { caveatsOf, legendOf, listingOf } from "./legend";
import { layersOf } from "./marks";
import { Actions } from "./actions";
import { Palette } from "./palette";
import { Player } from "./player";
import { Plot } from "./plot";
import { type Run, type Scene, sceneOf, wholeOf } from "./scene";
import { Loader } from "./loader";
import { Toolbar } from "./toolbar";

class Timeline implements Mounted {
  readonly shortcuts: Shortcut[];
  private readonly palette = new Palette();
  private readonly range = el("span", { class: "range" });
  private readonly legend = el("div");
  private readonly caveats = el("p", { class: "caveats muted", role: "status" });
  private readonly loader: Loader;
  private readonly plot: Plot;
  private readonly toolbar: Toolbar;
  private readonly statistics: Statistics;
  private readonly detectorTable: DetectorTable | undefined;
  private scene: Scene;
  private looks = "";

  constructor(
    { root, signal }: Context,
    private readonly run: Run,
    isSmall: boolean,
  ) {
    const scene = (): Scene => this.scene;
    const withDetector = run.input.kind === "trace" && !isSmall;
    const room = isSmall ? 90 : withDetector ? 230 : 320;
    this.scene = sceneOf(run, state());
    this.loader = new Loader(run, signal, () => this.redraw());
    this.plot = new Plot(run, this.loader, this.palette, { room, withDetector }, signal);
    const player = new Player(scene, () => this.toolbar.show(this.scene), signal);
    const actions = new Actions(run, scene, this.loader, this.plot);
    this.shortcuts = actions.shortcuts(player);
    this.toolbar = new Toolbar(run, actions, player);
    this.detectorTable = withDetector ? new DetectorTable(run, this.palette) : undefined;
    this.statistics = new Statistics(run, this.palette, isSmall ? 10 : 8, signal);

    const clock = el("span", { class: "muted" }, `Clock: ${CLOCK_NAMES[run.clock]}`);
    const picture = card(this.range, clock, this.plot.element, this.legend, this.caveats);
    const { narrow, wide } = this.statistics;
    const side = el("div", { class: "stack" }, narrow);
    const main = el("div", { class: "stack" }, picture, this.detectorTable?.element, wide);
    fill(
      root,
      this.toolbar.element,
      isSmall
        ? [picture, el("div", { class: "columns" }, narrow), wide]
        : el("div", { class: "timeline-layout" }, main, side),
    );
  }

  update(given: State): void {
    const scene = (this.scene = sceneOf(this.run, given));
    const { clock } = this.run;
    const length = lengthText(clock, lengthOf(scene.visible));
    const isWhole = covers(scene.visible, wholeOf(this.run));
    this.range.textContent = `${isWhole ? "The whole run" : rangeText(clock, scene.visible)} (${length})`;
    this.palette.filters = scene.filters;
    this.toolbar.show(scene);
    this.plot.show(scene);
    this.loader.want(scene, this.detectorTable !== undefined);
    this.statistics.want(scene);
    this.legend.classList.toggle("stale", this.loader.isBehind(scene));
    const looks = JSON.stringify([isDark(), scene.filters, scene.page]);
    if (looks !== this.looks) this.redraw();
    this.looks = looks;
    this.showContents();
  }

  private showContents(): void {
    const { cursor, scope } = this.scene;
    this.detectorTable?.show(this.loader.histories, cursor ?? scope.to);
  }

  /** For when what is held, or how it is coloured, has changed. */
  private redraw(): void {
    const { scene, loader } = this;
    const layers = layersOf(scene.visible, loader.charts);
    if (loader.query) {
      const listing = listingOf(loader.query, loader.charts, layers);
      this.palette.assign(listing.keys.flatMap((key) => key ?? []));
      replace(this.legend, legendOf(loader.query, listing, this.palette));
      this.legend.classList.toggle("stale", loader.isBehind(scene));
      if (loader.query.colouring === scene.colouring)
        this.caveats.textContent = caveatsOf(this.run, scene, layers, listing);
    }
    this.plot.repaint();
    this.toolbar.suggest(loader.charts);
    this.statistics.recolour();
    this.detectorTable?.forget();
    this.showContents();
  }
}

function viewOf(name: string, title: string, isSmall: boolean): View {
  return {
    name,
    title,
    accepts: ["trace", "events"],
    empty: {
      message: "There is no run to show. Record a program's branches, or what its threads do.",
      commands: ["hotloop record -o run.hlt -- PROGRAM", "hotloop threads -o run.hle -- PROGRAM"],
    },
    async mount(context) {
      const outline = await ask<Outline>("outline", { input: context.input.number });
      return new Timeline(
        context,
        { ...outline, input: context.input, config: context.session.config },
        isSmall,
      );
    },
  };
}

export const timelineView = viewOf("timeline", "Timeline", false);
export const statisticsView = viewOf("statistics", "Statistics", true);
