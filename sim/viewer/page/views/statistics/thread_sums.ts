// What the endpoint "range_threads" answers: parts of the JSON of `waits`, `locks` and `heap`.
import type * as results from "hotloop/results";
import { sumRows, total } from "./statistic";

export const STATES = [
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

/** The parts of the results whose figures are summed over a report's stretches. */
export interface ThreadSums
  extends
    Pick<results.ThreadRun, "ranks" | "not_observable">,
    Pick<results.WaitsPart, "waits">,
    Omit<results.LocksPart, "distinct_locks">,
    Pick<results.MessagesPart, "messages">,
    results.ThreadsPart {
  heap: Pick<results.Heap, "allocations" | "bytes" | "peak_bytes" | "sites">;
}

const siteOf = (site: results.Site): unknown => [site.function, site.where];

/** A figure is null where it could not be observed, and so is a sum of only those. */
const known = <Row>(rows: Row[], value: (row: Row) => number | null): number | null =>
  rows.length && rows.every((row) => value(row) === null) ? null : total(rows, value);

function sumHeaps(heaps: ThreadSums["heap"][]): ThreadSums["heap"] {
  const peak = (uses: Pick<results.HeapUse, "peak_bytes">[]): number =>
    Math.max(0, ...uses.map((use) => use.peak_bytes ?? 0));
  const all = heaps.flatMap(({ sites }) => sites);
  const sites = sumRows(all, siteOf, ["bytes", "allocations"]).map((site) => {
    const same = all.filter((each) => each.function === site.function && each.where === site.where);
    return { ...site, peak_bytes: peak(same) };
  });
  return {
    allocations: known(heaps, (heap) => heap.allocations),
    bytes: total(heaps, (heap) => heap.bytes),
    peak_bytes: peak(heaps),
    sites,
  };
}

export function sumStretches(answers: ThreadSums[]): ThreadSums {
  const all = <Row>(rows: (answer: ThreadSums) => Row[]): Row[] => answers.flatMap(rows);
  const times = STATES.map((state) => `${state}_seconds` as const);
  const [first] = answers;
  return {
    ranks: first?.ranks ?? 0,
    not_observable: first?.not_observable ?? [],
    threads: sumRows(
      all((each) => each.threads),
      ({ who }) => who,
      ["seconds", ...times],
    ),
    waits: sumRows(
      all((each) => each.waits),
      (wait) => [wait.state, wait.object, siteOf(wait)],
      ["seconds", "waits"],
    ),
    acquisitions: known(answers, (each) => each.acquisitions),
    wait_seconds: known(answers, (each) => each.wait_seconds),
    locks: sumRows(
      all((each) => each.locks),
      ({ lock }) => lock,
      ["wait_seconds", "acquisitions", "held_seconds", "held_instructions"],
    ),
    messages: sumRows(
      all((each) => each.messages),
      (pair) => [pair.sender, pair.receiver],
      ["bytes", "messages", "late_seconds"],
    ),
    heap: sumHeaps(answers.map(({ heap }) => heap)),
  };
}
