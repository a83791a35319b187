// Paces requests during a zoom, and finds the ranges that a report holds answers for.
import { type Parameters, ask, busyWith, embedded, isReport } from "../../core/ask";
import { type Range, intersection, lengthOf } from "./data";

/** `isStale` says that something else is wanted by now. */
export type Work<Query> = (query: Query, isStale: () => boolean) => Promise<void>;

/** Gives a function that takes queries. It runs one at a time, and skips all but the latest that wait. */
export function latestOnly<Query>(signal: AbortSignal, work: Work<Query>): (query: Query) => void {
  let latest: { query: Query; text: string } | undefined;
  let working = false;

  async function catchUp(): Promise<void> {
    working = true;
    for (let begun; latest && begun !== latest && !signal.aborted;) {
      const current = (begun = latest);
      const done = work(current.query, () => current !== latest || signal.aborted);
      // A failure goes unhandled for the frame to show. The same query may then be tried again.
      await new Promise<void>(
        (ended) =>
          void done
            .catch((error: unknown) => {
              current.text = "";
              throw error;
            })
            .finally(ended),
      );
    }
    working = false;
  }

  return (query) => {
    const text = JSON.stringify(query);
    if (text === latest?.text) return;
    latest = { query, text };
    if (!working) void busyWith(catchUp());
  };
}

/** A pause before long work, so that none is started in the middle of a zoom. */
export const debounce = (): Promise<void> => new Promise((done) => setTimeout(done, 120));

/** See sim/viewer/timeline/job.h. Gives undefined if it goes stale first. */
export async function askInTurns<Answer extends object>(
  endpoint: string,
  parameters: Parameters,
  isStale: () => boolean,
  report: (progress: number) => void = () => {},
): Promise<Answer | undefined> {
  for (let turn = 0; !isStale(); turn++) {
    const asked = { ...parameters, turn: isReport ? null : turn };
    const answer = await ask<Answer | { progress: number }>(endpoint, asked);
    if (!("progress" in answer)) return answer;
    report(answer.progress);
  }
  return undefined;
}

export interface Part extends Range {
  parameters: Parameters;
}

/** The parts of a run for which a report holds an answer. */
export function partsInReport(endpoint: string, input: number, colour?: string): Part[] {
  return embedded(endpoint)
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
