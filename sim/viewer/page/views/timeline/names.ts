// How loops, paths and states are named, and how they lead to the Loop view.
import type { LegendKey } from "hotloop/results";
import { type Child, el } from "../../core/dom";
import { type Changes, link } from "../../core/state";
import type { Place } from "./data";

const STATES = new Map([
  ["ready", "waiting for a processor"],
  ["blocked", "blocked in the kernel"],
  ["lock", "on a lock"],
  ["condition", "condition or semaphore"],
  ["join", "joining"],
  ["barrier", "at a barrier"],
  ["mpi", "in MPI"],
  ["idle", "idle in OpenMP"],
]);

const MOST_OUTCOMES = 10;

export const stateName = (state: string): string => STATES.get(state) ?? state;

const isPath = (key: LegendKey): boolean => key.outcomes !== undefined;

function outcomesOf(key: LegendKey): string {
  const all = key.outcomes ?? "";
  return all.length > MOST_OUTCOMES ? `${all.slice(0, MOST_OUTCOMES - 1)}…` : all || "–";
}

/** C++ parameters would crowd out the line, which tells overloads apart as well. */
function withoutParameters(name: string): string {
  const end = name.replace(/ const$/, "").length - 1;
  for (let at = end, depth = 0; at > 0 && name[end] === ")"; at--) {
    depth += Number(name[at] === ")") - Number(name[at] === "(");
    if (!depth) return name.slice(0, at);
  }
  return name;
}

/** "longest_match deflate.c:412"; without lines "longest_match @0x4308"; or else "libz+0x4308". */
export function placeOf({ label, where }: Place): string {
  const isNamed = label && !label.includes("+0x") && !label.startsWith("[");
  if (!isNamed) return (where ?? "").replace(/\.so[.\d]*\+/, "+");
  return `${withoutParameters(label)} ${(where ?? "").replace(/^.*\+(?=0x\w+$)/, "@")}`;
}

export function nameOf(key: LegendKey): string {
  if (!key.loop) return stateName(key.id);
  return [key.waiting && "(waiting)", isPath(key) && outcomesOf(key), placeOf(key)]
    .filter(Boolean)
    .join(" ");
}

export const opening = (key: LegendKey): Changes => ({
  view: "loop",
  loop: isPath(key) ? null : key.id,
  path: isPath(key) ? key.id : null,
});

/** For a `key`. Where room is short, the line or offset stays: it tells a function's loops apart. */
export const cutBeforePlace = (name: string): Child =>
  name.split(/(:\d+| @0x\w+|\+0x\w+)$/, 2).map((part) => el("span", {}, part));

/** Its address is made on use, since the link around it changes with every zoom. */
export function linkTo(key: LegendKey): Child {
  if (!key.loop) return nameOf(key);
  const renew = (): void => anchor.setAttribute("href", link(opening(key)));
  const events = { pointerenter: renew, focus: renew, click: renew };
  const parts = cutBeforePlace(nameOf(key));
  const anchor = el("a", { class: "key", title: `Open ${nameOf(key)}`, ...events }, parts);
  renew();
  return anchor;
}
