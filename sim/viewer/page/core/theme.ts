// Light and dark. The colours themselves are in style/theme.css.

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const STORED = "hotloop-theme";
const resolved = new Map<string, string>();
let listener = (): void => {};

/** How many colours `seriesColour` has before it repeats. */
export const SERIES_COLOURS = 8;

export const isDark = (): boolean => root.dataset.theme === "dark";

/** A variable of theme.css, such as "text" or "accent", as a canvas or a saved plot needs it. */
export function colour(name: string): string {
  const value = resolved.get(name) ?? getComputedStyle(root).getPropertyValue(`--${name}`).trim();
  resolved.set(name, value);
  return value;
}

/** Colours that colour-blind people can tell apart. `colour("other")` is for all the rest. */
export const seriesColour = (index: number): string => colour(`series-${index % SERIES_COLOURS}`);

function apply(dark: boolean): void {
  root.dataset.theme = dark ? "dark" : "light";
  resolved.clear();
  listener();
}

/** Browsers may deny storage to a page that was opened as a file. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function toggleTheme(): void {
  apply(!isDark());
  withStorage((storage) => storage.setItem(STORED, isDark() ? "dark" : "light"));
}

/** For the frame. */
export function watchTheme(onChange: () => void): void {
  const chosen = withStorage((storage) => storage.getItem(STORED));
  apply(chosen ? chosen === "dark" : systemIsDark.matches);
  listener = onChange;
  systemIsDark.addEventListener("change", () => apply(systemIsDark.matches));
}
