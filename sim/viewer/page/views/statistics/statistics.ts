// Keeps the statistics' cards up with the range and the filters.
import "./statistics.css";

import { ask, isReport } from "../../core/ask";
import { el, fill } from "../../core/dom";
import { replace } from "../../core/focus";
import * as format from "../../core/format";
import { card, commandLine } from "../../parts/pieces";
import { rangeText } from "../timeline/clock";
import { type Range, covers, intersection, lengthOf } from "../timeline/data";
import { type Part, askInTurns, follower, partsInReport, rest } from "../timeline/follow";
import type { Palette } from "../timeline/palette";
import { type Filters, type Run, type Scene, wholeOf } from "../timeline/scene";
import { callStatistic } from "./flame";
import { loopStatistic, pathStatistic } from "./hottest";
import type { Card, Look, Statistic } from "./statistic";
import { threadStatistic } from "./threads";

const STATISTICS: Statistic[] = [loopStatistic, pathStatistic, callStatistic, threadStatistic];

interface Wish {
  range: Range;
  filters: Filters;
}

/** An answer, and what it is really of. */
interface Finding extends Wish {
  answer: object;
  /** How many of a report's stretches it was summed from; 0 if it is exact. */
  stretches: number;
}

/** Those that lie mostly in the range; or else the one that has most of it. */
function stretchesFor(parts: Part[], range: Range): Part[] {
  const shared = (part: Part): number => lengthOf(intersection(part, range));
  const inside = parts.filter((part) => 2 * shared(part) >= lengthOf(part));
  return inside.length ? inside : [...parts].sort((a, b) => shared(b) - shared(a)).slice(0, 1);
}

class Shown {
  readonly scope = el("span", { class: "muted" });
  private readonly body = el("div", { class: "stack" });
  readonly element: HTMLElement;

  constructor(readonly kind: Card<object>) {
    this.element = card(kind.title, this.scope, this.body);
    this.element.classList.add("statistic");
  }

  draw({ answer, stretches }: Finding, look: Look): void {
    const content = this.kind.draw(answer, look);
    const caveat =
      stretches > 1 &&
      `Summed from the heaviest rows of ${stretches} stretches, so some figures fall short. `;
    const unfiltered =
      isReport &&
      look.filters.thread &&
      !this.kind.knowsThreads &&
      "A report's figures are of all threads.";
    this.element.hidden = content === null;
    replace(
      this.body,
      content,
      (caveat || unfiltered) && el("p", { class: "muted" }, caveat, unfiltered),
      commandLine(format.shellCommand(["hotloop", ...this.kind.command(look)])),
    );
  }
}

export class Statistics {
  /** The cards, for the view to place. */
  readonly narrow: HTMLElement[];
  readonly wide: HTMLElement[];
  private readonly shown: Map<Statistic, Shown[]>;
  private readonly findings = new Map<Statistic, Finding>();
  private readonly follow: (wish: Wish) => void;
  private isOfSelection = false;

  constructor(
    private readonly run: Run,
    private readonly palette: Palette,
    private readonly limit: number,
    signal: AbortSignal,
  ) {
    const fitting = STATISTICS.filter((statistic) => statistic.appliesTo(run));
    this.shown = new Map(fitting.map((each) => [each, each.cards.map((one) => new Shown(one))]));
    const all = [...this.shown.values()].flat();
    this.narrow = all.filter(({ kind }) => !kind.isWide).map(({ element }) => element);
    this.wide = all.filter(({ kind }) => kind.isWide).map(({ element }) => element);
    this.follow = follower(signal, (wish: Wish, isStale) => this.fetch(wish, isStale));
  }

  want({ scope, selection, filters }: Scene): void {
    this.isOfSelection = selection !== undefined;
    this.follow({ range: scope, filters });
  }

  recolour(): void {
    for (const statistic of this.findings.keys()) this.draw(statistic);
  }

  private async fetch(wish: Wish, isStale: () => boolean): Promise<void> {
    for (const statistic of this.shown.keys()) this.tell(statistic, "counting…");
    await rest();
    for (const statistic of this.shown.keys()) {
      const finding = await (isReport
        ? this.fromReport(statistic, wish)
        : this.fromServer(statistic, wish, isStale));
      if (!finding || isStale()) return;
      this.findings.set(statistic, finding);
      this.tell(statistic, this.scopeOf(finding, wish), false);
      this.draw(statistic);
    }
  }

  private async fromServer(
    statistic: Statistic,
    wish: Wish,
    isStale: () => boolean,
  ): Promise<Finding | undefined> {
    const asked = { input: this.run.input.number, ...wish.range, ...wish.filters };
    const answer = await askInTurns(statistic.topic, asked, isStale, (progress) =>
      this.tell(statistic, `counting… ${Math.round(100 * progress)}%`),
    );
    return answer && { ...wish, answer, stretches: 0 };
  }

  private async fromReport(statistic: Statistic, { range, filters }: Wish): Promise<Finding> {
    const [input, whole] = [this.run.input.number, wholeOf(this.run)];
    const all = partsInReport(statistic.topic, input).map((part) => ({
      ...part,
      ...intersection(part, whole),
    }));
    const parts = stretchesFor(all, range);
    if (parts.length === all.length)
      return { range: whole, filters, answer: await ask(statistic.topic, { input }), stretches: 0 };
    const answers = await Promise.all(
      parts.map(({ parameters }) => ask<object>(statistic.topic, parameters)),
    );
    const covered = { from: parts[0]?.from ?? 0, to: parts.at(-1)?.to ?? 0 };
    return { range: covered, filters, answer: statistic.sum(answers), stretches: parts.length };
  }

  private scopeOf({ range }: Finding, wish: Wish): string {
    const text = covers(range, wholeOf(this.run))
      ? "the whole run"
      : rangeText(this.run.clock, range);
    if (!covers(range, wish.range) || !covers(wish.range, range))
      return `${text}, the nearest in this report`;
    return this.isOfSelection ? `selected: ${text}` : text;
  }

  private tell(statistic: Statistic, text: string, isStale = true): void {
    for (const { scope, element } of this.shown.get(statistic) ?? []) {
      fill(scope, text);
      element.classList.toggle("stale", isStale);
    }
  }

  private draw(statistic: Statistic): void {
    const finding = this.findings.get(statistic);
    if (!finding) return;
    const { run, palette, limit } = this;
    const look = { run, palette, limit, range: finding.range, filters: finding.filters };
    for (const each of this.shown.get(statistic) ?? []) each.draw(finding, look);
  }
}
