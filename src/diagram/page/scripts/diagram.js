// Lights the diagram, zooms it, and keeps what is lit in view.

import { byId, clamp } from "./dom.js";
import { light } from "./lights.js";

/** @import { Run, Scene } from "./run.js" */

/** Text that is shrunk further than this is hard to read, so the diagram scrolls instead. */
const SMALLEST_READABLE = 0.7;
const LARGEST_FIT = 1.5;
const LARGEST_SCALE = 3;
/** Pixels kept between what is lit and the edge of the view. */
const SURROUNDINGS = 16;

export class DiagramView {
  /**
   * @param {Run} run
   * @param {(state: number) => void} onPick Called when a state that the run visits is clicked.
   */
  constructor(run, onPick) {
    this.frame = byId("diagram", HTMLElement);
    this.fit = byId("fit", HTMLInputElement);
    this.picture = this.frame.querySelector("svg");
    this.size = this.picture?.viewBox.baseVal ?? { width: 1, height: 1 };
    this.scale = 1;
    /** @type {Scene[]} */
    this.shown = [];
    for (const state of new Set(run.data.scenes.flatMap((scene) => scene.arrived))) {
      this.node(state)?.classList.add("visited");
      this.node(state)?.addEventListener("click", () => onPick(state));
    }
    this.fit.addEventListener("change", () => this.rescale(1));
    this.frame.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    this.frame.addEventListener("pointermove", (event) => {
      const isDragged = event.pointerType === "mouse" && event.buttons === 1;
      const isOnScrollBar = event.target === this.frame;
      if (isDragged && !isOnScrollBar) this.frame.scrollBy(-event.movementX, -event.movementY);
    });
  }

  /** Call it once the rest of the page has taken its room. */
  chooseScale() {
    this.fit.checked = this.fittingScale() >= SMALLEST_READABLE;
    this.rescale(SMALLEST_READABLE);
    new ResizeObserver(() => this.rescale(this.scale)).observe(this.frame, { box: "border-box" });
  }

  fittingScale() {
    const { width, height } = this.frame.getBoundingClientRect();
    return Math.min((width - 1) / this.size.width, (height - 1) / this.size.height, LARGEST_FIT);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.fit.checked = false;
    this.rescale(this.scale * factor);
  }

  /** @param {number} scale What it should be, unless the diagram is to fit. */
  rescale(scale) {
    this.setScale(scale);
    this.reveal();
  }

  /** @param {number} scale */
  setScale(scale) {
    const fitting = this.fittingScale();
    this.scale = this.fit.checked ? fitting : clamp(scale, Math.min(fitting, 1), LARGEST_SCALE);
    this.frame.classList.toggle("fit", this.fit.checked);
    this.picture?.setAttribute("width", String(this.size.width * this.scale));
    this.picture?.setAttribute("height", String(this.size.height * this.scale));
  }

  /**
   * Zooms around the pointer.
   * @param {WheelEvent} event
   */
  turnWheel(event) {
    if (!this.picture || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    const before = this.picture.getBoundingClientRect();
    this.fit.checked = false;
    this.setScale(this.scale * 2 ** clamp(-event.deltaY / 200, -0.5, 0.5));
    const after = this.picture.getBoundingClientRect();
    const growth = after.width / before.width;
    this.frame.scrollBy(
      after.left + (event.clientX - before.left) * growth - event.clientX,
      after.top + (event.clientY - before.top) * growth - event.clientY,
    );
  }

  /** @param {number} state */
  node(state) {
    return this.frame.querySelector(`[data-state="${state}"]`);
  }

  /** @param {string} selector */
  all(selector) {
    return [...this.frame.querySelectorAll(selector)];
  }

  /**
   * @param {Scene} now
   * @param {Scene} move The scene of the last step that took a transition.
   */
  show(now, move) {
    if (this.shown[0] === now && this.shown[1] === move) return;
    this.shown = [now, move];
    light(this.frame, { ...now, arrows: move.arrows });
    this.reveal();
  }

  /** Where not all that is lit fits in the view, the label of the arrow comes first. */
  reveal() {
    const leaves = this.all(".node.active");
    const entered = this.shown[1]?.arrived.map((state) => this.node(state)) ?? [];
    const reached = leaves.filter((leaf) => entered.includes(leaf));
    const labels = this.all(".caption.lit");
    const lines = this.all(".edge.lit");
    const wishes = [
      [...labels, ...lines, ...leaves],
      [...labels, ...lines, ...reached],
      [...labels, ...reached],
      labels.slice(-1),
      leaves.slice(0, 1),
    ];
    const areas = wishes.filter((elements) => elements.length > 0).map(areaAround);
    const { clientWidth, clientHeight } = this.frame;
    const fits = (/** @type {DOMRect} */ area) => area.width <= clientWidth && area.height <= clientHeight;
    const area = areas.find(fits) ?? areas.at(-1);
    if (!area) return;
    const view = this.frame.getBoundingClientRect();
    this.frame.scrollBy(
      distanceToShow(area.left - view.left, area.width, clientWidth),
      distanceToShow(area.top - view.top, area.height, clientHeight),
    );
  }
}

/** @param {Element[]} elements */
function areaAround(elements) {
  const areas = elements.map((element) => element.getBoundingClientRect());
  const left = Math.min(...areas.map((area) => area.left)) - SURROUNDINGS;
  const top = Math.min(...areas.map((area) => area.top)) - SURROUNDINGS;
  const right = Math.max(...areas.map((area) => area.right)) + SURROUNDINGS;
  const bottom = Math.max(...areas.map((area) => area.bottom)) + SURROUNDINGS;
  return new DOMRect(left, top, right - left, bottom - top);
}

/**
 * Nothing if it is in view already, and else what brings it to the middle.
 * @param {number} start
 * @param {number} length
 * @param {number} room
 */
function distanceToShow(start, length, room) {
  return start >= 0 && start + length <= room ? 0 : start + (length - room) / 2;
}
