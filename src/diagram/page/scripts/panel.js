// The words beside the diagram: the active states, and the last step that took a transition.

import { append, byId, setText } from "./dom.js";
import { spellValue } from "./run.js";
import { spellTime } from "./time.js";

/** @import { Run } from "./run.js" */

export class Panel {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** By id: what each list was last made from. */
    this.sources = new Map();
    const late = run.data.variables.flatMap((variable) =>
      variable.late === null ? [] : `${variable.name} = ${spellValue(variable, variable.late)}`,
    );
    this.lateValues = late.length > 0 ? `Set after this step: ${late.join(", ")}` : "";
  }

  /**
   * @param {number} step
   * @param {number} happening The latest, at that step.
   * @param {number} move The latest happening that is a move.
   */
  show(step, happening, move) {
    const { run } = this;
    const now = run.scene(happening);
    const entered = run.data.happenings.entered[happening];
    const leaves = run.leavesOf(now.active).map((leaf, place) => ({
      path: run.ancestorsOf(leaf).map((state) => `${run.data.states[state]} › `),
      name: run.data.states[leaf],
      time: `for ${spellTime(run.timeAt(step) - entered[place])}`,
    }));
    this.fill("leaves", leaves, (row, { path, name, time }) => {
      append(row, "span", "quiet", path.join(""));
      append(row, "strong", "state", name);
      row.append(" ");
      append(row, "span", "time-in-state quiet", time);
    });
    setText("holds", now.holds);
    const suspended = run.leavesOf(now.suspended).map((state) => run.data.states[state]);
    setText("suspended", suspended.length > 0 ? `suspended: ${suspended.join(", ")}` : "");
    setText("late", step === run.last ? this.lateValues : "");
    this.showMove(step, move);
  }

  /**
   * @param {number} step
   * @param {number} move
   */
  showMove(step, move) {
    const { run } = this;
    const { moves, arrows, actions } = run.scene(move);
    const latest = Math.min(step, run.happenings.steps[move] + run.data.happenings.counts[move] - 1);
    // The start and a travel come first, and have no condition.
    const untested = moves.length - arrows.length;
    const readings = run.readingsAt(latest);
    const rows = moves.map((it, place) => ({ ...it, reading: readings[place - untested] }));
    this.fill("moves", rows, (row, { summary, cause, reading }) => {
      append(row, "p", "summary", summary);
      append(row, "p", "cause", reading ? `${cause} (${reading})` : cause);
    });
    setText("moved-at", `, at tick ${run.tickAt(latest)}`);
    setText("actions", actions);
  }

  /**
   * Makes a row for each item, unless they are as before: new rows would drop a selection.
   * @template Item
   * @param {string} id
   * @param {Item[]} items
   * @param {(row: HTMLElement, item: Item) => void} write
   */
  fill(id, items, write) {
    const source = JSON.stringify(items);
    if (this.sources.get(id) === source) return;
    this.sources.set(id, source);
    const list = byId(id, HTMLElement);
    list.replaceChildren();
    for (const item of items) write(append(list, "div"), item);
  }
}
