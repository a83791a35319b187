// What the endpoint "range_threads" answers: parts of the JSON of `waits`, `locks` and `heap`.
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

/** Null on the instruction clock, and where the kernel did not tell. */
type Seconds = number | null;

export interface CodeSite {
  function: string | null;
  module: string | null;
  where: string | null;
}

export type Thread = Record<`${(typeof STATES)[number]}_seconds`, Seconds> & {
  who: string;
  seconds: Seconds;
};

export interface Wait extends CodeSite {
  state: string;
  object: string | null;
  waits: number;
  seconds: Seconds;
}

export interface Lock {
  lock: number;
  name: string;
  acquisitions: number;
  held_seconds: Seconds;
  held_instructions: number | null;
  wait_seconds: Seconds;
  holders: CodeSite[];
}

export interface Messages {
  sender: number;
  receiver: number;
  messages: number;
  bytes: number;
  late_seconds: Seconds;
}

export interface HeapUse {
  allocations: number;
  bytes: number;
  peak_bytes: number;
}

export interface ThreadSums {
  ranks: number;
  not_observable: string[];
  threads: Thread[];
  waits: Wait[];
  acquisitions: number;
  wait_seconds: Seconds;
  locks: Lock[];
  messages: Messages[];
  heap: HeapUse & { sites: (HeapUse & CodeSite)[] };
}

const siteOf = (site: CodeSite): unknown => [site.function, site.where];

function sumHeaps(heaps: ThreadSums["heap"][]): ThreadSums["heap"] {
  const peak = (uses: HeapUse[]): number => Math.max(0, ...uses.map((use) => use.peak_bytes));
  const all = heaps.flatMap(({ sites }) => sites);
  const sites = sumRows(all, siteOf, ["bytes", "allocations"]).map((site) => {
    const same = all.filter((each) => each.function === site.function && each.where === site.where);
    return { ...site, peak_bytes: peak(same) };
  });
  return {
    allocations: total(heaps, (heap) => heap.allocations),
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
    acquisitions: total(answers, (each) => each.acquisitions),
    wait_seconds: first?.wait_seconds === null ? null : total(answers, (each) => each.wait_seconds),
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
