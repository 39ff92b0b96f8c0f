// Shows one step of a run: on the graph, in the panel at the left, in the log and on the scrubber.

import { append, byId, setText } from "../../diagram/page/scripts/dom.js";
import { light } from "../../diagram/page/scripts/lights.js";
import { spellTime } from "../../diagram/page/scripts/time.js";
import { Controls } from "./controls.js";
import { say } from "./session.js";

/** @import { Canvas } from "./canvas.js" */
/** @import { Control } from "./controls.js" */
/**
 * @typedef {{place: number, title: string, is_taken: boolean, words: string}} Way
 * @typedef {{step: number, tick: number, text: string, detail: string, is_alarm: boolean}} Entry
 * @typedef {object} Moment
 * @property {number} step
 * @property {number} last
 * @property {number} tick
 * @property {number} time
 * @property {number} tick_rate
 * @property {number[]} active
 * @property {number[]} suspended
 * @property {string[]} arrows
 * @property {string[]} readings
 * @property {Control[]} controls
 * @property {Way[]} ways
 * @property {Entry[]} log
 * @typedef {{text: string, kind?: string, step?: number, action?: string}} Notice With a step, it leads there.
 */

const DARK = { active: [], suspended: [], arrows: [] };

export class MomentView {
  /**
   * @param {Canvas} canvas
   * @param {(line: string) => void} give
   * @param {(step: number) => void} go
   */
  constructor(canvas, give, go) {
    this.canvas = canvas;
    this.go = go;
    this.controls = new Controls(byId("controls", HTMLElement), give);
    this.scrubber = byId("scrubber", HTMLInputElement);
    /** @type {Moment | null} */
    this.moment = null;
    /** @type {Map<string, string>} What each part was last drawn from. */
    this.drawn = new Map();
    this.scrubber.addEventListener("input", () => go(this.scrubber.valueAsNumber));
    canvas.session.on("view", () => this.drawn.delete("lights"));
  }

  /**
   * Most frames change little, and a part that is drawn again would lose a click.
   * @param {string} part
   * @param {unknown} source
   */
  hasChanged(part, source) {
    const [old, text] = [this.drawn.get(part), JSON.stringify(source)];
    this.drawn.set(part, text);
    return old !== text;
  }

  /** @param {Moment | null} moment */
  show(moment) {
    this.moment = moment;
    const { active, suspended, arrows } = moment ?? DARK;
    const lights = { active, suspended, arrows };
    if (this.hasChanged("lights", lights)) light(this.canvas.picture, lights);
    byId("moment", HTMLElement).hidden = !moment;
    setText("clock", moment ? `tick ${moment.tick} · ${spellTime(moment.time)}` : "");
    this.showLog(moment?.log ?? [], moment?.step ?? 0);
    this.scrubber.disabled = !moment;
    if (!moment) return;
    this.scrubber.max = String(moment.last);
    if (!this.scrubber.matches(":active")) this.scrubber.valueAsNumber = moment.step;
    setText("readings", moment.readings.join("\n"));
    this.controls.show(moment.controls);
    this.showWays(moment.ways);
  }

  /** @param {Way[]} ways */
  showWays(ways) {
    const list = byId("ways", HTMLElement);
    if (
      this.hasChanged(
        "ways",
        ways.map(({ place, title }) => [place, title]),
      )
    ) {
      list.replaceChildren();
      for (const { place, title } of ways) {
        const button = append(list, "button", "way");
        append(button, "span", "", `(${place + 1}) ${title}`);
        append(button, "span", "quiet");
        button.addEventListener("click", () =>
          this.canvas.session.select([{ section: "transitions", place }]),
        );
      }
    }
    ways.forEach(({ is_taken, words }, rank) => {
      const row = list.children[rank];
      row.classList.toggle("taken", is_taken);
      if (row.children[1].textContent !== words) row.children[1].textContent = words;
    });
  }

  /**
   * @param {Entry[]} entries
   * @param {number} step
   */
  showLog(entries, step) {
    const current = entries.findLastIndex((it) => it.step <= step);
    if (!this.hasChanged("log", [entries, current])) return;
    const list = byId("log", HTMLElement);
    list.replaceChildren();
    entries.forEach((entry, place) => {
      const item = append(list, "li", entry.is_alarm ? "error" : "");
      item.classList.toggle("ahead", place > current);
      append(item, "button", "tick", `tick ${entry.tick}`).addEventListener("click", () =>
        this.go(entry.step),
      );
      say(append(item, "span"), entry.text);
      append(item, "span", "quiet", entry.detail);
    });
    list.children[current]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Notice[]} notices */
  showNotices(notices) {
    if (!this.hasChanged("notices", notices)) return;
    const frame = byId("notices", HTMLElement);
    frame.replaceChildren();
    for (const { text, kind = "", step, action } of notices) {
      const notice = say(append(frame, "p", kind), text);
      if (step !== undefined)
        append(notice, "button", "", action).addEventListener("click", () => this.go(step));
    }
  }

  /** @param {number | undefined} step One to point at, on the scrubber. */
  markStep(step) {
    const marks = step === undefined ? [] : [new Option("", String(step))];
    if (this.hasChanged("mark", step)) byId("marked", HTMLElement).replaceChildren(...marks);
  }
}
