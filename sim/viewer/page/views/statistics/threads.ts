// The cards about threads: their states, their waits, locks and the heap.
import type { HeapSite, Lock, Site, ThreadTimes, Wait } from "hotloop/results";
import { isReport } from "../../core/ask";
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { go } from "../../core/state";
import { facts, legend, notice, swatch } from "../../parts/pieces";
import { type Column, table } from "../../parts/table";
import { withTooltip } from "../../parts/tooltip";
import { placeOf, stateName } from "../timeline/names";
import { stateColour } from "../timeline/palette";
import { type Filters, passes } from "../timeline/scene";
import { drawMatrix } from "./matrix";
import { type CardScope, type Statistic, operand, options, total } from "./statistic";
import { STATES, type ThreadSums, sumStretches } from "./thread_sums";

const placeOfSite = (site: Site): string =>
  site.function ? placeOf({ ...site, label: site.function }) : "unknown";

const sitePasses = (filters: Filters, site: Site): boolean =>
  passes({ ...filters, loop: undefined }, { label: site.function, module: site.module });

const isTimed = ({ run }: CardScope): boolean => run.clock === "nanoseconds";

function commandFor(name: string, scope: CardScope): string[] {
  const { run, range, filters } = scope;
  const row = isReport ? undefined : run.rows.find(({ id }) => id === filters.thread);
  const time = (value: number): string => (isTimed(scope) ? `${value / 1e6}ms` : String(value));
  const window = {
    from: range.from > 0 && time(range.from),
    to: range.to < run.length && time(range.to),
    rank: row?.rank?.toString(),
    thread: row?.thread,
  };
  return [name, operand(run), ...options(window)];
}

function timeColumn<Row>(heading: string, value: (row: Row) => number | null): Column<Row> {
  return { heading, value, numeric: true, show: (row) => format.seconds(value(row)) };
}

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
  const rows = chosen.flatMap(({ label }) => sums.threads.find(({ who }) => who === label) ?? []);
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
  const sumsByState = STATES.map(
    (state) => [state, total(rows, (row) => row[`${state}_seconds`])] as const,
  );
  const select = ({ who }: ThreadTimes): void => go({ thread: filters.thread ? null : who });
  return [
    blindSpots(sums),
    table({ name: "threads", columns, rows, limit: limit + 4, select }),
    legend(
      sumsByState
        .filter(([, seconds]) => seconds > 0)
        .map(([state, seconds]) => [
          stateColour(state),
          [stateName(state), " ", el("span", { class: "muted" }, format.seconds(seconds))],
        ]),
    ),
  ];
}

function drawWaits({ waits }: ThreadSums, scope: CardScope): Child {
  if (!isTimed(scope)) return null;
  const rows = waits.filter((wait) => sitePasses(scope.filters, wait));
  const columns: Column<Wait>[] = [
    {
      heading: "for",
      value: (wait) => wait.object,
      show: (wait) => [swatch(stateColour(wait.state)), wait.object ?? stateName(wait.state)],
    },
    { heading: "in", wide: true, value: placeOfSite },
    { heading: "waits", value: (wait) => wait.waits },
    timeColumn("time", (wait) => wait.seconds),
  ];
  return rows.length
    ? table({ name: "waits", columns, rows, limit: scope.limit })
    : el("p", { class: "muted" }, "No wait was seen here.");
}

function drawLocks(sums: ThreadSums, scope: CardScope): Child {
  const rows = sums.locks.filter(
    ({ holders }) => !holders.length || holders.some((site) => sitePasses(scope.filters, site)),
  );
  const times: Column<Lock>[] = isTimed(scope)
    ? [
        timeColumn("held", (lock) => lock.held_seconds),
        timeColumn("waited", (lock) => lock.wait_seconds),
      ]
    : [{ heading: "instructions held", value: (lock) => lock.held_instructions }];
  const columns: Column<Lock>[] = [
    { heading: "lock", wide: true, value: ({ name }) => name },
    { heading: "taken", value: ({ acquisitions }) => acquisitions },
    ...times,
  ];
  if (!sums.acquisitions && !rows.length)
    return nothingSeen(
      sums,
      sums.acquisitions,
      "No lock was seen to be taken.",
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
    rows.length > 0 && table({ name: "locks", columns, rows, limit: scope.limit }),
  ];
}

function drawHeap(sums: ThreadSums, { filters, limit }: CardScope): Child {
  const { heap } = sums;
  if (!heap.allocations && !heap.peak_bytes)
    return nothingSeen(
      sums,
      heap.allocations,
      "No allocation was seen.",
      "Its heap is not observable.",
    );
  const rows = heap.sites.filter((site) => sitePasses(filters, site));
  const columns: Column<HeapSite>[] = [
    { heading: "allocated in", wide: true, value: placeOfSite },
    { heading: "allocations", value: (site) => site.allocations },
    { heading: "bytes", value: (site) => site.bytes },
    { heading: "peak", value: (site) => site.peak_bytes },
  ];
  const made = `${format.plural(heap.allocations ?? 0, "allocation")}, ${format.plural(heap.bytes ?? 0, "byte")} in all`;
  return [
    el("p", { class: "summary" }, `${made}; at most ${format.bytes(heap.peak_bytes ?? 0)} in use.`),
    rows.length > 0 && table({ name: "heap", columns, rows, limit }),
  ];
}

export const threadStatistic: Statistic<ThreadSums> = {
  endpoint: "range_threads",
  appliesTo: (run) => run.has_states,
  sum: sumStretches,
  cards: [
    {
      title: "Thread states",
      knowsThreads: true,
      draw: drawStates,
      command: (scope) => commandFor("waits", scope),
    },
    { title: "Messages", draw: drawMatrix, command: (scope) => commandFor("waits", scope) },
    { title: "Locks", draw: drawLocks, command: (scope) => commandFor("locks", scope) },
    {
      title: "Waits",
      isWide: true,
      draw: drawWaits,
      command: (scope) => commandFor("waits", scope),
    },
    { title: "Heap", isWide: true, draw: drawHeap, command: (scope) => commandFor("heap", scope) },
  ],
};
