// What a statistic is: an endpoint that answers about a range, and the cards that show its answer.
import type { Child } from "../../core/dom";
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
  /** It can pick one thread out of an answer about all. */
  knowsThreads?: boolean;
  /** Null hides the card. */
  draw(answer: Answer, scope: CardScope): Child;
  /** The words after "hotloop" of the command that gives the same figures. */
  command(scope: CardScope): string[];
}

export interface Statistic<Answer = object> {
  endpoint: string;
  appliesTo(run: Run): boolean;
  /** Joins a report's answers about adjoining stretches. */
  sum(answers: Answer[]): Answer;
  cards: Card<Answer>[];
}

export const total = <Row>(rows: readonly Row[], value: (row: Row) => number | null): number =>
  rows.reduce((sum, row) => sum + (value(row) ?? 0), 0);

type Figure<Row> = {
  [Name in keyof Row]: Row[Name] extends number | null ? Name : never;
}[keyof Row];

/** Joins rows of one identity by adding their figures. Heaviest first, by the first figure. */
export function sumRows<Row>(
  rows: readonly Row[],
  identity: (row: Row) => unknown,
  figures: [Figure<Row>, ...Figure<Row>[]],
): Row[] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const name = JSON.stringify(identity(row));
    groups.set(name, [...(groups.get(name) ?? []), row]);
  }
  const joined = [...groups.values()].map((group) => {
    const known = figures.filter((name) => group.some((row) => row[name] !== null));
    const sums = known.map((name) => [name, total(group, (row) => row[name] as number | null)]);
    return { ...group[0], ...Object.fromEntries(sums) } as Row;
  });
  return joined.sort((a, b) => Number(b[figures[0]]) - Number(a[figures[0]]));
}

/** `--name value` for each that has a value. */
export const options = (given: Record<string, string | number | false | undefined>): string[] =>
  Object.entries(given).flatMap(([name, value]) => (value ? [`--${name}`, String(value)] : []));

/** So that a file's name is never taken for an option. */
export const operand = ({ input }: Run): string =>
  input.path.startsWith("-") ? `./${input.path}` : input.path;
