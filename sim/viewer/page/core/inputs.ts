// The open files and their processes, and the words with which a command reads them as the viewer does.
import type { Input, Session, ShownRun } from "hotloop/results";
import { shellCommand } from "./format";

/** So that a file's name is never taken for an option. */
export const operand = (path: string): string => (path.startsWith("-") ? `./${path}` : path);

/** The words that make a command read just this input or this run, and name its code in the same way. */
export const wordsFor = (subject: Input | ShownRun): string[] => [
  ...("paths" in subject ? subject.paths : [subject.path]).map(operand),
  ...(subject.process ? ["--process", subject.process] : []),
  ...subject.options,
];

/** For the commands that show source. */
export const sourceOptions = ({ source_folder: folder }: Session): string[] =>
  folder ? ["--source-dir", folder] : [];

/** For the commands that run the detector. */
export const detectorOptions = ({ config }: Session): string[] => (config ? ["--set", config] : []);

/** The command that opens all this again. */
export const viewCommand = (session: Session): string =>
  shellCommand([
    ...["hotloop", "view", ...session.files.map(operand), ...session.options],
    ...[...sourceOptions(session), ...detectorOptions(session)],
  ]);

/** Undefined unless the input is one of several processes shown. */
export const runOf = ({ runs }: Session, { run }: Input): ShownRun | undefined =>
  runs.find(({ input }) => input === run);

/** The number of the input that stands for its file: of a run, the busiest process. */
export const fileOf = ({ run, number }: Input): number => run ?? number;

/** One input for each file. A run's is its busiest process, unless `chosen` is another of them. */
export const filesOf = ({ inputs }: Session, chosen?: Input): Input[] =>
  inputs
    .filter((input) => fileOf(input) === input.number)
    .map((input) => (chosen?.run === input.number ? chosen : input));

const collator = new Intl.Collator("en", { numeric: true });

/** Those that can be opened, in the run's order. */
export const processesOf = ({ inputs }: Session, { input }: ShownRun): Input[] =>
  inputs
    .filter(({ run }) => run === input)
    .sort((a, b) => collator.compare(a.process ?? "", b.process ?? ""));

/** "3 cc1" */
export const processName = ({ process, program }: Input): string => `${process} ${program}`;

/** The path by which the user knows its file. */
export const pathOf = (session: Session, input: Input): string =>
  runOf(session, input)?.path ?? input.path;
