// The tables of a dump's loops and entries, and of the source of one entry's path.
import type { DumpAnswer, EntryAnswer, ListingRow, NamedLoop, ShownEntry } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { ITERATION_HELP, iterationCell, outcomesCell } from "../../parts/iterations";
import { bar } from "../../parts/pieces";
import { placeName, withheld } from "../../parts/source";
import { type Column, table } from "../../parts/table";

const shareColumn = <Row extends { share: number }>(help: string): Column<Row> => ({
  heading: "Share",
  help,
  value: ({ share }) => share,
  show: ({ share }) => bar(share, format.share(share)),
});

const iterationColumn = (heading: string, rank: number): Column<NamedLoop> => ({
  heading,
  help: ITERATION_HELP,
  value: ({ top_iterations: top }) => top[rank]?.share ?? null,
  show: ({ top_iterations: top }) => iterationCell(top[rank]),
});

export function loopTable(
  rows: NamedLoop[],
  selected: NamedLoop,
  select: (loop: NamedLoop) => void,
): HTMLElement {
  const columns: Column<NamedLoop>[] = [
    shareColumn("Of the instructions in all these loops"),
    { heading: "Instructions", help: "Its own; an estimate", value: (row) => row.instructions },
    { heading: "Trips", help: "An estimate", value: ({ trips }) => trips },
    iterationColumn("Commonest", 0),
    iterationColumn("Second", 1),
    { heading: "Function", wide: true, value: ({ label }) => label },
    { heading: "Where", value: ({ where }) => where },
  ];
  return table({
    name: "loops",
    columns,
    rows,
    limit: 10,
    select,
    isSelected: (l) => l === selected,
  });
}

export function entryTable(
  { paths: rows, weight }: DumpAnswer,
  selected: ShownEntry,
  select: (entry: ShownEntry) => void,
): HTMLElement {
  const columns: Column<ShownEntry>[] = [
    { heading: "Path", value: ({ id }) => id, show: ({ id }) => el("code", {}, id?.slice(0, 8)) },
    shareColumn("Of all the estimates"),
    {
      heading: weight === "count" ? "Executions" : "Instructions",
      help: "The table's estimate",
      value: ({ estimate }) => estimate,
    },
    { heading: "Outcomes", value: (e) => e.outcomes, show: (e) => outcomesCell(e.outcomes) },
    { heading: "Function", wide: true, value: ({ label }) => label },
    { heading: "Head", value: ({ where }) => where },
    { heading: "Note", value: ({ note }) => note },
  ];
  const isSelected = (entry: ShownEntry): boolean => entry === selected;
  return table({ name: "entries", columns, rows, limit: 15, select, isSelected });
}

export function listingTable({ rows, withheld: problems }: EntryAnswer): Child {
  const columns: Column<ListingRow>[] = [
    { heading: "Address", value: (r) => r.address, show: (r) => el("code", {}, r.address) },
    { heading: "Branch", value: ({ kind }) => kind ?? "" },
    { heading: "Function", value: ({ label, depth }) => `${depth ? "└ " : ""}${label}` },
    { heading: "Line", value: placeName },
    {
      heading: "Source",
      wide: true,
      value: ({ text }) => text,
      show: ({ text }) => el("code", {}, text?.trim()),
    },
  ];
  return [
    Object.entries(problems).map(([file, problem]) => withheld(file, problem)),
    table({ name: "path", columns, rows, limit: 100 }),
  ];
}
