// The chart and the tables of the Processes view.
import type { Input, ProgramInfo, ShownProcess } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { bar, swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import type { Node } from "./tree";

export interface Scene {
  selected: ShownProcess | undefined;
  /** The program that the list is narrowed to. */
  program: string | undefined;
  colourOf: (program: string | null) => string;
  /** Undefined if a report does not hold it. */
  inputOf: (process: ShownProcess) => Input | undefined;
  select: (process: ShownProcess) => void;
}

const NARROWEST = 0.001;
const DEEPEST = 16;

export const nameOf = ({ process, program }: ShownProcess): string =>
  `${process} ${program ?? ""}`.trim();

export const commandOf = ({ command }: ShownProcess): string => format.shellCommand(command);

function box({ process, depth, left }: Node, scene: Scene): HTMLElement {
  const { share, inclusive_share: width, program } = process;
  const place = `left: ${100 * left}%; width: ${100 * (width ?? 0)}%; --depth: ${depth}`;
  const own = `${format.share(share)} itself, ${format.share(width)} with its descendants`;
  const isDimmed = scene.program !== undefined && program !== scene.program;
  return el(
    "div",
    {
      class: isDimmed && "dimmed",
      style: `${place}; --colour: ${scene.colourOf(program)}`,
      title: `${nameOf(process)}: ${own}\n${commandOf(process).slice(0, 300)}`,
      "aria-current": process === scene.selected && "true",
      "data-process": process.process,
      click: () => scene.select(process),
    },
    el("i", { style: `width: ${width ? (100 * (share ?? 0)) / width : 0}%` }),
    (width ?? 0) > 0.03 && el("span", {}, program),
  );
}

/** An icicle chart. The table has the same processes for the keyboard. */
export function chart(nodes: Node[], scene: Scene): HTMLElement {
  const drawn = nodes.filter(
    ({ process, depth }) => (process.inclusive_share ?? 0) >= NARROWEST && depth < DEEPEST,
  );
  const rows = drawn.reduce((most, { depth }) => Math.max(most, depth + 1), 0);
  const attributes = { class: "icicle", style: `--rows: ${rows}`, role: "img" };
  return el(
    "div",
    { ...attributes, "aria-label": "The processes, each as wide as its work with its descendants" },
    drawn.map((node) => box(node, scene)),
  );
}

export function programTable(programs: ProgramInfo[], scene: Scene): HTMLElement {
  const columns: Column<ProgramInfo>[] = [
    {
      heading: "program",
      wide: true,
      value: ({ program }) => program,
      show: ({ program }) => [swatch(scene.colourOf(program)), program],
    },
    { heading: "share", value: ({ share }) => share, show: ({ share }) => format.share(share) },
    { heading: "processes", value: ({ processes }) => processes },
    { heading: "instructions", value: ({ instructions }) => instructions },
  ];
  return table({
    name: "programs",
    columns,
    rows: programs,
    limit: 10,
    select: ({ program }) => go({ program: program === scene.program ? null : program }),
    isSelected: ({ program }) => program === scene.program,
  });
}

function branch({ process, depth }: Node, scene: Scene): Child {
  const indent = scene.program === undefined ? Math.min(depth, DEEPEST) : 0;
  return el(
    "span",
    { class: scene.inputOf(process) ? "branch" : "branch muted", style: `--depth: ${indent}` },
    swatch(scene.colourOf(process.program)),
    process.program,
  );
}

export function processTable(nodes: Node[], scene: Scene): HTMLElement {
  const columns: Column<Node>[] = [
    { heading: "process", numeric: true, value: ({ process }) => process.process },
    { heading: "program", value: ({ process }) => process.program, show: (n) => branch(n, scene) },
    {
      heading: "share",
      help: "Its own instructions, of the run's",
      value: ({ process }) => process.share,
      show: ({ process: { share, program } }) =>
        bar(share ?? 0, format.share(share), scene.colourOf(program)),
    },
    {
      heading: "inclusive",
      help: "The same with all its descendants",
      value: ({ process }) => process.inclusive_share,
      show: ({ process }) => format.share(process.inclusive_share),
    },
    { heading: "instructions", value: ({ process }) => process.instructions },
    {
      heading: "parent",
      help: "The process that it was forked from, or that became it by exec",
      value: ({ process }) => process.parent,
      numeric: true,
      show: ({ process }) => [
        el("span", { class: "muted" }, process.started_by && `${process.started_by} of `),
        process.parent ?? "–",
      ],
    },
    { heading: "command", wide: true, value: ({ process }) => commandOf(process) },
  ];
  return table({
    name: "processes",
    columns,
    rows: nodes.filter(({ process }) => [undefined, process.program].includes(scene.program)),
    limit: 50,
    select: ({ process }) => scene.select(process),
    isSelected: ({ process }) => process === scene.selected,
  });
}
