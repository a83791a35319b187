// The cards about what lengthens a parallel run: uneven regions, the critical path, late senders.
import type { CriticalStretch, LateSender, Region } from "hotloop/results";
import type { Child } from "../../core/dom";
import * as format from "../../core/format";
import type { Column } from "../../parts/table";
import { stateName } from "../timeline/names";
import type { CardScope } from "./statistic";
import { type ThreadSums, placeOfSite, siteTable, timeColumn } from "./thread_cards";

export function drawRegions({ regions }: ThreadSums, scope: CardScope): Child {
  if (!regions.length) return null;
  const columns: Column<Region>[] = [
    { heading: "region", wide: true, value: placeOfSite },
    { heading: "threads", value: ({ threads }) => threads },
    { heading: "slowest", value: ({ slowest }) => slowest },
    timeColumn("longest", (region) => region.longest_seconds),
    timeColumn("mean", (region) => region.mean_seconds),
    {
      heading: "imbalance",
      value: ({ imbalance }) => imbalance,
      show: ({ imbalance }) => format.share(imbalance),
    },
  ];
  return siteTable(["regions", "region"], columns, regions, scope);
}

export function drawCriticalPath({ critical_path: rows }: ThreadSums, scope: CardScope): Child {
  if (!rows.length) return null;
  const columns: Column<CriticalStretch>[] = [
    { heading: "thread", value: ({ who }) => who },
    { heading: "state", value: ({ state }) => stateName(state) },
    { heading: "up to", wide: true, value: placeOfSite },
    timeColumn("time", (stretch) => stretch.seconds),
    timeColumn("alone", (stretch) => stretch.serial_seconds),
  ];
  return siteTable(["critical_path", "stretch"], columns, rows, scope);
}

export function drawLateSenders({ late_senders: rows }: ThreadSums, scope: CardScope): Child {
  if (!rows.length) return null;
  const columns: Column<LateSender>[] = [
    { heading: "sent in", wide: true, value: placeOfSite },
    { heading: "sender", value: ({ sender }) => sender },
    { heading: "receiver", value: ({ receiver }) => receiver },
    { heading: "messages", value: (late) => late.late_messages },
    timeColumn("lost", (late) => late.late_seconds),
    timeColumn("caused", (late) => late.caused_seconds),
  ];
  return siteTable(["late_senders", "late message"], columns, rows, scope);
}
