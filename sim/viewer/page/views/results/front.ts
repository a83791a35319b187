// Divides designs into series, and finds each one's Pareto front as `hotloop pareto` does.
import { group } from "d3-array";
import { type Choices, NONE } from "./choices";
import { type Row, numberOf, signOf, textOf, valuesOf } from "./study";

export interface Mark {
  row: Row;
  cost: number;
  score: number;
  onFront: boolean;
}

export interface Series {
  name: string;
  /** Chooses its colour and marker, which filters do not change. */
  number: number;
  /** From the best cost to the worst. */
  marks: Mark[];
}

function nameOf(row: Row, columns: readonly string[]): string {
  const part = (column: string): string => {
    if (row[column] == null) return `no ${column}`;
    return typeof row[column] === "number" ? `${column} = ${row[column]}` : textOf(row, column);
  };
  return columns.map(part).join(", ");
}

/** Going up in cost, a mark is on the front if it beats all before it. */
function marksOf(rows: readonly Row[], choices: Choices): Mark[] {
  const costSign = signOf(choices.study, choices.cost);
  const scoreSign = signOf(choices.study, choices.score);
  const marks = rows.flatMap((row) => {
    const [cost, score] = [numberOf(row, choices.cost), numberOf(row, choices.score)];
    const unfinished = row.failed || row.missing;
    return cost === undefined || score === undefined || unfinished
      ? []
      : { row, cost, score, onFront: false };
  });
  marks.sort((a, b) => costSign * (b.cost - a.cost) || scoreSign * (b.score - a.score));
  let best = -Infinity;
  for (const mark of marks) {
    mark.onFront = scoreSign * mark.score > best;
    best = Math.max(best, scoreSign * mark.score);
  }
  return marks;
}

/** Designs that were not scored alike never share a series. */
export function seriesOf(choices: Choices): Series[] {
  const { all, designs, by, mixed } = choices;
  const columns = [...new Set([...(by === NONE ? [] : [by]), ...mixed])];
  const order = valuesOf(all, by);
  const place = ([row]: Row[]): number => (row ? order.indexOf(textOf(row, by)) : 0);
  return [...group(designs, (row) => nameOf(row, columns))]
    .map(([name, rows]) => ({ name, number: place(rows), marks: marksOf(rows, choices) }))
    .filter(({ marks }) => marks.length)
    .sort((a, b) => a.number - b.number)
    .map((series, at) =>
      columns.some((column) => column !== by) ? { ...series, number: at } : series,
    );
}
