// What the endpoints "loops" and "loop" answer, and how to find the loop that a link means.
import { NotInReport, ask, canAsk, embedded } from "../../core/ask";
import type { Excerpts, Place } from "../../parts/source";

export interface Named {
  label: string;
  where: string;
  module: string | null;
  offset: string;
  file: string | null;
  line: number | null;
}

export interface Bucket {
  from: number;
  to: number;
  entries: number;
}

/** docs/commands/loops.md defines these. */
export interface Figures extends Named {
  head: string;
  share: number;
  inclusive_share: number;
  entries: number;
  min_trips: number;
  mean_trips: number;
  max_trips: number;
  histogram: Bucket[];
  iterations: number;
  top_two: number;
  entropy: number;
}

export interface Loops {
  coverage: number;
  distinct_loops: number;
  loops: Figures[];
}

export interface Path extends Named {
  id: string;
  head: string;
  outcomes: string;
  count: number;
  instructions: number;
  closed: boolean;
}

export interface Line {
  file: string;
  line: number;
  /** Of inlining. */
  depth: number;
}

export interface Block extends Named {
  start: string;
  is_head: boolean;
  lines: Line[];
  /** Of its last instruction, which is usually a branch. */
  last: Place;
}

export interface Edge {
  /** Places in `blocks`, which is in order of address. */
  from: number;
  to: number;
  /** Null where one block runs on into the next. */
  kind: string | null;
  count: number;
  /** Places in `paths`. */
  paths: number[];
}

export interface Loop extends Named {
  head: string;
  figures: Figures | null;
  /** All its paths and their executions, inner loops' included; then those in the graph. */
  distinct_paths: number;
  count: number;
  drawn_paths: number;
  drawn_count: number;
  paths: Path[];
  blocks: Block[];
  edges: Edge[];
  sources: Excerpts;
  warnings: string[];
}

export const pathIn = (loop: Loop, id: string | undefined): Path | undefined =>
  id ? loop.paths.find((path) => path.id.startsWith(id)) : undefined;

/** A report holds loops only by their heads. The innermost has the highest. */
async function searchReport(input: number, has: (loop: Loop) => boolean): Promise<Loop> {
  const own = embedded("loop").filter((asked) => asked.input === String(input));
  const loops = await Promise.all(own.map((asked) => ask<Loop>("loop", asked)));
  const [found] = loops.filter(has).sort((a, b) => Number(BigInt(b.head) - BigInt(a.head)));
  if (!found) throw new NotInReport();
  return found;
}

/** The loop at that head if it draws the path anyway, so that its graph stays as it is. */
export async function findLoop(input: number, head?: string, path?: string): Promise<Loop> {
  if (head && canAsk("loop", { input, loop: head })) {
    const loop = await ask<Loop>("loop", { input, loop: head });
    if (!path || pathIn(loop, path)) return loop;
  }
  if (canAsk("loop", { input, loop: head, path })) return ask("loop", { input, loop: head, path });
  return searchReport(input, (loop) =>
    path ? !!pathIn(loop, path) : loop.paths.some((each) => each.head === head),
  );
}
