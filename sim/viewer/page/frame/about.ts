// The overlay that says what is being looked at, and what a report left out.
import type { Input, Session } from "hotloop/results";
import { isReport, reportNotes } from "../core/ask";
import { type Child, el } from "../core/dom";
import * as format from "../core/format";
import { commandLine, facts } from "../parts/pieces";
import { showDialog } from "./keys";

export function summaryOf({ kind, branches, flaw }: Input): string {
  if (kind === "dump") return "table dump";
  if (kind !== "trace") return kind === "events" ? "thread events" : "results database";
  return `${format.compact(branches)} branches${flaw ? ", incomplete" : ""}`;
}

function describe(input: Input): Child {
  const notes = reportNotes.filter((note) => note.input === input.number);
  const rows: [string, Child][] = [["Holds", summaryOf(input)]];
  if (input.command?.length)
    rows.push(["Program", el("code", {}, format.shellCommand(input.command))]);
  if (input.flaw) rows.push(["Incomplete", input.flaw]);
  for (const { text, failed } of notes) rows.push([failed ? `No ${failed}` : "Bounded", text]);
  return [el("h3", {}, input.path), facts(rows)];
}

export function showAbout({ version, config, inputs }: Session): void {
  const paths = inputs.flatMap((input) => input.paths);
  const options = inputs.find(({ kind }) => kind === "dump")?.options ?? [];
  showDialog(
    isReport ? "About this report" : "About these files",
    inputs.map(describe),
    reportNotes.filter(({ input }) => input === null).map(({ text }) => el("p", {}, text)),
    el("h3", {}, isReport ? "The same without bounds" : "This view"),
    commandLine(format.shellCommand(["hotloop", "view", ...paths, ...options, "--set", config])),
    el("p", { class: "muted" }, `hotloop ${version}`),
  );
}
