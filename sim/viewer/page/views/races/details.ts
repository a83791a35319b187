// One race or one deadlock, with its stacks and source.
import { type Child, el } from "../../core/dom";
import { fileName, plural, shellCommand } from "../../core/format";
import { card, commandLine, facts, notice } from "../../parts/pieces";
import { type Excerpts, placeName, sourceAround, storedSource } from "../../parts/source";
import type { Access, Check, Deadlock, Frame, Race, Run, Step } from "./answers";
import { toolOf } from "./searches";

export function whereIs(frame: Frame): string {
  const inModule = [frame.module && fileName(frame.module), frame.address].filter(Boolean);
  return placeName(frame) || (frame.where ?? inModule.join(" "));
}

/** A frame whose source is known opens to show it, and the innermost is open. */
function stack(frames: Frame[], sources: Excerpts = {}): Child {
  const items = frames.map((frame, depth) => {
    const place = el("span", { class: "muted", title: frame.file }, whereIs(frame));
    const name = [el("code", {}, frame.function ?? "???"), " ", place];
    const source = sourceAround(sources, frame);
    const opening = source && el("details", { open: !depth }, el("summary", {}, name), source);
    return el("li", {}, opening || name);
  });
  if (!items.length) return el("p", { class: "muted" }, "No stack is known.");
  return el("ol", { class: "frames" }, items);
}

const part = (title: Child, ...content: Child[]): HTMLElement =>
  el("section", { class: "part" }, el("h3", {}, title), content);

/** Below the program's outermost frame there is only what starts every thread. */
function framesOf(race: Race, name: string): Frame[] {
  const frames = race.frames.filter((frame) => frame.stack === name);
  return frames.slice(0, frames.map(({ own }) => own).lastIndexOf(true) + 1 || frames.length);
}

function accessPart(race: Race, access: Access): HTMLElement {
  const { side, kind, size, thread, thread_name: name } = access;
  const title = [
    `${side === 1 ? "The" : "An earlier"} ${kind ?? "access"}`,
    size !== null && ` of ${plural(size, "byte")}`,
    thread !== null && ` by thread ${thread}`,
    name && ` (${name})`,
  ];
  const own = stack(framesOf(race, String(side)));
  if (access.exact) return part(title, storedSource(access.source, access), own);
  const muted = (text: string): Child => el("p", { class: "muted" }, text);
  const until = stack(framesOf(race, "until"));
  return part(title, muted("Its place is unknown. It came after"), own, muted("and before"), until);
}

export function raceCard(race: Race, check: Check): HTMLElement {
  const declared = placeName({ file: race.declared_file, line: race.declared_line });
  const allocation = framesOf(race, "allocation");
  const about = facts([
    ["Variable", [race.variable, race.storage !== "unknown" && `, ${race.storage}`]],
    ...(declared ? [[race.storage === "heap" ? "Allocated" : "Declared", declared] as const] : []),
    ["Caught", `${plural(race.count, "time")} by ${toolOf(check)}`],
  ]);
  const sides = race.accesses.map((access) => accessPart(race, access));
  return card(
    `${race.doubt ? "Doubtful race" : "Race"} on ${race.variable}`,
    null,
    race.doubt && notice(`Doubtful: ${race.doubt}.`),
    about,
    el("div", { class: "sides" }, sides),
    allocation.length > 0 && part("The block was allocated at", stack(allocation)),
    race.suppression &&
      el("details", {}, el("summary", {}, "Suppression"), commandLine(race.suppression.trim())),
  );
}

function stepPart({ who, holds, wants, stack: waits, held_stack }: Step, run: Run): HTMLElement {
  const lock = (name: string): Child => el("code", { class: "lock" }, name);
  return part(
    who,
    holds !== null && [el("p", {}, "holds ", lock(holds)), stack(held_stack, run.sources)],
    el("p", {}, holds === null ? "wants " : "and wants ", lock(wants)),
    stack(waits, run.sources),
  );
}

export function deadlockCard({ kind, steps }: Deadlock, run: Run): HTMLElement {
  const meaning =
    kind === "actual"
      ? "The program hung here. Each thread waits for the next, and the last for the first."
      : "The program did not hang here, but it will if these threads reach these lines together.";
  const parts = steps.map((step) => stepPart(step, run));
  return card(
    kind === "actual" ? "Deadlock" : "Potential deadlock",
    null,
    el("p", {}, meaning),
    el("div", { class: "sides" }, parts),
    !run.sources && [
      el("p", { class: "muted" }, "The run's own file has the source too:"),
      commandLine(shellCommand(["hotloop", "view", run.file])),
    ],
  );
}
