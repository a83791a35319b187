// What can be compared: a trace, one process of a run, or a whole run. See sim/viewer/sides.h.
import type { Input, Session, ShownRun } from "hotloop/results";
import { distinctName, plural } from "../../core/format";
import { filesOf, operand, pathOf, processName, processesOf, runOf } from "../../core/inputs";

export interface Side {
  /** In links and requests. */
  name: string;
  title: string;
  subject: Input | ShownRun;
  /** Its one input, or those of its processes. */
  inputs: Input[];
}

export const ENDS = ["before", "after"] as const;
export type End = (typeof ENDS)[number];
export type Sides = Record<End, Side>;

export function sidesOf(session: Session): Side[] {
  const files = filesOf(session).filter(({ kind }) => kind === "trace");
  const paths = files.map((input) => pathOf(session, input));
  const alone = (input: Input, title: string): Side => ({
    name: String(input.number),
    title,
    subject: input,
    inputs: [input],
  });
  return files.flatMap((input) => {
    const [run, file] = [runOf(session, input), distinctName(pathOf(session, input), paths)];
    if (!run) return [alone(input, file)];
    const inputs = processesOf(session, run);
    const title = `${file}, all ${plural(run.processes, "process", "processes")}`;
    const prefix = files.length > 1 ? `${file}, ` : "";
    return [
      { name: `all-${run.input}`, title, subject: run, inputs },
      ...inputs.map((each) => alone(each, prefix + processName(each))),
    ];
  });
}

/** The words after "hotloop diff" that read these two. Their options are pairs of words. */
export function wordsForBoth(sides: Sides): string[] {
  const options = ENDS.flatMap((end) => {
    const { process, options: words } = sides[end].subject;
    const pairs = words.flatMap((word, at) => (at % 2 ? [] : [[word, words[at + 1] ?? ""]]));
    return process ? [[`--${end}-process`, process], ...pairs] : pairs;
  });
  const distinct = new Map(options.map((pair) => [pair.join(" "), pair]));
  return [...ENDS.map((end) => operand(sides[end].subject.path)), ...[...distinct.values()].flat()];
}
