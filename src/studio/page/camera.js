// Which part of the graph is in view.

import { clamp } from "../../diagram/page/scripts/dom.js";

/** @import { Box } from "./session.js" */

const [SMALLEST, LARGEST, LARGEST_FIT] = [0.02, 3, 1.25];
/** Below this scale no label can be read, and leaving them out keeps a large graph quick. */
const LEGIBLE = 0.3;

export class Camera {
  /**
   * @param {HTMLElement} frame
   * @param {Element} world
   */
  constructor(frame, world) {
    this.frame = frame;
    this.world = world;
    this.x = 0;
    this.y = 0;
    this.scale = 1;
    frame.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    this.x += x;
    this.y += y;
    this.world.classList.toggle("far", this.scale < LEGIBLE);
    this.world.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return this.pan(-event.deltaX, -event.deltaY);
    this.zoom(2 ** clamp(-event.deltaY / 200, -0.5, 0.5), this.pointOf(event));
  }

  /**
   * @param {number} factor
   * @param {number[]} fixed The point of the graph that stays where it is.
   */
  zoom(factor, [x, y] = this.middle()) {
    const old = this.scale;
    this.scale = clamp(old * factor, SMALLEST, LARGEST);
    this.pan(x * (old - this.scale), y * (old - this.scale));
  }

  /** @param {Box} box */
  fit(box) {
    const { clientWidth, clientHeight } = this.frame;
    const fitting = Math.min(clientWidth / box[2], (clientHeight - 24) / box[3]);
    this.centerOn(box, clamp(fitting, SMALLEST, LARGEST_FIT));
  }

  /** @param {Box} box */
  centerOn([left, top, width, height], scale = Math.max(this.scale, 0.8)) {
    [this.scale, this.x, this.y] = [scale, -(left + width / 2) * scale, -(top + height / 2) * scale];
    this.pan(this.frame.clientWidth / 2, this.frame.clientHeight / 2);
  }

  /** @param {{clientX: number, clientY: number}} event */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    return [(clientX - left - this.x) / this.scale, (clientY - top - this.y) / this.scale];
  }

  middle() {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return this.pointOf({ clientX: left + width / 2, clientY: top + height / 2 });
  }
}
