// Keeps the statistics' cards up with the range and the filters.
import "./statistics.css";

import { ask, isReport } from "../../core/ask";
import { el, fill } from "../../core/dom";
import { replace } from "../../core/focus";
import * as format from "../../core/format";
import { card, commandLine, notice } from "../../parts/pieces";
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

/** An answer, and the range and filters that it is really of. */
interface Result extends Query {
  answer: object;
  asked: Query;
}

/** From 0 for ranges that do not meet, to 1 for the same range. */
function likeness(a: Range, b: Range): number {
  const shared = Math.max(0, lengthOf(intersection(a, b)));
  return shared / (lengthOf(a) + lengthOf(b) - shared);
}

class CardView {
  readonly scope = el("span", { class: "muted" });
  private readonly body = el("div", { class: "stack" });
  readonly element: HTMLElement;

  constructor(readonly kind: Card<object>) {
    this.element = card(kind.title, this.scope, this.body);
    this.element.classList.add("statistic");
  }

  explain(failure: string): void {
    replace(this.body, notice(failure));
  }

  private commandFor(scope: CardScope): HTMLElement {
    return commandLine(format.shellCommand(["hotloop", ...this.kind.command(scope)]));
  }

  draw({ answer, asked }: Result, scope: CardScope): void {
    const content = this.kind.draw(answer, scope);
    const unfiltered = isReport && Object.values(asked.filters).some(Boolean);
    this.element.hidden = content === null;
    replace(
      this.body,
      content,
      this.commandFor(scope),
      unfiltered && [
        notice("A report holds these figures only without filters. For yours, run:"),
        this.commandFor({ ...scope, ...asked }),
      ],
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
    let failure: Error | undefined;
    for (const statistic of this.shown.keys()) {
      const result = await (
        isReport ? this.fromReport(statistic, query) : this.fromServer(statistic, query, isStale)
      ).catch((error: Error) => error);
      if (!result || isStale()) return;
      if (result instanceof Error) {
        this.fail(statistic, (failure = result));
        continue;
      }
      this.results.set(statistic, result);
      this.tell(statistic, this.scopeOf(result, query), false);
      this.draw(statistic);
    }
    if (failure) throw failure;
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
    return answer && { ...query, answer, asked: query };
  }

  /** Figures of adjoining ranges do not add up, so this takes the one stored range that is nearest. */
  private async fromReport({ endpoint }: Statistic, asked: Query): Promise<Result> {
    const [input, whole] = [this.run.input.number, wholeOf(this.run)];
    let nearest: Part = { ...whole, parameters: { input } };
    for (const stored of partsInReport(endpoint, input)) {
      const part = { ...stored, ...intersection(stored, whole) };
      if (likeness(part, asked.range) > likeness(nearest, asked.range)) nearest = part;
    }
    const { parameters, ...range } = nearest;
    return { range, filters: {}, asked, answer: await ask(endpoint, parameters) };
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

  /** The figures of an earlier range must not stay. */
  private fail(statistic: Statistic, { message }: Error): void {
    this.results.delete(statistic);
    this.tell(statistic, "not counted", false);
    for (const each of this.shown.get(statistic) ?? []) each.explain(message);
  }

  private draw(statistic: Statistic): void {
    const result = this.results.get(statistic);
    if (!result) return;
    const { run, palette, limit } = this;
    const scope = { run, palette, limit, range: result.range, filters: result.filters };
    for (const each of this.shown.get(statistic) ?? []) each.draw(result, scope);
  }
}
