// One finding: its evidence, its source, what to try, and the way to its place in another view.
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { operand, sourceOptions, wordsFor } from "../../core/inputs";
import type { Context } from "../../core/view";
import { badge } from "../../parts/badge";
import { bar, commandLine, notice, withOptions } from "../../parts/pieces";
import { sourceAround, storedSource } from "../../parts/source";
import type { Found } from "./ranking";

/** The link leads to the finding's subject if its view takes that, and else to where it was found. */
function wayTo(found: Found, { session, views }: Context): Child {
  const state = new URLSearchParams(found.link.slice(1));
  const view = views.find(({ name }) => name === state.get("view"));
  if (!view || view.name === "findings") return null;
  const input = [found.subject_input, found.input]
    .map((number) => session.inputs[number ?? -1])
    .find((each) => each && view.accepts.includes(each.kind));
  const detector = view.name === "accuracy" && found.detector ? ["--set", found.detector] : [];
  if (!input || detector.length) {
    const open = session.inputs[found.subject_input ?? -1];
    const subject = open
      ? [...wordsFor(open), ...sourceOptions(session)]
      : [operand(found.subject)];
    return commandLine(
      format.shellCommand(["hotloop", "view", ...subject, ...detector, "--link", found.link]),
    );
  }
  state.set("input", String(input.number));
  return el("a", { class: "way", href: `#${state.toString()}` }, `Show in ${view.title} →`);
}

/** The path of the file that it is about: as it was given, if that file is open. */
export const subjectOf = (found: Found, { session }: Context): string =>
  session.inputs[found.subject_input ?? -1]?.path ?? found.subject;

function placeOf(found: Found, file: string): Child {
  const name = found.function !== found.where && found.function;
  const place = [name, found.where].filter(Boolean).join(" at ");
  return [place && `${place} · `, file];
}

export function drawFinding(found: Found, file: string, context: Context): HTMLElement {
  const { severity, share, rule } = found;
  const weight = el(
    "div",
    { class: "weight" },
    badge(severity),
    share !== null &&
      el("span", { title: "Its share of the run" }, bar(share, format.share(share))),
  );
  const words = el(
    "div",
    { class: "words" },
    el("h2", {}, found.title),
    el("p", { class: "muted" }, placeOf(found, file), ` · ${rule}`),
    found.evidence && el("p", {}, found.evidence),
    found.advice && el("p", {}, el("strong", {}, "Try: "), withOptions(found.advice)),
    found.window &&
      notice(
        `Its figures are of the window ${found.window}; the other views show the whole trace.`,
      ),
    wayTo(found, context),
  );
  const source = sourceAround(found.sources, found) || storedSource(found.source, found);
  return el("li", { class: "card finding", "data-rule": rule }, weight, words, source);
}
