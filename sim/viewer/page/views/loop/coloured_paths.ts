// Which paths are drawn, which of them in colour, and where each goes.
import type { Edge, LoopGraph, LoopPath, PathChoice } from "hotloop/results";
import { seriesColour } from "../../core/theme";

const COLOURED = 4;
const LEGIBLE_EDGES = 26;

export interface ColouredPath {
  path: LoopPath;
  /** Its place in the loop's `paths`. */
  number: number;
  colour: string;
  /** Another path is selected. */
  faint: boolean;
  blocks: Set<number>;
}

export const byCount = (loop: LoopGraph): LoopPath[] =>
  [...loop.paths].sort((a, b) => b.count - a.count);

/** The hottest paths, and the selected one. */
export function colouredPathsOf(loop: LoopGraph, selected: LoopPath | undefined): ColouredPath[] {
  const paths = byCount(loop).filter((path, rank) => rank < COLOURED || path === selected);
  return paths.map((path, at) => {
    const number = loop.paths.indexOf(path);
    const edges = loop.edges.filter((edge) => edge.paths.includes(number));
    return {
      path,
      number,
      colour: seriesColour(at),
      faint: !!selected && path !== selected,
      blocks: new Set(edges.map((edge) => edge.from)),
    };
  });
}

/** The edges of the hottest paths and of the selected one; of all, if that is more than are listed. */
export function edgesOf(loop: LoopGraph, hottest: number, selected?: LoopPath): Edge[] {
  if (hottest > loop.paths.length) return loop.edges;
  const kept = byCount(loop).filter((path, rank) => rank < hottest || path === selected);
  const numbers = kept.map((path) => loop.paths.indexOf(path));
  return loop.edges.filter(({ paths }) => paths.some((number) => numbers.includes(number)));
}

/** The most paths that can be taken in at a glance. */
export function usualChoice(loop: LoopGraph): PathChoice | undefined {
  const fits = ({ paths }: PathChoice): boolean => edgesOf(loop, paths).length <= LEGIBLE_EDGES;
  return loop.choices.findLast(fits) ?? loop.choices[0];
}
