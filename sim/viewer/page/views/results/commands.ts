// The commands that give a run, a design's mean, or its figures again.
import { shellCommand } from "../../core/format";
import { type Row, hashOf, textOf, valuesOf } from "./study";

const DEFAULT_TOP_K = "top_k=16";
const SCORE_LAYOUT = "score_layout=1";

/** A setup is "skip=1000,top_k=16"; its functions come last, since a name can hold commas. */
function windowOf(run: Row): string[] {
  const numbers = textOf(run, "setup").split(/(?:^|,)(?:start|stop)_at=/)[0] ?? "";
  const options = numbers.split(",").filter((option) => option && option !== DEFAULT_TOP_K);
  return [
    ...(run.start_at == null ? [] : ["--start-at", textOf(run, "start_at")]),
    ...(run.stop_at == null ? [] : ["--stop-at", textOf(run, "stop_at")]),
    ...options.flatMap((option) =>
      option === SCORE_LAYOUT ? ["--score-layout"] : `--${option.replaceAll("_", "-")}`.split("="),
    ),
  ];
}

function engineOf(run: Row): string[] {
  if (run.engine_path != null) return ["--model", textOf(run, "engine_path")];
  return run.engine === "model" ? [] : ["--engine", textOf(run, "engine")];
}

/** With every key spelt out, since presets change between releases. */
const optionsOf = (run: Row): string[] => [
  ...engineOf(run),
  ...windowOf(run),
  "--set",
  textOf(run, "config"),
];

export const runCommand = (run: Row): string =>
  shellCommand(["hotloop", "detect", textOf(run, "trace_path"), ...optionsOf(run)]);

/** For the runs of one design. */
export function designCommand(runs: readonly Row[]): string | undefined {
  const [first] = runs;
  if (!first || runs.length === 1) return first && runCommand(first);
  const seeds = valuesOf(runs, "seed");
  const varies = seeds.length > 1 ? ["--vary", `seed=${seeds.join(",")}`] : [];
  const keys = textOf(first, "config").split(",");
  const config = keys.filter((key) => !varies.length || !key.startsWith("seed=")).join(",");
  // `means` is over all that a database holds, so each set of runs needs one of its own.
  const db = `design-${hashOf([first.id, ...valuesOf(runs, "trace_hash"), ...seeds].join()).slice(0, 8)}.db`;
  const sweep = [
    "sweep",
    ...valuesOf(runs, "trace_path"),
    ...optionsOf({ ...first, config }),
    ...varies,
    "--db",
    db,
  ];
  return [sweep, ["query", db, "SELECT * FROM means"]]
    .map((words) => shellCommand(["hotloop", ...words]))
    .join(" && ");
}

/** A flow starts with its part's name. Its Fmax is that of the median placement. */
export function synthCommand(design: Row): string | undefined {
  if (design.flow == null) return undefined;
  const text = (column: string): string => textOf(design, column);
  const parameters = text("parameters").split(" ").filter(Boolean);
  const routing = design.fmax_mhz == null ? ["--no-route"] : ["--seed", text("placement_seed")];
  return shellCommand([
    ...["hotloop", "synth", "--target", text("target")],
    ...(design.target === "ice40" ? ["--part", text("flow").split(" ")[0] ?? "", ...routing] : []),
    ...["--adapter", text("adapter"), "--bus", text("bus")],
    ...parameters.flatMap((parameter) => ["--parameter", parameter]),
    ...["--set", text("config")],
  ]);
}
