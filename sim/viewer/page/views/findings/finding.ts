// One finding: its evidence, its source, what to try, and the way to its place in another view.
import { type Child, el } from "../../core/dom";
import * as format from "../../core/format";
import { operand, sourceOptions, wordsFor } from "../../core/inputs";
import type { Context, View } from "../../core/view";
import { badge } from "../../parts/badge";
import { bar, commandLine, notice, withOptions } from "../../parts/pieces";
import { sourceAround, storedSource } from "../../parts/source";
import type { Found } from "./ranking";

/** Why the trace's views cannot have a stored finding's figures, if they cannot. */
function outdatedBy({ stored }: Found): string | undefined {
  if (stored?.other_recording) return "The trace has been recorded again since this was stored.";
  if (stored?.other_version)
    return "Another version of hotloop stored this, and may count differently.";
  return undefined;
}

/** The findings of an open trace are in the list already. */
function wayToFresh({ subject, subject_input: open }: Found): Child {
  const words = ["hotloop", "view", operand(subject), "--link", "#view=findings"];
  return open === null && commandLine(format.shellCommand(words));
}

/** A detector is judged on one process, even in a run of several. */
function scopeOf({ stored }: Found, view: View): string | undefined {
  if (stored?.window)
    return `Its figures are of the window ${stored.window}; the other views show the whole trace.`;
  if (stored && stored.processes > 1 && view.name !== "accuracy")
    return `Its figures are of all ${format.count(stored.processes)} processes of its run; the other views show one at a time.`;
  return undefined;
}

/** The way to its figures, and what sets them apart from those that the way leads to. */
function wayTo(found: Found, context: Context): Child {
  const name = new URLSearchParams(found.link.slice(1)).get("view");
  const view = context.views.find((each) => each.name === name);
  if (!view || view.name === "findings") return null;
  // A view that reads the database shows what was stored.
  if (view.accepts.includes("database")) return linkTo(view, found, context);
  const [outdated, scope] = [outdatedBy(found), scopeOf(found, view)];
  if (outdated)
    return [notice(outdated, " Only the trace itself has the present figures."), wayToFresh(found)];
  return [scope && notice(scope), linkTo(view, found, context)];
}

/** The link leads to the finding's subject if its view takes that, and else to where it was found. */
function linkTo(view: View, found: Found, { session }: Context): Child {
  const state = new URLSearchParams(found.link.slice(1));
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
    wayTo(found, context),
  );
  const source = sourceAround(found.sources, found) || storedSource(found.source, found);
  return el("li", { class: "card finding", "data-rule": rule }, weight, words, source);
}
