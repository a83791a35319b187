// Keeps the statistics' cards up with the range and the filters.
import "./statistics.css";

import { ask, isReport } from "../../core/ask";
import { el, fill } from "../../core/dom";
import { replace } from "../../core/focus";
import * as format from "../../core/format";
import { card, commandLine } from "../../parts/pieces";
import { rangeText } from "../timeline/clock";
import { type Range, covers, intersection, lengthOf } from "../timeline/data";
import { type Part, askInTurns, latestOnly, partsInReport, debounce } from "../timeline/requests";
import type { Palette } from "../timeline/palette";
import { type Filters, type Run, type Scene, wholeOf } from "../timeline/scene";
import { callStatistic } from "./flame";
import { loopStatistic, pathStatistic } from "./hottest";
import type { Card, CardScope, Statistic } from "./statistic";
import { threadStatistic } from "./threads";

const STATISTICS: Statistic[] = [loopStatistic, pathStatistic, callStatistic, threadStatistic];

interface Query {
  range: Range;
  filters: Filters;
}

/** An answer, and what it is really of. */
interface Result extends Query {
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

class CardView {
  readonly scope = el("span", { class: "muted" });
  private readonly body = el("div", { class: "stack" });
  readonly element: HTMLElement;

  constructor(readonly kind: Card<object>) {
    this.element = card(kind.title, this.scope, this.body);
    this.element.classList.add("statistic");
  }

  draw({ answer, stretches }: Result, scope: CardScope): void {
    const content = this.kind.draw(answer, scope);
    const caveat =
      stretches > 1 &&
      `Summed from the heaviest rows of ${stretches} stretches, so some figures fall short. `;
    const unfiltered =
      isReport &&
      scope.filters.thread &&
      !this.kind.knowsThreads &&
      "A report's figures are of all threads.";
    this.element.hidden = content === null;
    replace(
      this.body,
      content,
      (caveat || unfiltered) && el("p", { class: "muted" }, caveat, unfiltered),
      commandLine(format.shellCommand(["hotloop", ...this.kind.command(scope)])),
    );
  }
}

export class Statistics {
  /** The cards, for the view to place. */
  readonly narrow: HTMLElement[];
  readonly wide: HTMLElement[];
  private readonly shown: Map<Statistic, CardView[]>;
  private readonly results = new Map<Statistic, Result>();
  private readonly request: (query: Query) => void;
  private isOfSelection = false;

  constructor(
    private readonly run: Run,
    private readonly palette: Palette,
    private readonly limit: number,
    signal: AbortSignal,
  ) {
    const fitting = STATISTICS.filter((statistic) => statistic.appliesTo(run));
    this.shown = new Map(fitting.map((each) => [each, each.cards.map((one) => new CardView(one))]));
    const all = [...this.shown.values()].flat();
    this.narrow = all.filter(({ kind }) => !kind.isWide).map(({ element }) => element);
    this.wide = all.filter(({ kind }) => kind.isWide).map(({ element }) => element);
    this.request = latestOnly(signal, (query: Query, isStale) => this.fetch(query, isStale));
  }

  want({ scope, selection, filters }: Scene): void {
    this.isOfSelection = selection !== undefined;
    this.request({ range: scope, filters });
  }

  recolour(): void {
    for (const statistic of this.results.keys()) this.draw(statistic);
  }

  private async fetch(query: Query, isStale: () => boolean): Promise<void> {
    for (const statistic of this.shown.keys()) this.tell(statistic, "counting…");
    await debounce();
    for (const statistic of this.shown.keys()) {
      const result = await (isReport
        ? this.fromReport(statistic, query)
        : this.fromServer(statistic, query, isStale));
      if (!result || isStale()) return;
      this.results.set(statistic, result);
      this.tell(statistic, this.scopeOf(result, query), false);
      this.draw(statistic);
    }
  }

  private async fromServer(
    statistic: Statistic,
    query: Query,
    isStale: () => boolean,
  ): Promise<Result | undefined> {
    const asked = { input: this.run.input.number, ...query.range, ...query.filters };
    const answer = await askInTurns(statistic.endpoint, asked, isStale, (progress) =>
      this.tell(statistic, `counting… ${Math.round(100 * progress)}%`),
    );
    return answer && { ...query, answer, stretches: 0 };
  }

  private async fromReport(statistic: Statistic, { range, filters }: Query): Promise<Result> {
    const [input, whole] = [this.run.input.number, wholeOf(this.run)];
    const all = partsInReport(statistic.endpoint, input).map((part) => ({
      ...part,
      ...intersection(part, whole),
    }));
    const parts = stretchesFor(all, range);
    if (parts.length === all.length)
      return {
        range: whole,
        filters,
        answer: await ask(statistic.endpoint, { input }),
        stretches: 0,
      };
    const answers = await Promise.all(
      parts.map(({ parameters }) => ask<object>(statistic.endpoint, parameters)),
    );
    const covered = { from: parts[0]?.from ?? 0, to: parts.at(-1)?.to ?? 0 };
    return { range: covered, filters, answer: statistic.sum(answers), stretches: parts.length };
  }

  private scopeOf({ range }: Result, query: Query): string {
    const text = covers(range, wholeOf(this.run))
      ? "the whole run"
      : rangeText(this.run.clock, range);
    if (!covers(range, query.range) || !covers(query.range, range))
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
    const result = this.results.get(statistic);
    if (!result) return;
    const { run, palette, limit } = this;
    const scope = { run, palette, limit, range: result.range, filters: result.filters };
    for (const each of this.shown.get(statistic) ?? []) each.draw(result, scope);
  }
}
