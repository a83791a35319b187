// Keeps answers coming for a wish that changes with every frame of a zoom.
import { type Parameters, ask, busyWith, embedded, isReport } from "../../core/ask";
import { type Range, intersection, lengthOf } from "./data";

/** `isStale` says that something else is wanted by now. */
export type Work<Wish> = (wish: Wish, isStale: () => boolean) => Promise<void>;

/** Gives a function that takes wishes. One is worked on at a time, and then only the latest. */
export function follower<Wish>(signal: AbortSignal, work: Work<Wish>): (wish: Wish) => void {
  let latest: { wish: Wish; text: string } | undefined;
  let working = false;

  async function catchUp(): Promise<void> {
    working = true;
    for (let begun; latest && begun !== latest && !signal.aborted;) {
      const current = (begun = latest);
      const done = work(current.wish, () => current !== latest || signal.aborted);
      // A failure goes unhandled for the frame to show, and does not hold up the next wish.
      await new Promise<void>((ended) => void done.finally(ended));
    }
    working = false;
  }

  return (wish) => {
    const text = JSON.stringify(wish);
    if (text === latest?.text) return;
    latest = { wish, text };
    if (!working) void busyWith(catchUp());
  };
}

/** Long work waits for a zoom to come to rest. */
export const rest = (): Promise<void> => new Promise((done) => setTimeout(done, 120));

/** See sim/viewer/timeline/job.h. Gives undefined if it goes stale first. */
export async function askInTurns<Answer extends object>(
  topic: string,
  parameters: Parameters,
  isStale: () => boolean,
  report: (progress: number) => void = () => {},
): Promise<Answer | undefined> {
  for (let turn = 0; !isStale(); turn++) {
    const asked = { ...parameters, turn: isReport ? null : turn };
    const answer = await ask<Answer | { progress: number }>(topic, asked);
    if (!("progress" in answer)) return answer;
    report(answer.progress);
  }
  return undefined;
}

export interface Part extends Range {
  parameters: Parameters;
}

/** The parts of a run for which a report holds an answer. */
export function partsInReport(topic: string, input: number, colour?: string): Part[] {
  return embedded(topic)
    .filter((asked) => asked.input === String(input) && asked.colour === colour && asked.to)
    .map((parameters) => ({
      from: Number(parameters.from),
      to: Number(parameters.to),
      parameters,
    }));
}

/** The shortest parts of which a few cover the range. */
export function finestParts(parts: Part[], range: Range): Part[] {
  const fitting = parts.filter(
    (part) => lengthOf(intersection(part, range)) > 0 && 8 * lengthOf(part) >= lengthOf(range),
  );
  const least = Math.min(...fitting.map(lengthOf));
  return fitting.filter((part) => lengthOf(part) === least);
}
