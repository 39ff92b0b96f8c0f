// Draws the graph, and knows what is where on it.

import { byId } from "../../diagram/page/scripts/dom.js";
import { Camera } from "./camera.js";

/** @import { Box, Session, Subject } from "./session.js" */

/** @param {string} id */
export const part = (id) => /** @type {Element} */ (document.getElementById(id));

/**
 * @param {Box} box
 * @param {number[]} point
 */
export const holds = ([left, top, width, height], [x, y]) =>
  x >= left && x <= left + width && y >= top && y <= top + height;

export class Canvas {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.frame = byId("diagram", HTMLElement);
    this.picture = part("picture");
    /** @type {Map<string, Element>} By their markup. */
    this.drawn = new Map();
    this.camera = new Camera(this.frame, part("world"));
    /** @type {object | null} The machine that the camera was fitted to. */
    this.fitted = null;
    session.on("view", () => this.draw());
    session.on("selection", () => this.mark());
    session.on("findings", () => this.mark());
  }

  get states() {
    return this.session.graph?.states ?? [];
  }

  draw() {
    const { graph, view, target } = this.session;
    this.patch(graph?.picture.split(/(?<=<\/g>)\n/).filter(Boolean) ?? []);
    this.frame.classList.toggle("stale", !view?.graph);
    if (graph && this.fitted !== target) {
      this.fitted = target;
      this.fit();
    }
    this.mark();
  }

  /**
   * Keeps the elements that are as they were, as an edit changes few.
   * @param {string[]} markups One for each state and arrow.
   */
  patch(markups) {
    const [old, parser] = [this.drawn, document.createElementNS("http://www.w3.org/2000/svg", "g")];
    const added = [...new Set(markups)].filter((it) => !old.has(it));
    // The server has escaped every name, and the page's policy runs no script from markup.
    parser.innerHTML = added.join("");
    for (const line of parser.querySelectorAll(".edge .line")) {
      const reach = /** @type {Element} */ (line.cloneNode());
      reach.setAttribute("class", "reach");
      line.before(reach);
    }
    [...parser.children].forEach((element, place) => old.set(added[place], element));
    this.drawn = new Map(markups.map((it) => [it, /** @type {Element} */ (old.get(it))]));
    for (const [markup, element] of old) if (!this.drawn.has(markup)) element.remove();
    let next = this.picture.firstElementChild;
    for (const element of this.drawn.values()) {
      if (element === next) next = next.nextElementSibling;
      else this.picture.insertBefore(element, next);
    }
    for (const element of this.picture.querySelectorAll(".moving")) {
      element.classList.remove("moving");
      element.removeAttribute("transform");
    }
  }

  fit() {
    if (this.session.graph) this.camera.fit(this.session.graph.area);
  }

  /** @param {Element} element */
  placesOf(element) {
    const arrows = element.getAttribute("data-arrows")?.split(" ").filter(Boolean) ?? [];
    return arrows.map((arrow) => this.session.graph?.places[parseInt(arrow)] ?? 0);
  }

  mark() {
    const { selection, findings } = this.session;
    /** @type {Map<string | number, string>} By the name of a state, or the place of a transition. */
    const marks = new Map();
    for (const { states, transitions, severity } of findings ?? []) {
      for (const key of [...states, ...transitions]) marks.set(key, severity);
    }
    const isDrawn = (/** @type {Subject} */ it) => ["states", "transitions"].includes(it.section ?? "");
    const chosen = new Set(selection.filter(isDrawn).map((it) => it.name ?? it.place));
    for (const element of this.picture.querySelectorAll("[data-state], [data-arrows]:not(.feeder)")) {
      const state = element.getAttribute("data-state");
      const keys = state === null ? this.placesOf(element) : [this.states[Number(state)].name];
      element.classList.toggle(
        "selected",
        keys.some((key) => chosen.has(key)),
      );
      for (const level of ["warning", "error"]) {
        element.classList.toggle(
          level,
          keys.some((key) => marks.get(key) === level),
        );
      }
    }
  }

  /** @param {string} name */
  reveal(name) {
    let state = this.states.find((it) => it.name === name);
    while (state && !state.box && state.parent !== null) state = this.states[state.parent];
    if (state?.box) this.camera.centerOn(state.box);
  }

  /** @param {number} state */
  lineage(state) {
    const all = [state];
    for (let it = this.states[state].parent; it !== null; it = this.states[it].parent) all.push(it);
    return all;
  }

  /**
   * The innermost state at a point, or null.
   * @param {number[]} point
   * @param {(state: number) => boolean} counts
   */
  stateAt(point, counts = () => true) {
    const place = this.states.findLastIndex(({ box }, it) => box && holds(box, point) && counts(it));
    return place < 0 ? null : place;
  }

  /** @param {number} state */
  isOpenParent(state) {
    return this.states.some(({ parent, box }) => parent === state && box);
  }
}
