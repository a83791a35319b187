// What was looked for, and how far that can be trusted. Only a whole search may say "none".
import { type Child, el } from "../../core/dom";
import { count, plural } from "../../core/format";
import { card, commandLine, notice, withOptions } from "../../parts/pieces";
import type { Check, Run } from "./answers";
import { checkName, runName } from "./origins";

export const FIND_RACES = "hotloop races --db races.db -- PROGRAM";
export const FIND_DEADLOCKS = "hotloop threads -o run.hle -- PROGRAM";

const TOOLS: Record<string, string> = { helgrind: "Helgrind", drd: "DRD" };

export const toolOf = ({ tool }: Check): string =>
  Object.hasOwn(TOOLS, tool) ? `${TOOLS[tool]}` : tool || "Valgrind";

function verdict(noun: string, found: number, listed: number, doubts: string[]): string {
  if (!found) return doubts.length ? `Not known whether there are ${noun}s` : `No ${noun}s`;
  const bounded = listed < found ? ` (the first ${count(listed)} are listed)` : "";
  return `${doubts.length ? "At least " : ""}${plural(found, noun)}${bounded}`;
}

function search(said: string, how: string, command: string, doubts: string[]): HTMLElement {
  const line = [el("strong", {}, said), el("span", { class: "muted" }, ` · ${how} `)];
  return el(
    "div",
    { class: "search" },
    el("p", {}, line, el("code", {}, withOptions(command))),
    doubts.map((doubt) => notice(doubt)),
  );
}

function doubtsOf({ complete, flaw, exit_status: status }: Check): string[] {
  if (!complete) return [`Incomplete: ${flaw ?? "the check did not end"}.`];
  return status ? [`The program failed with status ${status}.`] : [];
}

function ofCheck(check: Check, all: Check[]): HTMLElement {
  const doubts = doubtsOf(check);
  const names = check.suppressed.filter(({ shipped }) => !shipped).map(({ name }) => name);
  const hidden = check.hidden ? [`Suppressed: ${names.join(", ")}.`] : [];
  const doubtful = check.doubtful_count ? `, ${count(check.doubtful_count)} doubtful` : "";
  const said = verdict("race", check.race_count, check.races.length, doubts) + doubtful;
  const besides = check.hidden ? `, apart from ${plural(check.hidden, "suppressed report")}` : "";
  return search(said + besides, `${toolOf(check)} on`, checkName(check, all), [
    ...doubts,
    ...hidden,
  ]);
}

function ofRun(run: Run, all: Run[]): HTMLElement {
  const doubts = [
    ...(run.complete ? [] : [`Incomplete: ${run.incomplete_because ?? "the run was cut short"}.`]),
    ...run.not_observable.map((what) => `Not observable: ${what}.`),
    ...(run.all_orders_searched ? [] : ["There were too many orders of locks to try them all."]),
  ];
  const { deadlock_count: found, potential_count: potential } = run;
  const noun = found && potential === found ? "potential deadlock" : "deadlock";
  const mixed = potential && potential < found ? `, ${count(potential)} potential` : "";
  const said = verdict(noun, found, run.deadlocks.length, doubts) + mixed;
  return search(said, `${runName(run, all)} of`, run.command, doubts);
}

function notSought(what: string, command: string): Child {
  const said = el("p", {}, el("strong", {}, `${what} were not looked for`));
  return el("div", { class: "search" }, said, commandLine(command));
}

export function searchesCard(checks: Check[], runs: Run[]): HTMLElement {
  const halves = [
    checks.length ? checks.map((check) => ofCheck(check, checks)) : notSought("Races", FIND_RACES),
    runs.length ? runs.map((run) => ofRun(run, runs)) : notSought("Deadlocks", FIND_DEADLOCKS),
  ].map((half) => el("div", { class: "stack" }, half));
  return card("What was checked", null, el("div", { class: "columns" }, halves));
}
