// The words beside the diagram: the active state, the last transition, and what is near in time.

import { append, byId, clamp, setText } from "./dom.js";
import { spellTime } from "./run.js";

/** @import { Run } from "./run.js" */

const LOG_ROWS = 9;

export class Panel {
  /**
   * @param {Run} run
   * @param {(step: number) => void} onPick
   */
  constructor(run, onPick) {
    this.run = run;
    /** The happening in the log's first row. */
    this.top = 0;
    // The rows are reused, so that the one with the focus keeps it.
    const length = Math.min(LOG_ROWS, run.happenings.steps.length);
    this.rows = Array.from({ length }, (_, row) => {
      const button = append(byId("log", HTMLElement), "button");
      button.addEventListener("click", () => onPick(run.happenings.steps[this.top + row]));
      return { button, time: append(button, "span", "quiet"), text: append(button, "span") };
    });
  }

  /**
   * @param {number} step
   * @param {number} happening The latest, at that step.
   * @param {number} move The latest happening that is not a dropped event.
   */
  show(step, happening, move) {
    const { run } = this;
    const { states, happenings } = run.data;
    const now = run.scene(happening);
    setText("state", states[now.state]);
    setText("time-in-state", `for ${spellTime(run.timeAt(step) - happenings.entered[happening])}`);
    setText("holds", now.holds);
    const suspended = now.suspended.map((state) => states[state]).join(", ");
    setText("suspended", suspended && `suspended: ${suspended}`);

    const { summary, cause, actions } = run.scene(move);
    const latest = Math.min(step, run.happenings.steps[move] + happenings.counts[move] - 1);
    setText("transition", `${summary}, at tick ${run.tickAt(latest)}`);
    setText("cause", cause);
    setText("actions", actions);
    this.showLog(happening);
  }

  /** @param {number} current */
  showLog(current) {
    const { run, rows } = this;
    const { steps } = run.happenings;
    this.top = clamp(current - Math.floor(rows.length / 3), 0, steps.length - rows.length);
    rows.forEach(({ button, time, text }, row) => {
      const happening = this.top + row;
      const { summary, cause } = run.scene(happening);
      const count = run.data.happenings.counts[happening];
      time.textContent = spellTime(run.timeAt(steps[happening]));
      text.textContent = count > 1 ? `${summary} (${count} times)` : summary;
      button.title = cause;
      button.ariaCurrent = happening === current ? "step" : null;
    });
  }
}
