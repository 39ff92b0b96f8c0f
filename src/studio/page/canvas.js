// Draws the graph, and turns the pointer's work on it into gestures.

import { byId } from "../../diagram/page/scripts/dom.js";
import { Camera } from "./camera.js";

/** @import { Box, Session, Subject } from "./session.js" */
/** @typedef {{move(event: PointerEvent): void, end(event: PointerEvent): void}} Drag */

/** Pixels that a press may stray and still be a click. */
const SLACK = 4;

/** @param {string} id */
const part = (id) => /** @type {Element} */ (document.getElementById(id));

/**
 * @param {Box} box
 * @param {number[]} point
 */
const holds = ([left, top, width, height], [x, y]) =>
  x >= left && x <= left + width && y >= top && y <= top + height;

export class Canvas {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.frame = byId("diagram", HTMLElement);
    this.picture = part("picture");
    this.band = part("band");
    this.handle = part("handle");
    /** @type {number | null} The state that a drag would end on. */
    this.aimed = null;
    /** @type {Map<string, Element>} By their markup. */
    this.drawn = new Map();
    this.camera = new Camera(this.frame, part("world"));
    /** @type {number | null} The state that the handle is on. */
    this.hovered = null;
    /** @type {object | null} The machine that the camera was fitted to. */
    this.fitted = null;
    session.on("view", () => this.draw());
    session.on("selection", () => this.mark());
    session.on("findings", () => this.mark());
    this.frame.addEventListener("pointerdown", (event) => this.press(event));
    this.frame.addEventListener("pointermove", (event) => event.buttons || this.hover(event));
    this.frame.addEventListener("dblclick", (event) => this.doubleClick(event));
  }

  get states() {
    return this.session.graph?.states ?? [];
  }

  draw() {
    const { graph, view, target } = this.session;
    this.patch(graph?.picture.split(/(?<=<\/g>)\n/).filter(Boolean) ?? []);
    this.frame.classList.toggle("stale", !view?.graph);
    this.handle.removeAttribute("cx");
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
      element.classList.toggle("selected", keys.some((key) => chosen.has(key)));
      for (const level of ["warning", "error"]) {
        element.classList.toggle(level, keys.some((key) => marks.get(key) === level));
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

  /** @param {PointerEvent} event */
  hover(event) {
    if (event.target === this.handle) return;
    this.hovered = this.session.canEdit ? this.stateAt(this.camera.pointOf(event)) : null;
    const box = this.hovered === null ? null : this.states[this.hovered].box;
    if (!box) return this.handle.removeAttribute("cx");
    this.handle.setAttribute("cx", String(box[0] + box[2]));
    this.handle.setAttribute("cy", String(box[1] + Math.min(box[3] / 2, 20)));
  }

  /** @param {PointerEvent} press */
  press(press) {
    const start = this.camera.pointOf(press);
    const drag = this.begin(press, start);
    let isDragging = false;
    const ending = new AbortController();
    /** @param {PointerEvent} event */
    const move = (event) => {
      isDragging ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK;
      if (isDragging) drag.move(event);
    };
    /** @param {PointerEvent} event */
    const end = (event) => {
      ending.abort();
      this.band.removeAttribute("d");
      this.aimAt(null);
      if (isDragging) drag.end(event);
      else if (press.button === 0) this.click(press);
    };
    addEventListener("pointermove", move, ending);
    addEventListener("pointerup", end, ending);
  }

  /**
   * @param {PointerEvent} press
   * @param {number[]} start
   * @returns {Drag}
   */
  begin(press, start) {
    const element = /** @type {Element} */ (press.target);
    if (press.button !== 0) return this.panning(press);
    if (element === this.handle && this.hovered !== null) {
      return this.connecting(this.states[this.hovered].name, start);
    }
    if (press.shiftKey) return this.selecting(start);
    if (!this.session.canEdit) return this.panning(press);
    if (element.closest(".pseudo")?.textContent === "any state") return this.connecting("*", start);
    const state = this.stateAt(start);
    return state === null ? this.panning(press) : this.moving(state, start);
  }

  /** @param {PointerEvent} press */
  click(press) {
    const element = /** @type {Element} */ (press.target).closest("[data-arrows], [data-state]");
    const [place] = element ? this.placesOf(element) : [];
    const state = this.stateAt(this.camera.pointOf(press));
    if (place !== undefined) return this.session.select([{ section: "transitions", place }]);
    if (state === null) return this.session.select([]);
    const { name } = this.states[state];
    const kept = press.shiftKey ? this.session.selection.filter((it) => it.section === "states") : [];
    const others = kept.filter((it) => it.name !== name);
    this.session.select(others.length < kept.length ? others : [...others, { section: "states", name }]);
  }

  /** @param {MouseEvent} event */
  doubleClick(event) {
    const point = this.camera.pointOf(event);
    const state = this.stateAt(point);
    if (/** @type {Element} */ (event.target).closest("[data-arrows]")) return;
    if (state === null || this.isOpenParent(state)) this.addState(point);
    else if (this.session.folded.has(this.states[state].name)) {
      this.session.toggleFold(this.states[state].name);
    }
  }

  /** @param {number[]} point */
  async addState([x, y]) {
    if (!this.session.canEdit) return;
    const parent = this.stateAt([x, y], (it) => this.isOpenParent(it));
    await this.session.make({ do: "add state", ...this.within(parent, [x - 50, y - 18]) });
  }

  /**
   * A corner, as the server wants it.
   * @param {number | null} parent
   * @param {number[]} corner
   */
  within(parent, [x, y]) {
    const holder = parent === null ? null : this.states[parent];
    const [left, top] = holder?.box ?? [0, 0];
    return { parent: holder?.name ?? null, at: [x - left, y - top] };
  }

  /** @param {number | null} state */
  aimAt(state) {
    if (state === this.aimed) return;
    this.aimed = state;
    this.picture.querySelector(".target")?.classList.remove("target");
    this.picture.querySelector(`[data-state="${state}"]`)?.classList.add("target");
  }

  /**
   * @param {PointerEvent} last
   * @returns {Drag}
   */
  panning(last) {
    /** @param {PointerEvent} event */
    const move = (event) => {
      this.camera.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    return { move, end() {} };
  }

  /**
   * @param {number[]} start
   * @returns {Drag}
   */
  selecting([left, top]) {
    return {
      move: (event) => {
        const [x, y] = this.camera.pointOf(event);
        this.band.setAttribute("d", `M${left},${top}H${x}V${y}H${left}Z`);
      },
      end: (event) => {
        const [x, y] = this.camera.pointOf(event);
        /** @type {Box} */
        const area = [Math.min(left, x), Math.min(top, y), Math.abs(x - left), Math.abs(y - top)];
        const inside = this.states.filter(
          ({ box }) => box && holds(area, box) && holds(area, [box[0] + box[2], box[1] + box[3]]),
        );
        this.session.select(inside.map(({ name }) => ({ section: "states", name })));
      },
    };
  }

  /**
   * @param {string} from
   * @param {number[]} start
   * @returns {Drag}
   */
  connecting(from, start) {
    return {
      move: (event) => {
        this.band.setAttribute("d", `M${start}L${this.camera.pointOf(event)}`);
        this.aimAt(this.stateAt(this.camera.pointOf(event)));
      },
      end: (event) => {
        const to = this.stateAt(this.camera.pointOf(event));
        if (to !== null) this.session.make({ do: "connect", from, to: this.states[to].name });
      },
    };
  }

  /** The selected states that are drawn, but for those within another of them. */
  outermostSelected() {
    const names = this.session.selection.filter((it) => it.section === "states").map((it) => it.name);
    const chosen = [...this.states.keys()].filter((it) => names.includes(this.states[it].name));
    const isOutermost = (/** @type {number} */ state) =>
      !this.lineage(state).some((it) => it !== state && chosen.includes(it));
    return chosen.filter((it) => this.states[it].box && isOutermost(it));
  }

  /**
   * @param {number[]} states
   * @param {number[]} shift
   * @param {(state: number) => number | null} parentOf
   */
  move(states, [x, y], parentOf = (state) => this.states[state].parent) {
    const moved = states.map((state) => {
      const [left, top] = this.states[state].box ?? [0, 0];
      return { name: this.states[state].name, ...this.within(parentOf(state), [left + x, top + y]) };
    });
    if (moved.length > 0) this.session.make({ do: "move", states: moved });
  }

  /**
   * Dropped on a leaf, a state gets a transition to that, or with Alt goes into it.
   * @param {number} grabbed
   * @param {number[]} start
   * @returns {Drag}
   */
  moving(grabbed, [left, top]) {
    const selected = this.outermostSelected();
    const roots = selected.includes(grabbed) ? selected : [grabbed];
    const stays = (/** @type {number} */ state) => !this.lineage(state).some((it) => roots.includes(it));
    const elements = [...this.picture.querySelectorAll("[data-state]")].filter(
      (element) => !stays(Number(element.getAttribute("data-state"))),
    );
    return {
      move: (event) => {
        const [x, y] = this.camera.pointOf(event);
        for (const element of elements) {
          element.classList.add("moving");
          element.setAttribute("transform", `translate(${x - left} ${y - top})`);
        }
        this.handle.removeAttribute("cx");
        this.aimAt(this.stateAt([x, y], stays));
      },
      end: (event) => {
        const [x, y] = this.camera.pointOf(event);
        const under = this.stateAt([x, y], stays);
        if (under !== null && !this.isOpenParent(under) && !event.altKey && roots.length === 1) {
          const [from, to] = [grabbed, under].map((it) => this.states[it].name);
          return void this.session.make({ do: "connect", from, to });
        }
        const parent = this.stateAt([x, y], (it) => stays(it) && (event.altKey || this.isOpenParent(it)));
        const staysHome = parent === this.states[grabbed].parent;
        this.move(roots, [x - left, y - top], (it) => (staysHome ? this.states[it].parent : parent));
      },
    };
  }
}
