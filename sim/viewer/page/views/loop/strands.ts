// Which paths are drawn in colour, and where each goes.
import { seriesColour } from "../../core/theme";
import type { Loop, Path } from "./answers";

const COLOURED = 4;

export interface Strand {
  path: Path;
  /** Its place in the loop's `paths`. */
  number: number;
  colour: string;
  /** Another path is selected. */
  faint: boolean;
  blocks: Set<number>;
}

export const byCount = (loop: Loop): Path[] => [...loop.paths].sort((a, b) => b.count - a.count);

/** The hottest paths, and the selected one. */
export function strandsOf(loop: Loop, selected: Path | undefined): Strand[] {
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
