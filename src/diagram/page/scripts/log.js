// The list of what happened. It moves only when the current line would be out of sight.

import { append, byId, clamp } from "./dom.js";
import { spellTime } from "./time.js";

/** @import { Run } from "./run.js" */

/** A long run has too many lines to make them all. */
const MOST_ROWS = 100;

export class Log {
  /**
   * @param {Run} run
   * @param {(step: number) => void} onPick
   */
  constructor(run, onPick) {
    this.run = run;
    this.list = byId("log", HTMLElement);
    /** The happening in the first row. */
    this.top = 0;
    this.current = -1;
    /** A line that is clicked has to stay under the pointer. */
    this.isClicked = false;
    const { steps } = run.happenings;
    this.rows = Array.from({ length: Math.min(MOST_ROWS, steps.length) }, (_, row) => {
      const button = append(this.list, "button");
      button.tabIndex = -1;
      button.addEventListener("click", () => {
        this.isClicked = true;
        onPick(steps[this.top + row]);
        this.isClicked = false;
      });
      return { button, time: append(button, "span", "quiet"), text: append(button, "span") };
    });
    this.list.addEventListener("keydown", (event) => {
      const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!way) return;
      event.preventDefault();
      onPick(steps[clamp(this.current + way, 0, steps.length - 1)]);
    });
    this.writeRows(0);
  }

  /** @param {number} happening */
  show(happening) {
    if (happening === this.current) return;
    const previous = this.rows[this.current - this.top]?.button;
    if (previous) Object.assign(previous, { ariaCurrent: null, tabIndex: -1 });
    this.current = happening;
    if (!this.rows[happening - this.top]) this.writeRows(happening - MOST_ROWS / 2);
    const { button } = this.rows[happening - this.top];
    Object.assign(button, { ariaCurrent: "step", tabIndex: 0 });
    if (this.isClicked) return;
    if (this.list.contains(document.activeElement)) button.focus({ preventScroll: true });
    // `scrollIntoView` would scroll the page too.
    const [row, view] = [button, this.list].map((element) => element.getBoundingClientRect());
    if (row.top < view.top || row.bottom > view.bottom) {
      this.list.scrollTop += row.top - view.top - view.height / 3;
    }
  }

  /** @param {number} top */
  writeRows(top) {
    const { run, rows } = this;
    const { steps } = run.happenings;
    this.top = clamp(top, 0, steps.length - rows.length);
    rows.forEach(({ button, time, text }, row) => {
      const happening = this.top + row;
      const { moves, remarks } = run.scene(happening);
      const summary = [...remarks, ...moves.map((move) => move.summary)].join("; ");
      const count = run.data.happenings.counts[happening];
      time.textContent = spellTime(run.timeAt(steps[happening]));
      text.textContent = count > 1 ? `${summary} (${count} times)` : summary;
      button.title = moves.map((move) => move.cause).join("\n");
    });
  }
}
