// Merges the findings of all inputs into one ranking.
import type { FindingsAnswer, ShownFinding } from "hotloop/results";
import type { Excerpts } from "../../parts/source";

/** A finding, and where it was found. */
export interface Found extends Omit<ShownFinding, "input"> {
  input: number;
  sources: Excerpts;
}

/** In the order of `diagnose`: errors first, and then by share. There is an answer for each input. */
export function ranked(answers: FindingsAnswer[]): Found[] {
  const all = answers.flatMap(({ findings, sources }, input) =>
    findings.map((finding) => ({ ...finding, input, sources })),
  );
  const isError = ({ severity }: Found): number => Number(severity === "error");
  // A database may have stored what its trace, which is open too, gives afresh.
  const gist = (found: Found): string =>
    JSON.stringify([found.subject_input, found.rule, found.title, found.evidence, found.link]);
  const isFresh = (found: Found): boolean => found.subject_input === found.input;
  const fresh = new Set(all.filter(isFresh).map(gist));
  return all
    .filter((found) => isFresh(found) || !fresh.has(gist(found)))
    .sort((a, b) => isError(b) - isError(a) || (b.share ?? -1) - (a.share ?? -1));
}
