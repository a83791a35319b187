// The colours and meanings of the causes of lost overlap.
import type { Accuracy } from "hotloop/results";
import { colour, SERIES_COLOURS, seriesColour } from "../../core/theme";

/** The worst causes get the colours that are easiest to tell apart. */
export function colourOfCause({ causes }: Accuracy, cause: string | null): string {
  const rank = causes.findIndex((each) => each.cause === cause);
  return rank >= 0 && rank < SERIES_COLOURS ? seriesColour(rank) : colour("other");
}

/** What happened to a path of each cause. */
export const MEANINGS: Record<string, string> = {
  capacity: "Heavier paths fill the table",
  "set conflict": "Other hot paths hold every place that it could take",
  "late admission": "It ran while the policy kept it out",
  aliasing: "A heavier path has its key",
  "stack overflow": "The stack had lost its frame when a call returned",
  "frame not found": "A return missed its frame, or resumed another",
  "counter scaling": "Its weight was rounded after the counters halved",
  "dropped input": "It found the queue full",
  "lost branches": "More branches retired at once than the detector could take",
  "thread switch": "Another thread ran in the middle of it",
  filtering: "The filter, the sampler or the gate held it back",
  sampling: "It ran without an entry, and the samples fell short",
  ageing: "Its count was halved on purpose",
};
