// The Processes view: a run's tree of processes, as `info` gives it, and the way into each.
import type { RunProcesses, ShownProcess, ShownRun } from "hotloop/results";
import { ask } from "../../core/ask";
import { type Child, el, fill } from "../../core/dom";
import * as format from "../../core/format";
import { processesOf, runOf, viewCommand, wordsFor } from "../../core/inputs";
import { type State, go, link, numberIn, state } from "../../core/state";
import type { Context, Mounted, View } from "../../core/view";
import { button, card, commandLine, facts, notice, withOptions } from "../../parts/pieces";
import { tiles } from "../../parts/tiles";
import { type Scene, chart, commandOf, nameOf, processTable, programTable } from "./parts";
import { inTreeOrder } from "./tree";
import "./processes.css";

const COLOURS = 8;
const WAYS = ["timeline", "statistics", "loop", "accuracy", "findings"];

function waysInto(process: ShownProcess, scene: Scene, context: Context): Child {
  const { views, session } = context;
  const input = scene.inputOf(process)?.number;
  if (input === undefined)
    return [
      notice("This report does not hold this process. With the files at hand, run:"),
      commandLine(viewCommand(session)),
    ];
  const ways = views
    .filter(({ name }) => WAYS.includes(name))
    .map(({ name, title }) =>
      el("a", { href: link({ view: name, input, program: null }) }, `${title} →`),
    );
  const busiest = context.input.run;
  const beside = link({ view: "compare", input, before: busiest, after: input, program: null });
  const compare = input !== busiest && el("a", { href: beside }, "Compare with the busiest →");
  return el("p", { class: "toolbar" }, ways, compare);
}

function processCard(process: ShownProcess, scene: Scene, context: Context): HTMLElement {
  const { count, share } = format;
  return card(
    `Process ${nameOf(process)}`,
    el("span", { class: "muted" }, format.fileName(process.trace)),
    waysInto(process, scene, context),
    facts([
      ["Instructions", `${count(process.instructions)}, ${share(process.share)} of the run`],
      ["Branches", count(process.branches)],
      ["Process id", process.pid ?? "–"],
      ["Ending", process.ending ?? "the file is cut short"],
      ["Command", el("code", {}, withOptions(commandOf(process)))],
    ]),
  );
}

function runCard(run: ShownRun, answer: RunProcesses, icicle: HTMLElement): HTMLElement {
  const { count, shellCommand } = format;
  return card(
    el("code", {}, shellCommand(answer.command)),
    el("span", { class: "muted" }, answer.ending),
    tiles([
      ["Processes", count(answer.processes.length), "One for each fork, and one for each exec"],
      ["Programs", count(answer.programs.length), "Known by their file names"],
      ["Instructions", count(answer.instructions), "Of all the processes"],
      ["Branches", count(answer.branches), "Of all the processes"],
    ]),
    icicle,
    el(
      "p",
      { class: "muted" },
      "Each process lies under its parent, as wide as its instructions with its descendants'. ",
      "The solid part is its own.",
    ),
    commandLine(shellCommand(["hotloop", "info", ...wordsFor(run)])),
  );
}

function show(context: Context, run: ShownRun, answer: RunProcesses): Mounted {
  const nodes = inTreeOrder(answer.processes);
  const inputs = new Map(processesOf(context.session, run).map((each) => [each.process, each]));
  const ranks = new Map(answer.programs.map(({ program }, rank) => [program, rank]));

  function colourOf(program: string | null): string {
    const rank = ranks.get(program) ?? COLOURS;
    return rank < COLOURS ? `var(--series-${rank})` : "var(--other)";
  }

  /** `process` is in the link only for one that has no input. */
  function select({ process }: ShownProcess): void {
    const input = inputs.get(process)?.number;
    go(input === undefined ? { process } : { input, process: null, program: state().program });
  }

  function update(given: State): void {
    const wanted = given.process ?? context.session.inputs[numberIn(given, "input") ?? 0]?.process;
    const scene: Scene = {
      selected: answer.processes.find(({ process }) => process === wanted),
      program: ranks.has(given.program ?? null) ? given.program : undefined,
      inputOf: ({ process }) => inputs.get(process),
      colourOf,
      select,
    };
    const held = `${format.count(inputs.size)} of ${format.plural(run.processes, "process", "processes")}`;
    const side = [
      scene.selected && processCard(scene.selected, scene, context),
      card("Programs", null, programTable(answer.programs, scene)),
    ];
    const list = card(
      scene.program ? `The processes of ${scene.program}` : "Process tree",
      scene.program && button("Show all", () => go({ program: null })),
      inputs.size < run.processes && notice(`This report holds the heaviest ${held}.`),
      processTable(nodes, scene),
    );
    fill(
      context.root,
      runCard(run, answer, chart(nodes, scene)),
      el("div", { class: "lists" }, el("div", { class: "stack" }, side), list),
    );
  }

  const showAll = (): void => go({ program: null });
  return { update, shortcuts: [{ keys: ["Escape"], help: "Show all programs", run: showAll }] };
}

export const processesView: View = {
  name: "processes",
  title: "Processes",
  accepts: ["trace"],
  fits: ({ run }) => run !== undefined,
  optional: true,
  subject: ({ run }) => run,
  ownKeys: ["program", "process"],
  empty: { message: "No run of several processes is open.", commands: [] },
  async mount(context) {
    const run = runOf(context.session, context.input);
    if (!run) throw new Error(`${context.input.path} is one process.`);
    return show(context, run, await ask<RunProcesses>("processes", { input: run.input }));
  },
};
