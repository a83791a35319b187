// The overlay that says what is being looked at, and what a report left out.
import type { Input, Session } from "hotloop/results";
import { isReport, reportNotes } from "../core/ask";
import { type Child, el } from "../core/dom";
import * as format from "../core/format";
import { fileOf, filesOf, pathOf, runOf, viewCommand } from "../core/inputs";
import { commandLine, facts } from "../parts/pieces";
import { showDialog } from "./keys";

export function summaryOf({ kind, branches, flaw }: Input): string {
  if (kind === "dump") return "table dump";
  if (kind !== "trace") return kind === "events" ? "thread events" : "results database";
  return `${format.compact(branches)} branches${flaw ? ", incomplete" : ""}`;
}

function describe(input: Input, session: Session): Child {
  const run = runOf(session, input);
  const holds = run ? format.plural(run.processes, "process", "processes") : summaryOf(input);
  const flaw = run ? run.flaw : input.flaw;
  const rows: [string, Child][] = [["Holds", holds]];
  if (input.command?.length)
    rows.push(["Program", el("code", {}, format.shellCommand(input.command))]);
  if (flaw) rows.push(["Incomplete", flaw]);
  for (const { text, failed, input: number } of reportNotes) {
    const about = session.inputs[number ?? -1];
    if (!about || fileOf(about) !== input.number) continue;
    const process = about !== input ? `, in process ${about.process}` : "";
    rows.push([(failed ? `No ${failed}` : "Bounded") + process, text]);
  }
  return [el("h3", {}, pathOf(session, input)), facts(rows)];
}

export function showAbout(session: Session): void {
  showDialog(
    isReport ? "About this report" : "About these files",
    filesOf(session).map((input) => describe(input, session)),
    reportNotes.filter(({ input }) => input === null).map(({ text }) => el("p", {}, text)),
    el("h3", {}, isReport ? "The same without bounds" : "This view"),
    commandLine(viewCommand(session)),
    el("p", { class: "muted" }, `hotloop ${session.version}`),
  );
}
