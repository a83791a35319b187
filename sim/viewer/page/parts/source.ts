// Lines of source with their numbers, as sim/report/excerpts.h describes them.
import type { LoopGraph, SourcePosition } from "hotloop/results";
import { type Attributes, type Child, el } from "../core/dom";
import { fileName } from "../core/format";
import "./source.css";

/** By the file's path. An excerpt's `problem` says why its text is withheld. */
export type Excerpts = LoopGraph["sources"];
export type Excerpt = Excerpts[string];

export const excerptOf = (all: Excerpts, file: string | null): Excerpt | undefined =>
  file !== null && Object.hasOwn(all, file) ? all[file] : undefined;

export type Place = SourcePosition;

/** "queue.c:41", or nothing. */
export const placeName = ({ file, line }: Place): string =>
  file ? `${fileName(file)}${line ? `:${line}` : ""}` : "";

export function sourceLine(
  number: number,
  text: string,
  attributes: Attributes = {},
  margin?: Child,
): HTMLElement {
  const cells = [margin, el("span", { class: "line-number" }, number), el("code", {}, text)];
  return el("div", { "data-line": number, ...attributes }, cells);
}

export const withheld = (file: string, problem: string): HTMLElement =>
  el(
    "p",
    { class: "muted withheld" },
    `No text for ${file}: ${problem}; --source-dir can name a true copy.`,
  );

const CONTEXT = 2;

/** A place's line among its neighbours; or why it cannot be shown; or nothing if it is unknown. */
export function sourceAround(all: Excerpts, { file, line }: Place): Child {
  const excerpt = excerptOf(all, file);
  if (!excerpt || !file || !line) return null;
  if (excerpt.problem) return withheld(file, excerpt.problem);
  const rows = Object.entries(excerpt.lines)
    .map(([number, text]) => [Number(number), text] as const)
    .filter(([number]) => Math.abs(number - line) <= CONTEXT)
    .map(([number, text]) => sourceLine(number, text, { class: number === line && "run chosen" }));
  return rows.length > 0 && el("div", { class: "source boxed" }, el("div", {}, rows));
}

/** One line that was stored with a result, and so is as it was when the result was made. */
export function storedSource(text: string | null, { line }: Place): Child {
  if (!text || !line) return null;
  const row = sourceLine(line, text.trim(), { class: "run chosen" });
  return el("div", { class: "source boxed" }, el("div", {}, row));
}
