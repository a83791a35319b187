// The block's own counts, and what the reader must know to judge the entries.
import type { DumpAnswer } from "hotloop/results";
import { count, plural, share } from "../../core/format";
import { type Tile, tiles } from "../../parts/tiles";

function tableUse({ drained, used, entries }: DumpAnswer): Tile[] {
  if (!drained) return [["Entries used", `${count(used)} of ${count(entries)}`, "Of the table's"]];
  return [
    ["Distinct paths", count(used), "In the table and its records together"],
    ["Records", count(drained.records), "That left the table, and are in the sum"],
    ["Records lost", count(drained.lost), "At a full FIFO"],
    ["Records missing", count(drained.missing), "Taken from the FIFO, but not in the log"],
  ];
}

export const figures = (dump: DumpAnswer): HTMLElement =>
  tiles([
    ["Branches", count(dump.branches), "That reached the detector"],
    ["Paths", count(dump.formed), "That those branches formed"],
    ["Dropped", count(dump.dropped), "Paths at a full queue, or branches at a full buffer"],
    ...tableUse(dump),
    [
      "Full sets",
      `${count(dump.full_sets)} of ${count(dump.sets)}`,
      "Only a full set refuses or evicts a path",
    ],
    ["Accounted for", share(dump.accounted), "The estimates' sum, of all the paths formed"],
    ["Decoded", share(dump.decoded), "The share of the estimates whose whole path is known"],
  ]);

const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}`;

export function caveats(dump: DumpAnswer): string[] {
  const { range_first: first, range_last: last, paths, used } = dump;
  return [
    dump.dumps > 1 && `This is dump ${dump.dump} of the log's ${dump.dumps}; --dump takes another.`,
    dump.ranged && `The block watched only ${first ? `${first} to ${last}` : "a range"}.`,
    dump.wrapped && "The counts of branches, paths and drops are modulo 2^32.",
    paths.length < used &&
      `Only the hottest ${count(paths.length)} of ${plural(used, "path")} are listed.`,
    ...dump.warnings.map(sentence),
  ].filter((text) => text !== false);
}
