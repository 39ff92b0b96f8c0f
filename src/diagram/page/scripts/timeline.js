// The timeline: which steps are in view, and scrubbing and zooming by mouse and finger.

import { byId, clamp } from "./dom.js";
import { axisLane, stateLane, timerLane, variableLane } from "./lanes.js";

/** @import { Run } from "./run.js" */

const FEWEST_STEPS_IN_VIEW = 12;
/** Pixels that a finger has to move sideways before it scrubs. */
const SWIPE = 10;

export class Timeline {
  /**
   * @param {Run} run
   * @param {(step: number) => void} onScrub
   */
  constructor(run, onScrub) {
    this.run = run;
    this.length = run.last - run.first + 1;
    this.start = run.first;
    this.span = this.length;
    this.step = run.first;
    this.isDrawPending = false;
    const rows = byId("lanes", HTMLElement);
    // Not all rows may fit, and those that never change have the least to tell.
    const { lanes, timers, variables } = run.data;
    /** @param {{gaps: number[], late?: number | null}} track */
    const changes = ({ gaps, late }) => gaps.length > 1 || typeof late === "number";
    /** @param {boolean} isChanging */
    const graphs = (isChanging) => [
      ...timers.filter((it) => changes(it) === isChanging).map((it) => timerLane(rows, run, it)),
      ...variables.filter((it) => changes(it) === isChanging).map((it) => variableLane(rows, run, it)),
    ];
    this.lanes = [
      axisLane(rows, run),
      ...lanes.map((lane) => stateLane(rows, run, lane)),
      ...graphs(true),
      ...graphs(false),
    ];
    this.surface = byId("surface", HTMLElement);
    this.listen(onScrub);
  }

  /** @param {(step: number) => void} onScrub */
  listen(onScrub) {
    const { surface } = this;
    /**
     * Where a finger came down, while it may still mean to scroll.
     * @type {PointerEvent | null}
     */
    let touch = null;
    /** @param {MouseEvent} event */
    const scrub = (event) => onScrub(Math.floor(this.stepUnder(event)));
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      touch = event.pointerType === "mouse" ? null : event;
      if (!touch) scrub(event);
    });
    surface.addEventListener("pointermove", (event) => {
      if (!surface.hasPointerCapture(event.pointerId)) return;
      if (touch) {
        const [across, down] = [event.clientX - touch.clientX, event.clientY - touch.clientY];
        if (Math.abs(across) < Math.max(SWIPE, Math.abs(down))) return;
        touch = null;
      }
      scrub(event);
    });
    // A touch that scrolls ends in `pointercancel` instead.
    surface.addEventListener("pointerup", (event) => touch && scrub(event));
    surface.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    new ResizeObserver(() => this.redraw()).observe(surface);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
  }

  /** @param {MouseEvent} event */
  stepUnder(event) {
    const { left, width } = this.surface.getBoundingClientRect();
    return this.start + clamp((event.clientX - left) / width, 0, 0.9999) * this.span;
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    if (event.ctrlKey || event.metaKey) {
      this.zoom(2 ** clamp(-event.deltaY / 100, -1, 1), this.stepUnder(event));
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      const pixels = event.deltaX || event.deltaY;
      this.pan(this.start + (pixels / this.surface.clientWidth) * this.span);
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {number} factor
   * @param {number} anchor The step that stays where it is.
   */
  zoom(factor, anchor = this.step + 0.5) {
    const share = (anchor - this.start) / this.span;
    this.span = Math.min(Math.max(this.span / factor, FEWEST_STEPS_IN_VIEW), this.length);
    this.pan(anchor - share * this.span);
  }

  /** @param {number} start */
  pan(start) {
    this.start = clamp(start, this.run.first, this.run.last + 1 - this.span);
    this.placeCursor();
    this.redraw();
  }

  /** @param {number} step */
  show(step) {
    this.step = step;
    if (step + 1 <= this.start || step >= this.start + this.span) this.pan(step - this.span / 2);
    for (const lane of this.lanes) lane.show(step);
    this.placeCursor();
  }

  placeCursor() {
    const share = (this.step + 0.5 - this.start) / this.span;
    const cursor = byId("cursor", HTMLElement);
    cursor.hidden = share < 0 || share > 1;
    cursor.style.left = `${100 * share}%`;
  }

  /** Draws once before the next frame, however often it is asked. */
  redraw() {
    if (this.isDrawPending) return;
    this.isDrawPending = true;
    requestAnimationFrame(() => {
      this.isDrawPending = false;
      this.draw();
    });
  }

  draw() {
    const style = getComputedStyle(document.documentElement);
    /** @param {string} name */
    const color = (name) => style.getPropertyValue(name);
    // Measuring between changes would lay the page out once for each lane.
    const sizes = this.lanes.map(({ canvas }) => [canvas.clientWidth, canvas.clientHeight]);
    this.lanes.forEach(({ canvas, draw }, place) => {
      const [width, height] = sizes[place];
      canvas.width = width * devicePixelRatio;
      canvas.height = height * devicePixelRatio;
      const pen = canvas.getContext("2d");
      if (!pen || width === 0) return;
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = `12px ${color("--mono")}`;
      pen.textBaseline = "middle";
      draw({ pen, width, height, start: this.start, span: this.span, color });
    });
  }
}
