// What the endpoint "races" answers. docs/database.md defines the keys; a flag may be a number.
import type { Excerpts, Place } from "../../parts/source";

export interface Frame extends Place {
  function: string | null;
  module: string | null;
  /** A race's frames have an address, and a deadlock's `where`. */
  address?: string;
  where?: string | null;
}

export interface Access extends Place {
  side: number;
  kind: string | null;
  size: number | null;
  thread: number | null;
  thread_name: string | null;
  exact: number;
  source: string | null;
}

export interface Race {
  id: number;
  variable: string;
  storage: string;
  declared_file: string | null;
  declared_line: number | null;
  kind: string;
  count: number;
  doubt: string | null;
  suppression: string | null;
  accesses: Access[];
  frames: (Frame & { stack: string })[];
}

export interface Problem extends Place {
  kind: string;
  message: string;
  count: number;
}

export interface Check {
  command: string;
  tool: string;
  complete: number;
  flaw: string | null;
  race_count: number;
  doubtful_count: number;
  races: Race[];
  problems: Problem[];
}

export interface Step {
  who: string;
  /** Null where another thread waits for this one to end. */
  holds: string | null;
  wants: string;
  stack: Frame[];
  held_stack: Frame[];
}

export interface Deadlock {
  deadlock: number;
  kind: "actual" | "potential";
  steps: Step[];
}

export interface Run {
  /** Only in a database, which has no `sources`. */
  run?: string;
  file: string;
  command: string;
  complete: boolean | number;
  incomplete_because?: string;
  not_observable: string[];
  all_orders_searched: boolean | number;
  deadlock_count: number;
  deadlocks: Deadlock[];
  sources?: Excerpts;
}

export interface Races {
  checks: Check[];
  runs: Run[];
}
