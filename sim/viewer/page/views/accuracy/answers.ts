// What the endpoint "accuracy" answers. docs/commands/explain.md defines most of it.
import { colour, SERIES_COLOURS, seriesColour } from "../../core/theme";

export interface Loss {
  /** Null if nothing was lost. */
  cause: string | null;
  lost: number;
  share_of_loss: number;
}

export interface Path extends Loss {
  id: string;
  rank: number;
  label: string;
  where: string;
  weight: number;
  estimate: number | null;
  share: number;
  detected_share: number;
}

export interface Change {
  set: string;
  overlap: number;
  gain: number;
  storage_bits: number;
}

type Score = "overlap" | "ceiling" | "top_weight" | "aliased" | "precision" | "recall";

export interface Accuracy {
  config: { entries: number; ways: number; policy: string; weight: string };
  storage_bits: number;
  dropped: number;
  scores: Record<Score, number | null>;
  causes: Loss[];
  distinct_paths: number;
  /** The heaviest, and those that lost most. */
  paths: Path[];
  changes: Change[];
  best_change: Change | null;
}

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
  "counter scaling": "Its weight was rounded after the counters halved",
  "dropped input": "It found the queue full",
  "thread switch": "Another thread ran in the middle of it",
  filtering: "The filter, the sampler or the gate held it back",
  ageing: "Its count was halved on purpose",
};
