// The races and deadlocks of all inputs as one list, gravest first.
import { type Changes, type State } from "../../core/state";
import type { Severity } from "../../parts/badge";
import { placeName } from "../../parts/source";
import type { Check, RacesOfInput, Run } from "./answers";
import { deadlockCard, raceCard, whereIs } from "./details";
import { checkName, runName } from "./origins";

const KINDS = ["deadlock", "race", "potential deadlock", "doubtful race"] as const;

export interface Hazard {
  kind: (typeof KINDS)[number];
  /** The variable, or the locks. */
  subject: string;
  places: string[];
  /** The run's file, or the command that was checked. */
  origin: string;
  /** What selects it in a link. */
  keys: { input: number; race?: number; deadlock?: number; run?: string };
  draw: () => HTMLElement;
}

export const severityOf = ({ kind }: Hazard): Severity =>
  kind === "doubtful race" ? "hint" : kind === "potential deadlock" ? "warning" : "error";

function racesOf(check: Check, input: number, origin: string): Hazard[] {
  return check.races.map((race) => ({
    kind: race.doubt ? "doubtful race" : "race",
    subject: race.variable,
    places: race.accesses.map(placeName).filter(Boolean),
    origin,
    keys: { input, race: race.id },
    draw: () => raceCard(race, check),
  }));
}

function deadlocksOf(run: Run, input: number, origin: string): Hazard[] {
  return run.deadlocks.map((deadlock) => ({
    kind: deadlock.kind === "actual" ? "deadlock" : "potential deadlock",
    subject: deadlock.steps.map(({ wants }) => wants).join(", "),
    places: deadlock.steps.flatMap(({ stack }) => stack.slice(0, 1).map(whereIs)),
    origin,
    keys: { input, deadlock: deadlock.deadlock, run: run.run },
    draw: () => deadlockCard(deadlock, run),
  }));
}

export function hazardsOf(answers: RacesOfInput[]): Hazard[] {
  const allRuns = answers.flatMap(({ runs }) => runs);
  const allChecks = answers.flatMap(({ checks }) => checks);
  const all = answers.flatMap(({ checks, runs, input }) => [
    ...runs.flatMap((run) => deadlocksOf(run, input, runName(run, allRuns))),
    ...checks.flatMap((check) => racesOf(check, input, checkName(check, allChecks))),
  ]);
  return all.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

export const stepTo = ({ keys }: Hazard): Changes => ({
  race: null,
  deadlock: null,
  ...keys,
  run: keys.run,
});

export function isNamedBy({ keys }: Hazard, state: State): boolean {
  return Object.entries(keys).every(([key, value]) => value == null || state[key] === `${value}`);
}
