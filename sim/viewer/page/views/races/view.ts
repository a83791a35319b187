// The Races view: the races and deadlocks in all the inputs, and what was not looked for.
import { ask } from "../../core/ask";
import { type Child, el, fill } from "../../core/dom";
import { filesOf } from "../../core/inputs";
import { type State, go } from "../../core/state";
import type { Mounted, View } from "../../core/view";
import { badge } from "../../parts/badge";
import { card, emptyState, notice } from "../../parts/pieces";
import { placeName } from "../../parts/source";
import { type Column, table } from "../../parts/table";
import type { Problem, Races, RacesOfInput } from "./answers";
import { type Hazard, severityOf, hazardsOf, isNamedBy, stepTo } from "./hazards";
import { FIND_DEADLOCKS, FIND_RACES, searchesCard } from "./searches";
import "./races.css";

const EMPTY = {
  message: "None of these files was checked for races or deadlocks. These commands look for them.",
  commands: [FIND_RACES, FIND_DEADLOCKS, "hotloop view races.db run.hle"],
};

function hazardTable(hazards: Hazard[], selected: Hazard): HTMLElement {
  const isMixed = hazards.some(({ origin }) => origin !== selected.origin);
  const where = ({ places, origin }: Hazard): string =>
    (isMixed ? `${origin}: ` : "") + [...new Set(places)].join(", ");
  const columns: Column<Hazard>[] = [
    { heading: "Kind", value: (h) => h.kind, show: (h) => badge(severityOf(h), h.kind) },
    {
      heading: "On",
      wide: true,
      value: (h) => `${h.subject} at ${where(h)}`,
      show: (h) => [h.subject, el("br"), el("span", { class: "muted" }, where(h))],
    },
  ];
  return table({
    name: "hazards",
    columns,
    rows: hazards,
    select: (hazard) => go(stepTo(hazard)),
    isSelected: (hazard) => hazard === selected,
  });
}

function problemsCard(rows: Problem[]): Child {
  const columns: Column<Problem>[] = [
    { heading: "Kind", value: ({ kind }) => kind },
    { heading: "Count", value: ({ count }) => count },
    { heading: "Where", value: placeName },
    { heading: "Message", wide: true, value: ({ message }) => message },
  ];
  const list = table({ name: "problems", columns, rows });
  return rows.length > 0 && card("Other complaints of the checker", null, list);
}

function show(root: HTMLElement, answers: RacesOfInput[], failures: Child): Mounted {
  const checks = answers.flatMap((answer) => answer.checks);
  const runs = answers.flatMap((answer) => answer.runs);
  if (!checks.length && !runs.length)
    return { update: () => fill(root, failures, emptyState(EMPTY.message, ...EMPTY.commands)) };
  const hazards = hazardsOf(answers);
  let selected: Hazard | undefined;

  function update(state: State): void {
    selected = hazards.find((hazard) => isNamedBy(hazard, state)) ?? hazards[0];
    const found = selected && [
      card("Found", null, hazardTable(hazards, selected)),
      selected.draw(),
    ];
    fill(
      root,
      failures,
      searchesCard(checks, runs),
      found && el("div", { class: "found" }, found),
      problemsCard(checks.flatMap(({ problems }) => problems)),
    );
  }

  function turn({ key }: KeyboardEvent): void {
    const next = selected && hazards[hazards.indexOf(selected) + (key === "j" ? 1 : -1)];
    if (next) go(stepTo(next));
  }

  return { update, shortcuts: [{ keys: ["j", "k"], help: "Next or previous one", run: turn }] };
}

export const racesView: View = {
  name: "races",
  title: "Races and deadlocks",
  accepts: ["trace", "events", "database"],
  takesAll: true,
  empty: EMPTY,
  async mount({ root, session, input }) {
    const failures: HTMLElement[] = [];
    const asked = filesOf(session, input)
      .filter(({ kind }) => kind !== "dump")
      .map(async ({ number, path }) => {
        const found = await ask<Races>("races", { input: number }).catch(({ message }: Error) => {
          failures.push(notice(`${path} is left out. ${message}`));
          return { checks: [], runs: [] };
        });
        return { ...found, input: number };
      });
    return show(root, await Promise.all(asked), failures);
  },
};
