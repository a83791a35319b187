// Names each run and each check, so that no two have the same name.
import { distinctName } from "../../core/format";
import type { Check, Run } from "./answers";

/** A file may have been recorded twice, and a command checked twice. */
function numbered<Item>(item: Item, all: Item[], nameOf: (item: Item) => string): string {
  const namesakes = all.filter((other) => nameOf(other) === nameOf(item));
  return namesakes.length > 1 ? `${nameOf(item)} #${namesakes.indexOf(item) + 1}` : nameOf(item);
}

export function runName(run: Run, all: Run[]): string {
  const files = all.map(({ file }) => file);
  const namesakes = all.filter(({ file }) => file === run.file);
  return numbered(run, namesakes, ({ file }) => distinctName(file, files));
}

export const checkName = (check: Check, all: Check[]): string =>
  numbered(check, all, ({ command }) => command);
