// The menus in the top bar that choose a file, and one of its processes.
import type { Input, Session } from "hotloop/results";
import { type Child, el } from "../core/dom";
import { fileName } from "../core/format";
import { fileOf, filesOf, pathOf, processName, processesOf, runOf } from "../core/inputs";
import { menu } from "../parts/pieces";
import { summaryOf } from "./about";

type Choose = (input: Input | undefined) => void;

/** `files` has one input for each. */
export function filePicker(session: Session, files: Input[], input: Input, choose: Choose): Child {
  const path = pathOf(session, input);
  if (files.length < 2) return el("strong", { title: path }, fileName(path));
  const names = filesOf(session).map((each) => fileName(pathOf(session, each)));
  const choices = files.map((each) => {
    const name = fileName(pathOf(session, each));
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    return [String(fileOf(each)), isShared ? pathOf(session, each) : name] as const;
  });
  return menu("File", choices, String(fileOf(input)), (number) =>
    choose(files.find((each) => fileOf(each) === Number(number))),
  );
}

export function processPicker(session: Session, input: Input, choose: Choose): Child {
  const run = runOf(session, input);
  if (!run) return null;
  const choices = processesOf(session, run).map(
    (each) => [String(each.number), processName(each)] as const,
  );
  return menu("Process", choices, String(input.number), (number) =>
    choose(session.inputs[Number(number)]),
  );
}

/** A process's menu takes the room of this. */
export const summary = (input: Input): Child =>
  input.run === undefined && el("span", { class: "muted" }, summaryOf(input));
