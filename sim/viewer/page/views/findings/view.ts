// The Findings view: what `diagnose` finds in all the inputs, worst first.
import { ask } from "../../core/ask";
import { type Child, el, fill } from "../../core/dom";
import * as format from "../../core/format";
import { type State, go } from "../../core/state";
import type { Context, Mounted, View } from "../../core/view";
import { emptyState, menu, notice } from "../../parts/pieces";
import { type Diagnosis, type Found, ranked } from "./answers";
import { drawFinding } from "./finding";
import "./findings.css";

const GATHER = [
  "hotloop record -o run.hlt -- PROGRAM",
  "hotloop threads -o run.hle -- PROGRAM",
  "hotloop races --db races.db -- PROGRAM",
];

function notesOf({ notes, findings, finding_count: all }: Diagnosis, path: string): Child {
  const { count, fileName } = format;
  const bounded = `Only the first ${count(findings.length)} of ${count(all)} findings are shown.`;
  const texts = [...notes.map(({ note }) => note), ...(findings.length < all ? [bounded] : [])];
  return texts.map((text) => notice(`${fileName(path)}: ${text}`));
}

function nothingFound(answers: Diagnosis[]): HTMLElement {
  const message = answers.some(({ notes }) => notes.length)
    ? "No rule fired on what could be judged; the notes above say what could not."
    : "No rule fired.";
  return emptyState(`${message} Each of these gathers facts of another kind.`, ...GATHER);
}

function toolbar(all: Found[], rule: string | undefined): HTMLElement {
  const rules = [...new Set(all.map((found) => found.rule))].sort();
  return el(
    "div",
    { class: "toolbar" },
    el("h2", {}, format.plural(all.length, "finding")),
    el("span", { class: "muted" }, "errors first, then by their share of the run"),
    menu("Rule", [["", "all"], ...rules], rule, (chosen) => go({ rule: chosen })),
  );
}

function show(context: Context, answers: Diagnosis[]): Mounted {
  const { root, session } = context;
  const all = ranked(answers);

  function update({ rule: asked }: State): void {
    const rule = all.find((found) => found.rule === asked)?.rule;
    const shown = all.filter((found) => !rule || found.rule === rule);
    const items = shown.map((found) => drawFinding(found, context));
    fill(
      root,
      answers.map((answer, input) => notesOf(answer, session.inputs[input]?.path ?? "")),
      all.length
        ? [toolbar(all, rule), el("ol", { class: "stack" }, items)]
        : nothingFound(answers),
    );
  }

  function turn({ key }: KeyboardEvent): void {
    const ways = [...root.querySelectorAll<HTMLElement>(".way")];
    const at = ways.findIndex((way) => way === document.activeElement);
    ways[Math.max(0, at + (key === "j" ? 1 : -1))]?.focus();
  }

  const help = "Next or previous finding; Enter follows its link";
  return { update, shortcuts: [{ keys: ["j", "k"], help, run: turn }] };
}

export const findingsView: View = {
  name: "findings",
  title: "Findings",
  accepts: ["trace", "events", "database"],
  takesAll: true,
  empty: { message: "No file is open to diagnose.", commands: GATHER },
  async mount(context) {
    const asked = context.session.inputs.map(({ number }) =>
      ask<Diagnosis>("findings", { input: number }),
    );
    return show(context, await Promise.all(asked));
  },
};
