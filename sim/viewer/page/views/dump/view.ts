// The Table view: what a dump of the block's table says, with no trace to hold it against.
import type { DumpAnswer, EntryAnswer, NamedLoop, ShownEntry } from "hotloop/results";
import { ask, canAsk } from "../../core/ask";
import { type Child, el } from "../../core/dom";
import { replace } from "../../core/focus";
import * as format from "../../core/format";
import { type State, go, numberIn } from "../../core/state";
import type { Context, Mounted, View } from "../../core/view";
import { card, emptyState, notice } from "../../parts/pieces";
import { sourceAround } from "../../parts/source";
import { caveats, figures } from "./summary";
import { entryTable, listingTable, loopTable } from "./tables";

const UNKNOWN_PATH: Record<string, string> = {
  head: "Only its head is known: the path is folded. A block with cut_paths=true folds none.",
  ambiguous:
    "Several addresses fit its head. More address_bits, or another --elf, tell them apart.",
  misfit: "The code at its head cannot have these outcomes. Is --elf the build that ran?",
  outside: "Its head lies in no code that --elf names.",
  hashed: "With key_bits an entry is only a hash, which 'hotloop decode --trace' can name.",
};

async function sourceOf({ rank, known }: ShownEntry, input: number): Promise<Child> {
  if (known !== "path") return emptyState(UNKNOWN_PATH[known]);
  if (!canAsk("entry", { input, rank }))
    return emptyState("This report holds the source of hotter entries only.");
  return listingTable(await ask<EntryAnswer>("entry", { input, rank }));
}

function loopsCard({ loops, sources }: DumpAnswer, selected: NamedLoop | undefined): Child {
  if (!selected) return null;
  const list = loopTable(loops, selected, ({ head }) => go({ loop: head }));
  const method = el("span", { class: "muted" }, "worked out from the entries and the code");
  return card("Loops", method, list, sourceAround(sources, selected));
}

async function mount({ root, input }: Context): Promise<Mounted> {
  const dump = await ask<DumpAnswer>("dump", { input: input.number });
  const select = ({ rank }: ShownEntry): void => go({ entry: rank });
  let entry: ShownEntry | undefined;

  async function update(state: State): Promise<void> {
    const before = entry;
    entry = dump.paths[numberIn(state, "entry") ?? 0] ?? dump.paths[0];
    const loop = dump.loops.find(({ head }) => head === state.loop) ?? dump.loops[0];
    const source = entry && (await sourceOf(entry, input.number));
    const cards = [
      figures(dump),
      caveats(dump).map((text) => notice(text)),
      loopsCard(dump, loop),
      entry
        ? [
            card("Entries", null, entryTable(dump, entry, select)),
            card(`Entry ${entry.rank + 1}, ${format.share(entry.share)}`, null, source),
          ]
        : emptyState("The table is empty. Was the block started before the code ran?"),
    ];
    replace(root, el("div", { class: "stack" }, cards));
    if (state.entry && entry !== before)
      root.querySelector('[data-table="entries"]')?.scrollIntoView({ block: "nearest" });
  }

  function turn({ key }: KeyboardEvent): void {
    const next = entry && dump.paths[entry.rank + (key === "j" ? 1 : -1)];
    if (next) select(next);
  }

  return { update, shortcuts: [{ keys: ["j", "k"], help: "Next or previous entry", run: turn }] };
}

export const dumpView: View = {
  name: "dump",
  title: "Table",
  accepts: ["dump"],
  optional: true,
  empty: { message: "No table dump is open.", commands: ["hotloop view LOG --elf FIRMWARE"] },
  mount,
};
