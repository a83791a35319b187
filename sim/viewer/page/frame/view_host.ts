// Holds the one view that is showing: mounts it, brings it up to date, and shows its failures.
import type { Input, Session } from "hotloop/results";
import { NotInReport, busyWith } from "../core/ask";
import { el, fill } from "../core/dom";
import { fileOf, viewCommand } from "../core/inputs";
import { state } from "../core/state";
import type { Mounted, Shortcut, View } from "../core/view";
import { commandLine, emptyState } from "../parts/pieces";
import { hideTooltip } from "../parts/tooltip";

interface ShownView {
  view: View;
  input: Input | undefined;
  root: HTMLElement;
  leaving: AbortController;
  mounted?: Mounted;
  updating: boolean;
  stale: boolean;
}

/** The view is mounted anew when this changes. */
function subjectOf(view: View, input: Input | undefined): unknown {
  if (!input) return undefined;
  if (view.subject) return view.subject(input);
  return view.takesAll && fileOf(input) === input.number ? undefined : input;
}

export class ViewHost {
  readonly element = el("main");
  private readonly problem = el("div", { class: "problem", role: "alert" });
  private shown?: ShownView;
  /** Where the reader had scrolled to, in the step that the back button has returned to. */
  private scrollWanted: number | undefined;

  constructor(
    private readonly session: Session,
    private readonly views: readonly View[],
  ) {
    this.element.addEventListener("scrollend", () => {
      if (this.scrollWanted === undefined)
        history.replaceState({ scrolled: this.element.scrollTop }, "");
    });
    addEventListener("popstate", ({ state: left }) => {
      this.scrollWanted = (left as { scrolled: number } | null)?.scrolled;
    });
    // A view is as tall as it was only when all its answers are in.
    new MutationObserver(() => this.restoreScroll()).observe(document.body, {
      attributeFilter: ["aria-busy"],
    });
  }

  private restoreScroll(): void {
    if (document.body.ariaBusy === "true" || this.scrollWanted === undefined) return;
    this.element.scrollTop = this.scrollWanted;
    this.scrollWanted = undefined;
  }

  get shortcuts(): Shortcut[] {
    return this.shown?.mounted?.shortcuts ?? [];
  }

  show(view: View, input: Input | undefined): void {
    if (this.shown?.view !== view || subjectOf(view, this.shown.input) !== subjectOf(view, input)) {
      this.shown?.leaving.abort();
      hideTooltip();
      fill(this.problem);
      const root = el("div", { class: `view view-${view.name}` });
      const leaving = new AbortController();
      this.shown = { view, input, root, leaving, updating: false, stale: true };
      fill(this.element, this.problem, root);
      this.element.scrollTop = 0;
    }
    this.shown.stale = true;
    if (!this.shown.updating) void busyWith(this.catchUp(this.shown));
  }

  report(error: unknown): void {
    const remedy = error instanceof NotInReport && [
      " With the files at hand, this shows everything:",
      commandLine(viewCommand(this.session)),
    ];
    fill(this.problem, error instanceof Error ? error.message : String(error), remedy);
    // The browser's own kinds of error are bugs in the page, so keep their stacks.
    if (error instanceof Error && error.name !== "Error") console.error(error);
  }

  private async catchUp(shown: ShownView): Promise<void> {
    shown.updating = true;
    while (shown.stale && shown === this.shown) {
      shown.stale = false;
      try {
        await this.update(shown);
        if (shown === this.shown) fill(this.problem);
      } catch (error) {
        if (!shown.mounted) fill(shown.root);
        if (shown === this.shown) this.report(error);
      }
    }
    shown.updating = false;
  }

  private async update(shown: ShownView): Promise<void> {
    const { view, input, root, leaving } = shown;
    if (!input) return fill(root, emptyState(view.empty.message, ...view.empty.commands));
    if (!shown.mounted) {
      fill(root, el("p", { class: "waiting", role: "status" }, view.waiting ?? "Reading…"));
      shown.mounted = await view.mount({
        root,
        input,
        session: this.session,
        views: this.views,
        signal: leaving.signal,
      });
    }
    if (leaving.signal.aborted) return;

    // A view may rebuild its controls; the one with the same data-focus gets the focus back.
    const focused = (document.activeElement as HTMLElement | null)?.dataset.focus;
    await shown.mounted.update(state());
    if (focused && document.activeElement === document.body)
      root
        .querySelector<HTMLElement>(`[data-focus="${CSS.escape(focused)}"]`)
        ?.focus({ preventScroll: true });
  }
}
