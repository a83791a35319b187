// The message matrix: a row for each sender, and a column for each receiver.
import type { Messages } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { facts } from "../../parts/pieces";
import { withTooltip } from "../../parts/tooltip";
import type { ThreadSums } from "./thread_cards";

/** With more ranks than this, cells have no room for figures, and only some ranks are numbered. */
const MOST_SPELT = 8;

function detailsOf(pair: Messages): Child {
  return [
    el("strong", {}, `rank ${pair.sender} to rank ${pair.receiver}`),
    facts([
      ["messages", format.count(pair.messages)],
      ["bytes", format.count(pair.bytes)],
      ["waited for a late sender", format.seconds(pair.late_seconds)],
    ]),
  ];
}

export function drawMatrix(sums: ThreadSums): Child {
  const { ranks, messages, total_messages: count, total_bytes: bytes } = sums;
  if (!ranks) return null;
  const most = Math.max(1, ...messages.map(({ bytes }) => bytes));
  const latest = Math.max(...messages.map(({ late_seconds }) => late_seconds ?? 0));
  const at = (row: number, column: number): string => `grid-area: ${row + 2} / ${column + 2}`;
  const stride = Math.ceil(ranks / MOST_SPELT);
  const numbers = Array.from({ length: Math.ceil(ranks / stride) }, (_, i) => i * stride).flatMap(
    (rank) => [at(rank, -1), at(-1, rank)].map((style) => el("b", { style }, rank)),
  );
  const cells = messages.map((pair) => {
    const ground = `color-mix(in srgb, var(--accent) ${10 + (40 * pair.bytes) / most}%, var(--surface))`;
    const attributes = {
      class: latest > 0 && pair.late_seconds === latest && "latest",
      style: `${at(pair.sender, pair.receiver)}; background: ${ground}`,
      tabindex: ranks <= MOST_SPELT ? 0 : -1,
      "aria-label": `rank ${pair.sender} to rank ${pair.receiver}: ${format.plural(pair.bytes, "byte")}`,
    };
    return withTooltip(
      el("span", attributes, ranks <= MOST_SPELT && format.bytes(pair.bytes)),
      () => detailsOf(pair),
    );
  });
  const tracks = `grid-template: 18px repeat(${ranks}, ${Math.min(26, 300 / ranks)}px) / 24px repeat(${ranks}, minmax(0, 1fr))`;
  return [
    el(
      "p",
      { class: "summary" },
      `${format.plural(count, "message")}, ${format.plural(bytes, "byte")} in all.`,
    ),
    el(
      "div",
      { class: "matrix", style: tracks },
      el("i", { style: "grid-area: 2 / 2 / -1 / -1" }),
      numbers,
      cells,
    ),
    el(
      "p",
      { class: "muted" },
      "Rows send, and columns receive.",
      latest > 0 && ` Outlined: ${format.seconds(latest)} late.`,
    ),
  ];
}
