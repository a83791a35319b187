// Play: moves the cursor through the selection, or through what is in view.
import { adjust } from "../../core/state";
import { lengthOf } from "./data";
import type { Scene } from "./scene";

const PLAY_MS = 12_000;

export class Player {
  private frame: number | undefined;

  constructor(
    private readonly scene: () => Scene,
    private readonly changed: () => void,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.stop());
  }

  get isPlaying(): boolean {
    return this.frame !== undefined;
  }

  toggle(): void {
    if (this.isPlaying) return this.stop();
    const { scope, cursor = Infinity } = this.scene();
    this.step(cursor >= scope.from && cursor < scope.to ? cursor : scope.from);
    this.changed();
  }

  private stop(): void {
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.frame = undefined;
    this.changed();
  }

  /** `time` keeps the fractions that the link does not. A click moves it. */
  private step(time: number): void {
    const before = performance.now();
    adjust({ at: Math.round(time) });
    this.frame = requestAnimationFrame(() => {
      const { scope, cursor = time } = this.scene();
      const from = Math.max(scope.from, Math.abs(cursor - time) < 1 ? time : cursor);
      const next = from + (lengthOf(scope) * (performance.now() - before)) / PLAY_MS;
      if (next < scope.to) return this.step(next);
      adjust({ at: scope.to });
      this.stop();
    });
  }
}
