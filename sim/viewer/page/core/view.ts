// What a view is. A new one is a file or folder under views/, and one line in views/index.ts.
import type { Input, Session } from "hotloop/results";
import type { State } from "./state";

export interface Shortcut {
  /** Values of KeyboardEvent.key. The frame has the digits, "?", "[", "]", "{", "}" and "t". */
  keys: string[];
  help: string;
  run(event: KeyboardEvent): void;
}

export interface Context {
  /** The view's own. Its class is "view view-NAME". */
  root: HTMLElement;
  input: Input;
  session: Session;
  views: readonly View[];
  /** Aborted when the view is left: stop timers and listeners on it. */
  signal: AbortSignal;
}

export interface Mounted {
  /**
   * Shows the state: after mounting, and when the state or the theme changes. Calls never overlap,
   * and states that pass during one are skipped. The frame shows what it throws.
   */
  update(state: State): void | Promise<void>;
  shortcuts?: Shortcut[];
}

export interface View {
  /** In links. */
  name: string;
  title: string;
  accepts: Input["kind"][];
  /** Which inputs of those kinds it can show; all, unless given. */
  fits?: (input: Input, session: Session) => boolean;
  /** It shows all the files together (see `filesOf`), and says itself which are incomplete. */
  takesAll?: boolean;
  /** It has a tab only if it can show some input. */
  optional?: boolean;
  /** It is mounted anew only when this changes, and offers its own choice of processes. */
  subject?: (input: Input) => unknown;
  /** Keys of the link that hold its selection, and would be a filter elsewhere. Tabs drop them. */
  ownKeys?: string[];
  /** Shown if no input is of those kinds: what is missing, and the commands that make it. */
  empty: { message: string; commands: string[] };
  /** Shown until `mount` fills the root, if "Reading…" would say too little. */
  waiting?: string;
  /** Called anew for each input; if it takes all, only when another process is chosen. */
  mount(context: Context): Mounted | Promise<Mounted>;
}

export const inputsFor = ({ accepts, fits }: View, session: Session): Input[] =>
  session.inputs.filter(
    (input) => accepts.includes(input.kind) && (fits?.(input, session) ?? true),
  );
