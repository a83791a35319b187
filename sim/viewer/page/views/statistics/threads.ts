// The cards about threads: their states, their waits, locks and the heap.
import type { HeapSite, Lock, ThreadTimes, Wait } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { facts, legend, notice, swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { withTooltip } from "../../parts/tooltip";
import { stateName } from "../timeline/names";
import { stateColour } from "../timeline/palette";
import { drawCriticalPath, drawLateSenders, drawRegions } from "./delays";
import { drawMatrix } from "./matrix";
import { type Card, type CardScope, type Statistic, options } from "./statistic";
import {
  type ThreadSums,
  commandFor,
  filterBy,
  isTimed,
  noneHere,
  placeOfSite,
  siteTable,
  timeColumn,
} from "./thread_cards";

const STATES = [
  "running",
  "ready",
  "blocked",
  "lock",
  "condition",
  "join",
  "barrier",
  "mpi",
  "asleep",
  "idle",
] as const;

function statesOf(thread: ThreadTimes): [state: string, seconds: number][] {
  return STATES.map((state): [string, number] => [state, thread[`${state}_seconds`] ?? 0]).filter(
    ([, seconds]) => seconds > 0,
  );
}

function stateBar(thread: ThreadTimes, longest: number): Child {
  const parts = statesOf(thread).map(([state, seconds]) =>
    el("i", { style: `width: ${(100 * seconds) / longest}%; background: ${stateColour(state)}` }),
  );
  const lines = (): Child =>
    facts(
      statesOf(thread).map(([state, seconds]) => [
        [swatch(stateColour(state)), stateName(state)],
        format.seconds(seconds),
      ]),
    );
  return withTooltip(el("span", { class: "stacked" }, parts), lines);
}

const blindSpots = (sums: ThreadSums): Child =>
  sums.not_observable.map((text) => notice(`Not observable: ${text}.`));

/** For a card that has nothing to list. `count` is null if its subject could not be observed. */
function nothingSeen(sums: ThreadSums, count: number | null, none: string, unknown: string): Child {
  return [
    el("p", { class: "summary" }, count === null ? unknown : none),
    count === null && blindSpots(sums),
  ];
}

function drawStates(sums: ThreadSums, scope: CardScope): Child {
  if (!isTimed(scope)) return null;
  const { run, filters, limit } = scope;
  const chosen = run.rows.filter(({ id, runtime }) =>
    filters.thread ? id === filters.thread : !runtime,
  );
  const byLabel = new Map(sums.threads.map((thread) => [thread.who, thread]));
  const rows = chosen.flatMap(({ label }) => byLabel.get(label) ?? []);
  const isFiltered = Boolean(filters.function ?? filters.module);
  const longest = Math.max(...rows.map(({ seconds }) => seconds ?? 0));
  const columns: Column<ThreadTimes>[] = [
    { heading: "thread", value: ({ who }) => who },
    {
      heading: "states",
      wide: true,
      value: (row) =>
        statesOf(row)
          .map(([state, seconds]) => `${state} ${seconds}`)
          .join(", "),
      show: (row) => stateBar(row, longest),
    },
    timeColumn("running", (row) => row.running_seconds),
  ];
  const select = ({ who }: ThreadTimes): void => go({ thread: filters.thread ? null : who });
  return [
    blindSpots(sums),
    table({
      name: "threads",
      columns,
      rows,
      limit: limit + 4,
      select,
      empty: "No such thread was alive here.",
    }),
    legend(
      Object.entries(sums.state_seconds).map(([state, seconds]) => [
        stateColour(state),
        [stateName(state), " ", el("span", { class: "muted" }, format.seconds(seconds))],
      ]),
    ),
    isFiltered && el("p", { class: "muted" }, "Only the waits in code that passes the filters."),
  ];
}

function drawWaits({ waits }: ThreadSums, scope: CardScope): Child {
  if (!isTimed(scope)) return null;
  const columns: Column<Wait>[] = [
    {
      heading: "for",
      value: (wait) => wait.object,
      show: (wait) => [swatch(stateColour(wait.state)), wait.object ?? stateName(wait.state)],
    },
    { heading: "in", wide: true, value: placeOfSite },
    { heading: "waits", value: (wait) => wait.waits },
    timeColumn("spinning", (wait) => wait.spinning_seconds),
    timeColumn("time", (wait) => wait.seconds),
  ];
  return siteTable(["waits", "wait"], columns, waits, scope);
}

function drawLocks(sums: ThreadSums, scope: CardScope): Child {
  const rows = sums.locks;
  const select = ({ holders }: Lock): void =>
    filterBy(
      holders.find((holder) => holder.acquisitions),
      scope,
    );
  const times: Column<Lock>[] = isTimed(scope)
    ? [
        { heading: "contended", value: ({ contended }) => contended },
        timeColumn("held", (lock) => lock.held_seconds),
        timeColumn("waited", (lock) => lock.wait_seconds),
      ]
    : [{ heading: "instructions held", value: (lock) => lock.held_instructions }];
  const columns: Column<Lock>[] = [
    { heading: "lock", wide: true, value: ({ name }) => name },
    { heading: "threads", value: ({ threads }) => threads },
    { heading: "taken", value: ({ acquisitions }) => acquisitions },
    ...times,
  ];
  if (!sums.acquisitions && !rows.length)
    return nothingSeen(
      sums,
      sums.acquisitions,
      noneHere("lock", scope),
      "Its locks are not observable.",
    );
  const waited =
    sums.wait_seconds !== null && `, and ${format.seconds(sums.wait_seconds)} of waiting`;
  return [
    el(
      "p",
      { class: "summary" },
      format.plural(sums.acquisitions ?? 0, "acquisition"),
      waited,
      ".",
    ),
    rows.length > 0 && table({ name: "locks", columns, rows, limit: scope.limit, select }),
  ];
}

function drawHeap(sums: ThreadSums, scope: CardScope): Child {
  const { heap } = sums;
  if (!heap.allocations && !heap.peak_bytes)
    return nothingSeen(
      sums,
      heap.allocations,
      noneHere("allocation", scope),
      "Its heap is not observable.",
    );
  const columns: Column<HeapSite>[] = [
    { heading: "allocated in", wide: true, value: placeOfSite },
    { heading: "allocations", value: (site) => site.allocations },
    { heading: "bytes", value: (site) => site.bytes },
    { heading: "peak", value: (site) => site.peak_bytes },
  ];
  const made = `${format.plural(heap.allocations ?? 0, "allocation")}, ${format.plural(heap.bytes ?? 0, "byte")} in all`;
  return [
    el("p", { class: "summary" }, `${made}; at most ${format.bytes(heap.peak_bytes ?? 0)} in use.`),
    siteTable(["heap", "allocation"], columns, heap.sites, scope),
  ];
}

/** The usual screen of `waits` cuts most tables short or leaves them out, so a card names its own. */
const cardOf = (
  title: string,
  [name, table]: [name: string, table?: string],
  draw: Card<ThreadSums>["draw"],
  isWide = true,
): Card<ThreadSums> => ({
  title,
  isWide,
  draw,
  command: (scope) => [...commandFor(name, scope), ...options({ table })],
});

export const threadStatistic: Statistic<ThreadSums> = {
  endpoint: "range_threads",
  appliesTo: (run) => run.has_states,
  cards: [
    cardOf("Thread states", ["waits"], drawStates, false),
    cardOf("Messages", ["waits", "messages"], drawMatrix, false),
    cardOf("Locks", ["locks"], drawLocks),
    cardOf("Waits", ["waits", "waits"], drawWaits),
    cardOf("Parallel regions", ["waits", "regions"], drawRegions),
    cardOf("Late senders", ["waits", "late_senders"], drawLateSenders),
    cardOf("Critical path", ["waits", "critical_path"], drawCriticalPath),
    cardOf("Heap", ["heap"], drawHeap),
  ],
};
