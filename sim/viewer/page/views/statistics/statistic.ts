// What a statistic is: an endpoint that answers about a range, and the cards that show its answer.
import type { Child } from "../../core/dom";
import { wordsFor } from "../../core/inputs";
import type { Range } from "../timeline/data";
import type { Palette } from "../timeline/palette";
import type { Filters, Run } from "../timeline/scene";

/** What a card is drawn for. */
export interface CardScope {
  run: Run;
  range: Range;
  filters: Filters;
  palette: Palette;
  /** How many rows a table shows at first. */
  limit: number;
}

export interface Card<Answer> {
  title: string;
  /** It goes below the timeline rather than beside it. */
  isWide?: boolean;
  /** Null hides the card. */
  draw(answer: Answer, scope: CardScope): Child;
  /** The words after "hotloop" of the command that gives the same figures. */
  command(scope: CardScope): string[];
}

export interface Statistic<Answer = object> {
  endpoint: string;
  appliesTo(run: Run): boolean;
  cards: Card<Answer>[];
}

/** How many rows of a ranking the endpoints give. */
export const TOP = 50;

/** `--name value` for each that has a value. */
export const options = (given: Record<string, string | number | false | undefined>): string[] =>
  Object.entries(given).flatMap(([name, value]) => (value ? [`--${name}`, String(value)] : []));

export const subjectOf = ({ input }: Run): string[] => wordsFor(input);
