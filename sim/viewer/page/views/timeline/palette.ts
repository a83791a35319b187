// Gives the few colours to the heaviest loops or paths in view, and lets each keep its own.
import type { Chart, LegendKey } from "hotloop/results";
import { isReport } from "../../core/ask";
import { SERIES_COLOURS, colour, seriesColour } from "../../core/theme";
import { HIDDEN } from "./data";
import { type Filters, filtersCode, passes } from "./scene";

/** Slots below these are the series' colours. */
export const OTHER_SLOT = SERIES_COLOURS;
export const REST_SLOT = SERIES_COLOURS + 1;
export const SLOTS = SERIES_COLOURS + 2;

const STATE_SLOTS = new Map([
  ["mpi", 0],
  ["condition", 1],
  ["running", 2],
  ["barrier", 3],
  ["join", 4],
  ["lock", 5],
  ["asleep", 6],
  ["ready", 7],
  ["idle", OTHER_SLOT],
  ["blocked", REST_SLOT],
]);

export function slotColour(slot: number): string {
  if (slot < SERIES_COLOURS) return seriesColour(slot);
  return colour(slot === OTHER_SLOT ? "other" : "rest");
}

export const stateColour = (state: string): string =>
  slotColour(STATE_SLOTS.get(state) ?? OTHER_SLOT);

export class Palette {
  filters: Filters = {};
  private slots = new Map<string, number>();
  private readonly remembered = new Map<string, number>();

  /** A report's pictures were made without filters, so they are applied here. */
  hides(key: LegendKey | undefined): boolean {
    if (!isReport || !filtersCode(this.filters)) return false;
    return !key || (key.loop !== undefined && !passes(this.filters, key));
  }

  /** The keys come heaviest first. */
  assign(keys: readonly LegendKey[]): void {
    const ids = keys.filter((key) => key.loop && !this.hides(key)).map(({ id }) => id);
    const chosen = ids.slice(0, SERIES_COLOURS);
    const holders = Array.from<string | undefined>({ length: SERIES_COLOURS });
    for (const former of [this.slots, this.remembered])
      for (const id of chosen) {
        const slot = former.get(id);
        if (slot !== undefined && !holders.includes(id)) holders[slot] ??= id;
      }
    for (const id of chosen) if (!holders.includes(id)) holders[holders.indexOf(undefined)] = id;
    this.slots = new Map(holders.flatMap((id, slot) => (id ? [[id, slot]] : [])));
    for (const [id, slot] of this.slots)
      if (!this.remembered.has(id)) this.remembered.set(id, slot);
  }

  slotOf(key: LegendKey | undefined): number {
    if (this.hides(key)) return REST_SLOT;
    if (!key?.loop) return STATE_SLOTS.get(key?.id ?? "") ?? OTHER_SLOT;
    // While loops have the colours, a path has its loop's.
    return this.slots.get(key.id) ?? this.slots.get(key.loop) ?? OTHER_SLOT;
  }

  colourOf(key: LegendKey | undefined): string {
    return slotColour(this.slotOf(key));
  }

  /** From a key's number in a chart to its slot. */
  slotsIn(chart: Chart): (key: number) => number {
    const slots = chart.keys.map((key) => this.slotOf(key));
    const other = this.slotOf(undefined);
    return (key) => (key === HIDDEN ? REST_SLOT : (slots[key] ?? other));
  }
}
