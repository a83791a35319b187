// The Findings view: what `diagnose` finds in all the inputs, worst first.
import type { FindingsAnswer, Input, Session } from "hotloop/results";
import { busyWith } from "../../core/ask";
import { type Child, el, fill } from "../../core/dom";
import { replace } from "../../core/focus";
import * as format from "../../core/format";
import { detectorOptions, filesOf, processName, runOf, wordsFor } from "../../core/inputs";
import { go, state } from "../../core/state";
import type { Context, Mounted, View } from "../../core/view";
import { commandLine, emptyState, menu, notice } from "../../parts/pieces";
import { askInTurns } from "../timeline/requests";
import { type Found, ranked } from "./ranking";
import { drawFinding, subjectOf } from "./finding";
import "./findings.css";

const GATHER = [
  "hotloop record -o run.hlt -- PROGRAM",
  "hotloop threads -o run.hle -- PROGRAM",
  "hotloop races --db races.db -- PROGRAM",
];

function notesOf({ notes, findings, finding_count: all }: FindingsAnswer, file: string): Child {
  const { count } = format;
  const bounded = `Only ${count(findings.length)} of ${count(all)} findings are shown: the first of each rule.`;
  const texts = [...notes.map(({ note }) => note), ...(findings.length < all ? [bounded] : [])];
  return texts.map((text) => notice(`${file}: ${text}`));
}

const without = (...notes: string[]): FindingsAnswer => ({
  complete: false,
  several_processes: false,
  notes: notes.map((note) => ({ input: "", note })),
  finding_count: 0,
  findings: [],
  sources: {},
});

function nothingFound(answers: FindingsAnswer[]): HTMLElement {
  const message = answers.some(({ notes }) => notes.length)
    ? "No rule fired on what could be judged; the notes above say what could not."
    : "No rule fired.";
  return emptyState(`${message} Each of these gathers facts of another kind.`, ...GATHER);
}

function progressOf(
  [next, ...later]: Input[],
  percent: Child,
  nameOf: (path: string) => string,
): Child {
  if (!next) return null;
  const more = later.length > 0 && `, and then ${format.plural(later.length, "more file")}`;
  return el("p", { class: "waiting", role: "status" }, `Judging ${nameOf(next.path)}`, more, "…");
}

function otherProcesses(input: Input, session: Session): Child {
  const run = runOf(session, input);
  if (!run) return null;
  const all = format.plural(run.processes, "process", "processes");
  const offer = (text: string, words: string[]): Child => [
    el("p", { class: "muted" }, text),
    commandLine(
      format.shellCommand(["hotloop", "diagnose", ...words, ...detectorOptions(session)]),
    ),
  ];
  const only = `Of the ${all} of ${run.path}, only ${processName(input)} is judged here, with shares of its own instructions:`;
  return [
    offer(only, wordsFor(input)),
    offer("This judges them all, with shares of them all together:", wordsFor(run)),
  ];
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

function mount(context: Context): Mounted {
  const { root, session, signal } = context;
  const answers = session.inputs.map(() => without());
  const files = filesOf(session, context.input);
  const waiting = [...files].sort((a, b) => (a.branches ?? 0) - (b.branches ?? 0));

  const percent = el("span");

  function update(): void {
    const all = ranked(answers);
    const rule = all.find((found) => found.rule === state().rule)?.rule;
    const shown = all.filter((found) => !rule || found.rule === rule);
    const paths = [
      ...new Set([
        ...files.map(({ path }) => path),
        ...all.map((found) => subjectOf(found, context)),
      ]),
    ];
    const nameOf = (path: string): string => format.distinctName(path, paths);
    const items = shown.map((found) =>
      drawFinding(found, nameOf(subjectOf(found, context)), context),
    );
    replace(
      root,
      progressOf(waiting, percent, nameOf),
      answers.map((answer, input) => notesOf(answer, nameOf(session.inputs[input]?.path ?? ""))),
      all.length
        ? [toolbar(all, rule), el("ol", { class: "stack" }, items)]
        : !waiting.length && nothingFound(answers),
      files.map((input) => otherProcesses(input, session)),
    );
  }

  /** One at a time and the shortest first, so that findings appear soon. */
  async function judge(): Promise<void> {
    for (let next; (next = waiting[0]) && !signal.aborted;) {
      const answer = await askInTurns<FindingsAnswer>(
        "findings",
        { input: next.number },
        () => signal.aborted,
        (done) => fill(percent, ` ${Math.floor(100 * done)}%`),
      ).catch(({ message }: Error) => without(`It could not be judged. ${message}`));
      if (!answer) return;
      answers[next.number] = answer;
      fill(percent);
      waiting.shift();
      update();
    }
  }

  function turn({ key }: KeyboardEvent): void {
    const ways = [...root.querySelectorAll<HTMLElement>(".way")];
    const at = ways.findIndex((way) => way === document.activeElement);
    ways[Math.max(0, at + (key === "j" ? 1 : -1))]?.focus();
  }

  void busyWith(judge());
  const help = "Next or previous finding; Enter follows its link";
  return { update, shortcuts: [{ keys: ["j", "k"], help, run: turn }] };
}

export const findingsView: View = {
  name: "findings",
  title: "Findings",
  accepts: ["trace", "events", "database", "dump"],
  takesAll: true,
  empty: { message: "No file is open to diagnose.", commands: GATHER },
  mount,
};
