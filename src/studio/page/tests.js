// The machine's scripts, and the transitions that none of them takes.

import { append, byId } from "../../diagram/page/scripts/dom.js";
import { messageOf } from "./session.js";

/** @import { Canvas } from "./canvas.js" */
/** @import { Run } from "./run.js" */
/** @typedef {{scripts: {file: string, passes: boolean}[], untested: {place: number, text: string}[]}} Results */

export class Tests {
  /**
   * @param {Canvas} canvas
   * @param {Run} run
   */
  constructor(canvas, run) {
    this.canvas = canvas;
    this.run = run;
    this.list = byId("tests", HTMLElement);
    canvas.session.on("scripts", () => this.refresh());
    canvas.session.on("view", () => this.refresh());
  }

  async refresh() {
    this.markUntested([]);
    this.list.replaceChildren();
    if (this.list.hidden) return;
    const waiting = append(this.list, "li", "quiet", "Running the tests…");
    /** @type {Results | string} */
    const results = await this.canvas.session.ask("scripts").catch(messageOf);
    if (!waiting.isConnected) return;
    if (typeof results === "string") waiting.textContent = results;
    else this.show(results);
  }

  /** @param {Results} results */
  show({ scripts, untested }) {
    this.list.replaceChildren();
    const opening = append(
      this.list,
      "li",
      "",
      scripts.length ? "Open in Play: " : "No script names this machine.",
    );
    for (const { file, passes } of scripts) {
      const button = append(
        opening,
        "button",
        passes ? "fix" : "fix fails",
        passes ? file : `${file} (fails)`,
      );
      button.addEventListener("click", () => this.run.begin({ do: "open", name: file }));
    }
    if (untested.length === 0) append(this.list, "li", "clean", "The tests take every transition.");
    for (const { place, text } of untested) {
      const item = append(this.list, "li");
      const select = () => this.canvas.session.select([{ section: "transitions", place }]);
      append(item, "button", "rule", "untested").addEventListener("click", select);
      append(item, "span", "", `(${place + 1}) ${text}`);
    }
    this.markUntested(untested.map((it) => it.place));
  }

  /** @param {number[]} places */
  markUntested(places) {
    const { canvas } = this;
    for (const element of canvas.picture.querySelectorAll(
      places.length ? "[data-arrows]:not(.feeder)" : ".untested",
    )) {
      element.classList.toggle(
        "untested",
        canvas.placesOf(element).some((it) => places.includes(it)),
      );
    }
  }
}
