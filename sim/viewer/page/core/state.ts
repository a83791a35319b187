// The page's state lives in its link: "#view=timeline&input=0&from=1000&to=2000".
// The frame reads `view` and `input`. Other keys are the views'; those that several share are
// `from` and `to` (the range), the filters `thread`, `module`, `function` and `loop`, and `path`.

export type State = Readonly<Record<string, string | undefined>>;

/** Null, undefined and "" remove a key. Naming another input removes all keys not given. */
export type Changes = Record<string, string | number | null | undefined>;

const parse = (): State => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

let current = parse();
let listener = (): void => {};
let unwritten: number | undefined;

export const state = (): State => current;

/** A key's value as a number; undefined if it is absent or is none. */
export function numberIn(given: State, key: string): number | undefined {
  const value = Number(given[key] || NaN);
  return Number.isFinite(value) ? value : undefined;
}

function changed(changes: Changes): State {
  const actions = "input" in changes && String(changes.input) !== current.input;
  const all = { ...(actions ? { view: current.view } : current), ...changes };
  const kept = Object.entries(all).filter(([, value]) => value != null && value !== "");
  return Object.fromEntries(kept.map(([key, value]) => [key, String(value)]));
}

const hashOf = (given: State): string =>
  `#${new URLSearchParams(given as Record<string, string>).toString()}`;

/** An href for the present state with these changes. */
export const link = (changes: Changes): string => hashOf(changed(changes));

function write(): void {
  clearTimeout(unwritten);
  unwritten = undefined;
  history.replaceState(history.state, "", hashOf(current));
}

/** A step that the back button undoes: a selection, a filter, another view. */
export function go(changes: Changes): void {
  if (link(changes) === hashOf(current)) return;
  if (unwritten) write();
  current = changed(changes);
  history.pushState(null, "", hashOf(current));
  listener();
}

/** A change too fine for the history, such as a move of the cursor. Call it as often as you like. */
export function adjust(changes: Changes): void {
  if (link(changes) === hashOf(current)) return;
  current = changed(changes);
  // Browsers refuse to rewrite the address many times a second.
  if (!unwritten) {
    write();
    unwritten = setTimeout(write, 250);
  }
  listener();
}

/** After so many milliseconds without a move, the next one starts a new step. */
const PAUSE = 700;
let lastMove = -Infinity;

/** A zoom or a pan. The back button undoes a whole run of these at once. */
export function move(changes: Changes): void {
  if (link(changes) === hashOf(current)) return;
  const startsStep = performance.now() - lastMove > PAUSE;
  (startsStep ? go : adjust)(changes);
  lastMove = performance.now();
}

/** For the frame: spells out what the link left to defaults, without telling anyone. */
export function complete(defaults: Record<string, string>): void {
  if (Object.entries(defaults).every(([key, value]) => current[key] === value)) return;
  current = { ...current, ...defaults };
  write();
}

/** For the frame. */
export function watchState(onChange: () => void): void {
  listener = onChange;
  addEventListener("popstate", () => {
    lastMove = -Infinity;
    clearTimeout(unwritten);
    unwritten = undefined;
    current = parse();
    listener();
  });
}
