// Turns the pointer's work on the graph into gestures.

import { holds, part } from "./canvas.js";

/** @import { Canvas } from "./canvas.js" */
/** @import { Box } from "./session.js" */
/** @typedef {{move(event: PointerEvent): void, end(event: PointerEvent): void}} Drag */

/** Pixels that a press may stray and still be a click. */
const SLACK = 4;

export class Pointer {
  /** @param {Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.session = canvas.session;
    this.camera = canvas.camera;
    this.band = part("band");
    this.handle = part("handle");
    /** @type {number | null} The state that a drag would end on. */
    this.aimed = null;
    /** @type {number | null} The state that the handle is on. */
    this.hovered = null;
    this.session.on("view", () => this.handle.removeAttribute("cx"));
    canvas.frame.addEventListener("pointerdown", (event) => this.press(event));
    canvas.frame.addEventListener("pointermove", (event) => event.buttons || this.hover(event));
    canvas.frame.addEventListener("dblclick", (event) => this.doubleClick(event));
  }

  /** @param {PointerEvent} event */
  hover(event) {
    if (event.target === this.handle) return;
    this.hovered = this.session.canEdit ? this.canvas.stateAt(this.camera.pointOf(event)) : null;
    const box = this.hovered === null ? null : this.canvas.states[this.hovered].box;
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
      return this.connecting(this.canvas.states[this.hovered].name, start);
    }
    if (press.shiftKey) return this.selecting(start);
    if (!this.session.canEdit) return this.panning(press);
    if (element.closest(".pseudo")?.textContent === "any state") return this.connecting("*", start);
    const state = this.canvas.stateAt(start);
    return state === null ? this.panning(press) : this.moving(state, start);
  }

  /** @param {PointerEvent} press */
  click(press) {
    const element = /** @type {Element} */ (press.target).closest("[data-arrows], [data-state]");
    const [place] = element ? this.canvas.placesOf(element) : [];
    const state = this.canvas.stateAt(this.camera.pointOf(press));
    if (place !== undefined) return this.session.select([{ section: "transitions", place }]);
    if (state === null) return this.session.select([]);
    const { name } = this.canvas.states[state];
    const kept = press.shiftKey ? this.session.selection.filter((it) => it.section === "states") : [];
    const others = kept.filter((it) => it.name !== name);
    this.session.select(others.length < kept.length ? others : [...others, { section: "states", name }]);
  }

  /** @param {MouseEvent} event */
  doubleClick(event) {
    const point = this.camera.pointOf(event);
    const state = this.canvas.stateAt(point);
    if (/** @type {Element} */ (event.target).closest("[data-arrows]")) return;
    if (state === null || this.canvas.isOpenParent(state)) this.addState(point);
    else if (this.session.folded.has(this.canvas.states[state].name)) {
      this.session.toggleFold(this.canvas.states[state].name);
    }
  }

  /** @param {number[]} point */
  async addState([x, y]) {
    if (!this.session.canEdit) return;
    const parent = this.canvas.stateAt([x, y], (it) => this.canvas.isOpenParent(it));
    await this.session.make({ do: "add state", ...this.within(parent, [x - 50, y - 18]) });
  }

  /**
   * A corner, as the server wants it.
   * @param {number | null} parent
   * @param {number[]} corner
   */
  within(parent, [x, y]) {
    const holder = parent === null ? null : this.canvas.states[parent];
    const [left, top] = holder?.box ?? [0, 0];
    return { parent: holder?.name ?? null, at: [x - left, y - top] };
  }

  /** @param {number | null} state */
  aimAt(state) {
    if (state === this.aimed) return;
    this.aimed = state;
    this.canvas.picture.querySelector(".target")?.classList.remove("target");
    this.canvas.picture.querySelector(`[data-state="${state}"]`)?.classList.add("target");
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
        const inside = this.canvas.states.filter(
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
        this.aimAt(this.canvas.stateAt(this.camera.pointOf(event)));
      },
      end: (event) => {
        const to = this.canvas.stateAt(this.camera.pointOf(event));
        if (to !== null) this.session.make({ do: "connect", from, to: this.canvas.states[to].name });
      },
    };
  }

  /** The selected states that are drawn, but for those within another of them. */
  outermostSelected() {
    const names = this.session.selection.filter((it) => it.section === "states").map((it) => it.name);
    const chosen = [...this.canvas.states.keys()].filter((it) => names.includes(this.canvas.states[it].name));
    const isOutermost = (/** @type {number} */ state) =>
      !this.canvas.lineage(state).some((it) => it !== state && chosen.includes(it));
    return chosen.filter((it) => this.canvas.states[it].box && isOutermost(it));
  }

  /**
   * @param {number[]} states
   * @param {number[]} shift
   * @param {(state: number) => number | null} parentOf
   */
  move(states, [x, y], parentOf = (state) => this.canvas.states[state].parent) {
    const moved = states.map((state) => {
      const [left, top] = this.canvas.states[state].box ?? [0, 0];
      return { name: this.canvas.states[state].name, ...this.within(parentOf(state), [left + x, top + y]) };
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
    const stays = (/** @type {number} */ state) =>
      !this.canvas.lineage(state).some((it) => roots.includes(it));
    const elements = [...this.canvas.picture.querySelectorAll("[data-state]")].filter(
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
        this.aimAt(this.canvas.stateAt([x, y], stays));
      },
      end: (event) => {
        const [x, y] = this.camera.pointOf(event);
        const under = this.canvas.stateAt([x, y], stays);
        if (under !== null && !this.canvas.isOpenParent(under) && !event.altKey && roots.length === 1) {
          const [from, to] = [grabbed, under].map((it) => this.canvas.states[it].name);
          return void this.session.make({ do: "connect", from, to });
        }
        const parent = this.canvas.stateAt(
          [x, y],
          (it) => stays(it) && (event.altKey || this.canvas.isOpenParent(it)),
        );
        const staysHome = parent === this.canvas.states[grabbed].parent;
        this.move(roots, [x - left, y - top], (it) => (staysHome ? this.canvas.states[it].parent : parent));
      },
    };
  }
}
