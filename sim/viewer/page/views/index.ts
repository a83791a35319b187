// The views, in the order of their tabs. The first that accepts a file opens it.
import type { View } from "../core/view";
import { resultsView } from "./results/view";

// prettier-ignore
export const views: readonly View[] = [
  resultsView,
];
