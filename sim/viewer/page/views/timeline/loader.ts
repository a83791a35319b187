// Holds the pictures and the detector's history: of the whole run, and of what was last in view.
import type { Chart, History } from "hotloop/results";
import { ask, embedded, isReport } from "../../core/ask";
import { type Range, covers, lengthOf, rangeOf } from "./data";
import { askInTurns, finestParts, latestOnly, partsInReport, debounce } from "./requests";
import { type Colouring, type Filters, type Run, type Scene, wholeOf } from "./scene";

export interface Query {
  visible: Range;
  colouring: Colouring;
  filters: Filters;
}

/** A history is asked for anew once fewer of its columns than this are in view. */
const FEWEST_COLUMNS = 160;

export class Loader {
  /** In order of preference; the last is of the whole run. */
  charts: Chart[] = [];
  histories: History[] = [];
  /** What the charts are of, which may lag behind the link. */
  query: Query | undefined;

  private readonly wantCharts: (query: Query) => void;
  private readonly wantHistory: (visible: Range) => void;

  constructor(
    private readonly run: Run,
    signal: AbortSignal,
    private readonly arrived: () => void,
  ) {
    this.wantCharts = latestOnly(signal, (query: Query) => this.fetchCharts(query));
    this.wantHistory = latestOnly(signal, (visible: Range, isStale) =>
      this.fetchHistory(visible, isStale, signal),
    );
  }

  want({ visible, colouring, filters }: Scene, withDetector: boolean): void {
    this.wantCharts({ visible, colouring, filters });
    if (withDetector) this.wantHistory(visible);
  }

  isBehind({ visible, colouring, filters }: Scene): boolean {
    return JSON.stringify({ visible, colouring, filters }) !== JSON.stringify(this.query);
  }

  private fromServer(endpoint: string, { visible, colouring, filters }: Query): Promise<Chart>[] {
    const asked = { input: this.run.input.number, colour: colouring, ...filters };
    const isWhole = covers(visible, wholeOf(this.run));
    return (isWhole ? [{}] : [visible, {}]).map((range) => ask(endpoint, { ...asked, ...range }));
  }

  private fromReport(endpoint: string, { visible, colouring }: Query): Promise<Chart>[] {
    const parts = partsInReport(endpoint, this.run.input.number, colouring);
    const chosen = [...finestParts(parts, visible), ...parts.slice(0, 1)];
    return chosen.map(({ parameters }) => ask(endpoint, parameters));
  }

  private async fetchCharts(query: Query): Promise<void> {
    const endpoint = query.colouring === "state" ? "states" : "timeline";
    this.charts = await Promise.all(
      isReport ? this.fromReport(endpoint, query) : this.fromServer(endpoint, query),
    );
    this.query = query;
    this.arrived();
  }

  private async fetchHistory(
    visible: Range,
    isStale: () => boolean,
    signal: AbortSignal,
  ): Promise<void> {
    const input = this.run.input.number;
    if (!this.histories.length) {
      const inReport = embedded("history").find((asked) => asked.input === String(input));
      await debounce();
      const whole = await askInTurns<History>(
        "history",
        inReport ?? { input },
        () => signal.aborted,
      );
      this.histories = whole ? [whole] : [];
      this.arrived();
    }
    const suffices = (held: History): boolean =>
      covers(rangeOf(held), visible) &&
      (held.step === 1 || held.step * FEWEST_COLUMNS <= lengthOf(visible));
    const whole = this.histories.slice(-1);
    if (isReport || this.histories.slice(0, -1).some(suffices)) return;
    if (whole.some(suffices)) this.histories = whole;
    else {
      await debounce();
      const near = await askInTurns<History>("history", { input, ...visible }, isStale);
      if (near) this.histories = [near, ...whole];
    }
    this.arrived();
  }
}
