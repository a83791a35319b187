// A loop's source, with a lane in the margin for each of its top paths.
import type { LoopGraph } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import { fileName } from "../../core/format";
import { emptyState, notice } from "../../parts/pieces";
import { excerptOf, sourceLine, withheld } from "../../parts/source";
import type { Emphasis } from "./graph";

/** For each line of a file, the blocks that have code from it. */
type Lines = Map<number, number[]>;

/** The loop's own file first, and then those of inlined code as they come. */
function filesOf(loop: LoopGraph): Map<string, Lines> {
  const all = loop.blocks.flatMap(({ lines }, block) => lines.map((line) => ({ ...line, block })));
  const files = new Map<string, Lines>();
  for (const { file, line, block } of all.sort((a, b) => a.depth - b.depth)) {
    const lines = files.get(file) ?? new Map<number, number[]>();
    files.set(file, lines.set(line, [...(lines.get(line) ?? []), block]));
  }
  return files;
}

function drawLine(number: number, text: string, blocks: number[], emphasis: Emphasis): Child {
  const { coloured, block, selectBlock } = emphasis;
  const passing = coloured.filter((drawn) => blocks.some((each) => drawn.blocks.has(each)));
  const lanes = coloured.map((drawn) => {
    const { path, colour, faint } = drawn;
    const mark = { class: faint && "faint", style: `background: ${colour}`, "data-path": path.id };
    return el("i", passing.includes(drawn) ? mark : {});
  });
  const runs = coloured.some(({ faint }) => faint)
    ? passing.some(({ faint }) => !faint)
    : blocks.length > 0;
  // A line may have code in several blocks; each click goes on to the next.
  const next = blocks.find((each) => each > block) ?? blocks[0];
  const attributes = {
    class: `${runs ? "run" : ""}${blocks.includes(block) ? " chosen" : ""}${blocks.includes(0) ? " first" : ""}`,
    "data-in-loop": next !== undefined,
    click: () => next !== undefined && getSelection()?.isCollapsed && selectBlock(next),
  };
  return sourceLine(number, text, attributes, el("span", { class: "lanes" }, lanes));
}

function drawFile(loop: LoopGraph, file: string, lines: Lines, emphasis: Emphasis): Child {
  const excerpt = excerptOf(loop.sources, file);
  const texts = excerpt?.lines ?? {};
  const numbers = [...new Set([...lines.keys(), ...Object.keys(texts).map(Number)])];
  const rows = numbers
    .sort((a, b) => a - b)
    .map((number, at) => [
      at > 0 && !excerpt?.problem && numbers[at - 1] !== number - 1 && el("hr"),
      drawLine(number, texts[number] ?? "", lines.get(number) ?? [], emphasis),
    ]);
  return [
    el("h3", { title: file }, el("span", {}, fileName(file))),
    excerpt?.problem && withheld(file, excerpt.problem),
    rows,
  ];
}

function howToGetSource({ module, warnings }: LoopGraph): Child {
  const warning = warnings.find((text) => module && text.startsWith(module));
  if (warning) return notice(`No names or lines for ${warning}.`);
  if (!module?.startsWith("/"))
    return emptyState("This code lies in no file that the trace names, so it has no source.");
  return emptyState(
    `${fileName(module)} has no debug information for this loop. Build it with -g, or install ` +
      "its debug symbols, to see the paths in the source.",
    "cc -O2 -g program.c -o program",
    "hotloop record -o program.hlt -- ./program",
  );
}

export function drawListing(loop: LoopGraph, emphasis: Emphasis): Child {
  const files = [...filesOf(loop)].map(([file, lines]) => drawFile(loop, file, lines, emphasis));
  return files.length ? el("div", {}, files) : howToGetSource(loop);
}
