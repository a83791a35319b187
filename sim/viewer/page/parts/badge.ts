// A word that says how grave something is. The word carries the meaning, and colour only repeats it.
import { el } from "../core/dom";
import "./badge.css";

export type Severity = "error" | "warning" | "hint";

export const badge = (severity: Severity, text: string = severity): HTMLElement =>
  el("span", { class: `badge ${severity}` }, text);
