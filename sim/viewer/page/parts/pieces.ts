// The small pieces that give every view one look.
import { type Child, el } from "../core/dom";

/** A titled box. `tools` go to the right of the title. */
export function card(title: Child, tools: Child, ...content: Child[]): HTMLElement {
  const head = el("header", {}, el("h2", {}, title), el("div", { class: "tools" }, tools));
  return el("section", { class: "card" }, head, el("div", { class: "card-body" }, content));
}

/** Names and values in two columns, for tooltips and details. */
export function facts(pairs: readonly (readonly [name: Child, value: Child])[]): HTMLElement {
  const rows = pairs.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  return el("dl", { class: "facts" }, rows);
}

export const swatch = (colour: string): HTMLElement =>
  el("span", { class: "swatch", style: `background: ${colour}` });

export function legend(items: readonly (readonly [colour: string, name: Child])[]): HTMLElement {
  const entries = items.map(([colour, name]) => el("span", {}, swatch(colour), name));
  return el("div", { class: "legend" }, entries);
}

/** A fraction as a bar, with text beside it. */
export function bar(fraction: number, text: Child, colour = "var(--accent)"): HTMLElement {
  const style = `width: ${100 * Math.min(1, Math.max(0, fraction))}%; background: ${colour}`;
  return el("span", { class: "bar" }, text, el("span", { class: "track" }, el("i", { style })));
}

export const button = (label: Child, click: () => void, title?: string): HTMLButtonElement =>
  el("button", { type: "button", click, title }, label);

/** Milliseconds after which typing in a menu starts afresh. */
const TYPING_PAUSE = 1000;
let typed = { menu: "", text: "", at: -Infinity };

/**
 * Chooses the option that is being typed. The browser would forget the earlier keys, since a choice
 * makes most views rebuild their menus. A key that starts no option is left for the shortcuts.
 */
function typeInto(select: HTMLSelectElement, event: KeyboardEvent): void {
  const { key, timeStamp: at } = event;
  if (key.length > 1 || key === " " || event.ctrlKey || event.metaKey || event.altKey) return;
  const menu = select.ariaLabel ?? "";
  const before = typed.menu === menu && at - typed.at < TYPING_PAUSE ? typed.text : "";
  const text = (before + key).toLowerCase();
  const fitting = [...select.options].filter((option) =>
    option.text.toLowerCase().startsWith(text),
  );
  const chosen = fitting.find((option) => option.text.length === text.length) ?? fitting[0];
  if (!chosen && !before) return;
  event.preventDefault();
  typed = { menu, text, at };
  if (!chosen || chosen.selected) return;
  chosen.selected = true;
  select.dispatchEvent(new Event("change"));
}

/** A labelled menu. An option is its value, or its value and its text. */
export function menu(
  label: string,
  options: readonly (string | readonly [value: string, text: string])[],
  chosen: string | undefined,
  choose: (value: string) => void,
): HTMLElement {
  const items = options.map((option) => {
    const [value, text] = typeof option === "string" ? [option, option] : option;
    return el("option", { value, selected: value === chosen }, text);
  });
  const select = el("select", { "aria-label": label, "data-focus": `menu ${label}` }, items);
  select.addEventListener("change", () => choose(select.value));
  select.addEventListener("keydown", (event) => typeInto(select, event));
  return el("label", { class: "field" }, el("span", {}, label), select);
}

/** An option must not break at its hyphens. */
export const withOptions = (text: string): Child =>
  text
    .split(/((?<![\w-])--?[a-z][a-z-]*)/)
    .map((part, at) => (at % 2 ? el("span", { class: "whole" }, part) : part));

/** A command, with a button that copies it. Quote its words with `shellCommand`. */
export function commandLine(text: string): HTMLElement {
  const phrases = text.split(/(?<=,)/).map((phrase) => [withOptions(phrase), el("wbr")]);
  const code = el("code", {}, phrases);
  const copy = button("Copy", () => {
    getSelection()?.selectAllChildren(code);
    navigator.clipboard.writeText(text).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "Press Ctrl-C"),
    );
  });
  return el("div", { class: "command" }, code, copy);
}

/** What is missing, and the commands that would fill the gap. */
export function emptyState(message: Child, ...commands: string[]): HTMLElement {
  return el("div", { class: "empty" }, el("p", {}, message), commands.map(commandLine));
}

/** A line that qualifies what is shown, such as that it is incomplete. */
export const notice = (...content: Child[]): HTMLElement =>
  el("p", { class: "notice", role: "status" }, content);
