// Numbers and names as people read them. Unknown values are a dash.

type Maybe = number | null | undefined;

const UNKNOWN = "–";
const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

function known(formatValue: (value: number) => string): (value: Maybe) => string {
  return (value) => (value == null || !Number.isFinite(value) ? UNKNOWN : formatValue(value));
}

/** What rounds to zero has no sign. */
const fixed = (value: number, digits: number): string =>
  value.toFixed(digits).replace(/^-(?=[0.]+$)/, "");

/** Each unit is 1,000 of the one before. */
function scaled(value: number, units: string[]): string {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= 1000;
  return `${threeDigits.format(value)}${units[unit]}`;
}

/** 1,234,567 */
export const count = known((value) => grouped.format(value));

/** 1.23M */
export const compact = known((value) => scaled(value, ["", "k", "M", "G", "T"]));

/** A fraction, as 12.3% */
export const share = known((value) =>
  value > 0 && value < 0.0005 ? "<0.1%" : `${fixed(100 * value, 1)}%`,
);

/** 0.123 */
export const decimal = known((value) => fixed(value, 3));

/** 1.23 MB */
export const bytes = known((value) => scaled(value, [" B", " kB", " MB", " GB", " TB"]));

/** 1.23 ms, from seconds */
export const seconds = known((value) =>
  value ? scaled(value * 1e9, [" ns", " µs", " ms", " s"]) : "0 s",
);

/** "1 path", "1,200 paths" */
export const plural = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`;

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** A file's name, with as many of its folders as tell it from the others. */
export function distinctName(path: string, others: readonly string[]): string {
  const parts = path.split("/");
  const tail = (count: number): string => parts.slice(-count).join("/");
  const isShared = (name: string): boolean =>
    others.some((other) => other !== path && `/${other}`.endsWith(`/${name}`));
  let count = 1;
  while (count < parts.length && isShared(tail(count))) count++;
  return tail(count);
}

/** Words as a command that a POSIX shell splits into the same words. */
export function shellCommand(words: readonly string[]): string {
  const quoted = (word: string): string =>
    /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(" ");
}
