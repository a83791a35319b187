// Divides designs into series, and looks up which are on the front. See sim/viewer/rivals.h.
import { group } from "d3-array";
import { type Choices, NONE, filterKey } from "./choices";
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

/** `fixed` has the columns in which the rows are all alike. A rival that differs there is no rival. */
function marksOf(rows: readonly Row[], fixed: readonly string[], choices: Choices): Mark[] {
  const costSign = signOf(choices.study, choices.cost);
  const scoreSign = signOf(choices.study, choices.score);
  const { rivals, at } = choices.front;
  const isOnFront = (row: Row): boolean =>
    (rivals[at[row.index] ?? 0] ?? []).every((differs) =>
      differs.some((column) => fixed.includes(column)),
    );
  const marks = rows.flatMap((row) => {
    const [cost, score] = [numberOf(row, choices.cost), numberOf(row, choices.score)];
    const unfinished = row.failed || row.missing;
    return cost === undefined || score === undefined || unfinished
      ? []
      : { row, cost, score, onFront: isOnFront(row) };
  });
  return marks.sort((a, b) => costSign * (b.cost - a.cost) || scoreSign * (b.score - a.score));
}

/** Designs that were not scored alike never share a series. */
export function seriesOf(choices: Choices): Series[] {
  const { all, designs, by, mixed, parameters, state } = choices;
  const columns = [...new Set([...(by === NONE ? [] : [by]), ...mixed])];
  const fixed = [
    ...columns,
    ...parameters.filter((column) => state[filterKey(column)] !== undefined),
  ];
  const order = valuesOf(all, by);
  const place = ([row]: Row[]): number => (row ? order.indexOf(textOf(row, by)) : 0);
  return [...group(designs, (row) => nameOf(row, columns))]
    .map(([name, rows]) => ({ name, number: place(rows), marks: marksOf(rows, fixed, choices) }))
    .filter(({ marks }) => marks.length)
    .sort((a, b) => a.number - b.number)
    .map((series, at) =>
      columns.some((column) => column !== by) ? { ...series, number: at } : series,
    );
}
