// The views, in the order of their tabs. The first that accepts a file opens it.
import type { View } from "../core/view";
import { accuracyView } from "./accuracy/view";
import { compareView } from "./compare/view";
import { dumpView } from "./dump/view";
import { findingsView } from "./findings/view";
import { loopView } from "./loop/view";
import { processesView } from "./processes/view";
import { racesView } from "./races/view";
import { resultsView } from "./results/view";
import { statisticsView, timelineView } from "./timeline/view";

// prettier-ignore
export const views: readonly View[] = [
  timelineView,
  statisticsView,
  loopView,
  accuracyView,
  dumpView,
  resultsView,
  racesView,
  findingsView,
  processesView,
  compareView,
];
