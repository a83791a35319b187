// How tables spell the outcomes of a path, and a loop's commonest iterations.
import type { Iteration } from "hotloop/results";
import { type Child, el } from "../core/dom";
import * as format from "../core/format";

const LONGEST_OUTCOMES = 24;

export const ITERATION_HELP =
  "An iteration's outcomes, and its share of the trips; ? if only the code suggests it";

export function outcomesCell(outcomes: string | null, longest = LONGEST_OUTCOMES): Child {
  if (outcomes === null) return "?";
  const cut = outcomes.length > longest;
  const text = cut ? `${outcomes.slice(0, longest)}…` : outcomes || "-";
  return el("code", { title: cut && outcomes }, text);
}

export function iterationCell(iteration: Iteration | undefined, longest?: number): Child {
  if (!iteration) return null;
  const share = iteration.count ? format.share(iteration.share) : "?";
  return [outcomesCell(iteration.outcomes, longest), " ", share];
}
