// A word that says how grave something is. The word carries the meaning, and colour only repeats it.
import { el } from "../core/dom";
import "./badge.css";

export type Gravity = "error" | "warning" | "hint";

export const badge = (gravity: Gravity, text: string = gravity): HTMLElement =>
  el("span", { class: `badge ${gravity}` }, text);
