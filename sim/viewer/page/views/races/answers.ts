// What the endpoint "races" answers: rows of the database's tables, which docs/database.md defines.
import type * as results from "hotloop/results";
import type { Excerpts } from "../../parts/source";

/** A row as SQL gives it: without its lists, and with numbers for flags. */
type Stored<Row, Omitted extends keyof Row> = {
  [Key in Exclude<keyof Row, Omitted>]: Row[Key] extends boolean ? number : Row[Key];
};

/** A race's frames have an address, and a deadlock's `where`. */
export type Frame = Omit<results.Site, "where"> & Partial<results.RaceFrame & results.Site>;

export type Access = Stored<results.RaceAccess, "module" | "stack" | "until"> & { side: number };

export type Race = Stored<results.Race, "doubtful" | "accesses" | "allocation"> & {
  id: number;
  accesses: Access[];
  frames: (results.RaceFrame & { stack: string; own: boolean })[];
};

export type Problem = Stored<results.RaceProblem, "module" | "stack">;

export interface Check extends Stored<Pick<results.RaceCheck, "complete" | "flaw">, never> {
  command: string;
  tool: string;
  /** The next three are unknown in a database from release 0.1.0. */
  exit_status?: number | null;
  hidden?: number | null;
  suppressed: results.RaceCheck["suppressed"];
  race_count: number;
  doubtful_count: number;
  races: Race[];
  problems: Problem[];
}

export type Step = Pick<results.DeadlockStep, "who" | "holds" | "wants" | "stack" | "held_stack">;

export type Deadlock = Pick<results.Deadlock, "deadlock" | "kind"> & { steps: Step[] };

type Origin = Pick<results.ThreadRun, "file" | "command" | "incomplete_because" | "not_observable">;

export interface Run extends Origin {
  /** Only in a database, which has no `sources`, and has numbers for these two flags. */
  run?: string;
  complete: boolean | number;
  all_orders_searched: boolean | number;
  deadlock_count: number;
  potential_count: number;
  deadlocks: Deadlock[];
  sources?: Excerpts;
}

export interface Races {
  checks: Check[];
  runs: Run[];
}

export type RacesOfInput = Races & { input: number };
