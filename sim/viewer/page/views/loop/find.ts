// Finds the loop that a link means.
import type { Input, LoopGraph, LoopPath, Session } from "hotloop/results";
import { NotInReport, ask, canAsk, embedded } from "../../core/ask";

export const pathIn = (loop: LoopGraph, id: string | undefined): LoopPath | undefined =>
  id ? loop.paths.find((path) => path.id.startsWith(id)) : undefined;

const depthOf = (loop: LoopGraph): number => loop.figures?.depth ?? 0;

/** A report holds loops only by their heads. The innermost one is taken. */
async function searchReport(input: number, has: (loop: LoopGraph) => boolean): Promise<LoopGraph> {
  const own = embedded("loop").filter((asked) => asked.input === String(input));
  const loops = await Promise.all(own.map((asked) => ask<LoopGraph>("loop", asked)));
  const [found] = loops.filter(has).sort((a, b) => depthOf(b) - depthOf(a));
  if (!found) throw new NotInReport();
  return found;
}

/** The loop at that head if it draws the path anyway, so that its graph stays as it is. */
export async function findLoop(input: number, head?: string, path?: string): Promise<LoopGraph> {
  if (head && canAsk("loop", { input, loop: head })) {
    const loop = await ask<LoopGraph>("loop", { input, loop: head });
    if (!path || pathIn(loop, path)) return loop;
  }
  if (canAsk("loop", { input, loop: head, path })) return ask("loop", { input, loop: head, path });
  return searchReport(input, (loop) =>
    path ? !!pathIn(loop, path) : loop.paths.some((each) => each.head === head),
  );
}

/** The other processes of its run that ran the same program, the busiest first. */
export const siblingsOf = ({ inputs }: Session, input: Input): Input[] =>
  inputs
    .filter((each) => each !== input && input.run !== undefined)
    .filter(({ run, program }) => run === input.run && program === input.program)
    .sort((a, b) => (b.instructions ?? 0) - (a.instructions ?? 0));
