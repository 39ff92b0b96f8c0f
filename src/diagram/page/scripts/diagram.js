// Lights the diagram, and keeps its active state in view.

import { byId } from "./dom.js";

/** @import { Run, Scene } from "./run.js" */

/** Text that is shrunk further than this is hard to read, so the diagram scrolls instead. */
const SMALLEST_FIT = 0.6;
const LARGEST_FIT = 1.5;
/** Pixels kept between the active state and the edge of the view, for its arrows. */
const SURROUNDINGS = 60;

export class DiagramView {
  /**
   * @param {Run} run
   * @param {(state: number) => void} onPick Called when a state that the run visits is clicked.
   */
  constructor(run, onPick) {
    this.frame = byId("diagram", HTMLElement);
    /** @type {Scene[]} */
    this.shown = [];
    for (const state of new Set(run.data.scenes.map((scene) => scene.state))) {
      this.node(state)?.classList.add("visited");
      this.node(state)?.addEventListener("click", () => onPick(state));
    }
  }

  /** Call it once the rest of the page has taken its room. */
  chooseFit() {
    const fit = byId("fit", HTMLInputElement);
    const size = this.frame.querySelector("svg")?.viewBox.baseVal ?? { width: 1, height: 1 };
    const { clientWidth, clientHeight } = this.frame;
    fit.checked = Math.min(clientWidth / size.width, clientHeight / size.height) >= SMALLEST_FIT;
    this.frame.style.setProperty("--largest", `${size.width * LARGEST_FIT}px`);
    const apply = () => {
      this.frame.classList.toggle("fit", fit.checked);
      this.revealActive();
    };
    fit.addEventListener("change", apply);
    apply();
  }

  /** @param {number} state */
  node(state) {
    return this.frame.querySelector(`[data-state="${state}"]`);
  }

  /**
   * @param {Scene} now
   * @param {Scene} move The scene of the last transition.
   */
  show(now, move) {
    if (this.shown[0] === now && this.shown[1] === move) return;
    this.shown = [now, move];
    for (const element of this.frame.querySelectorAll(".active, .suspended, .lit")) {
      element.classList.remove("active", "suspended", "lit");
    }
    this.node(now.state)?.classList.add("active");
    for (const state of now.suspended) this.node(state)?.classList.add("suspended");
    const source = `:is([data-from="${move.from}"], [data-from="any"])`;
    const edge = this.frame.querySelector(`[data-transitions~="${move.transition}"]${source}`);
    edge?.classList.add("lit");
    for (const line of edge?.querySelectorAll(`[data-transition="${move.transition}"]`) ?? []) {
      line.classList.add("lit");
    }
    this.revealActive();
  }

  revealActive() {
    const node = this.frame.querySelector(".active")?.getBoundingClientRect();
    if (!node) return;
    const view = this.frame.getBoundingClientRect();
    if (Math.min(node.left - view.left, view.right - node.right) < SURROUNDINGS) {
      this.frame.scrollLeft += (node.left + node.right - view.left - view.right) / 2;
    }
    if (Math.min(node.top - view.top, view.bottom - node.bottom) < SURROUNDINGS) {
      this.frame.scrollTop += (node.top + node.bottom - view.top - view.bottom) / 2;
    }
  }
}
