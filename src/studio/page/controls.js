// A control for each parameter, event, knob and preset. Each gives a line of a script.

import { append } from "../../diagram/page/scripts/dom.js";

/**
 * @typedef {object} Control
 * @property {string} group
 * @property {string} name
 * @property {string} kind
 * @property {string} line With a value after it, it is whole.
 * @property {string} value
 * @property {string[]} [choices]
 * @property {(string | null)[]} [bounds]
 * @typedef {(value: string) => void} Shower
 */

const GROUPS = ["Parameters", "Events", "Knobs", "Presets"];
const SLIDER_STEPS = 200;

export class Controls {
  /**
   * @param {HTMLElement} frame
   * @param {(line: string) => void} give
   */
  constructor(frame, give) {
    this.frame = frame;
    this.give = give;
    /** What the controls are, whatever their values. */
    this.shape = "";
    /** @type {Map<string, Shower>} By line. */
    this.showers = new Map();
  }

  /** @param {Control[]} controls */
  show(controls) {
    const shape = JSON.stringify(controls.map((it) => (it.kind === "event" ? it : { ...it, value: "" })));
    if (shape !== this.shape) this.build(controls);
    this.shape = shape;
    for (const { line, value } of controls) this.showers.get(line)?.(value);
  }

  /** @param {Control[]} controls */
  build(controls) {
    this.frame.replaceChildren();
    this.showers.clear();
    for (const group of GROUPS) {
      const own = controls.filter((it) => it.group === group);
      if (own.length > 0) append(this.frame, "h2", "", group);
      for (const control of own) this.showers.set(control.line, this.add(control));
    }
  }

  /**
   * @param {Control} control
   * @returns {Shower}
   */
  add(control) {
    if (control.kind === "event") return this.addEvent(control);
    if (["trigger", "cue"].includes(control.kind)) return this.addSignal(control);
    const isFlag = ["bool", "button"].includes(control.kind);
    const row = append(this.frame, "label", isFlag ? "control flag" : "control");
    append(row, "span", "", control.name);
    if (isFlag) return this.addFlag(row, control);
    return control.kind === "enum" ? this.addChoice(row, control) : this.addNumber(row, control);
  }

  /** @param {Control} control */
  addEvent({ name, line, value }) {
    const row = value ? append(this.frame, "div", "control") : this.frame;
    const button = append(row, "button", "signal", name);
    const fields = value ? append(row, "input") : null;
    if (fields) Object.assign(fields, { value, ariaLabel: `The fields of ${name}` });
    button.addEventListener("click", () => this.give(line + (fields?.value ?? "")));
    return () => {};
  }

  /**
   * @param {Control} control
   * @returns {Shower}
   */
  addSignal({ name, line }) {
    const button = append(this.frame, "button", "signal", name);
    button.addEventListener("click", () => this.give(line + (button.ariaPressed !== "true")));
    return (value) => (button.ariaPressed = value);
  }

  /**
   * @param {HTMLElement} row
   * @param {Control} control
   * @returns {Shower}
   */
  addFlag(row, { line }) {
    const box = Object.assign(append(row, "input"), { type: "checkbox" });
    box.addEventListener("change", () => this.give(line + box.checked));
    return (value) => (box.checked = value === "true");
  }

  /**
   * @param {HTMLElement} row
   * @param {Control} control
   * @returns {Shower}
   */
  addChoice(row, { line, choices = [] }) {
    const select = append(row, "select");
    select.append(...choices.map((it) => new Option(it)));
    select.addEventListener("change", () => this.give(line + select.value));
    return (value) => select.value !== value && (select.value = value);
  }

  /**
   * @param {HTMLElement} row
   * @param {Control} control
   * @returns {Shower}
   */
  addNumber(row, { name, line, kind, bounds = [] }) {
    const inputs = [append(row, "input")];
    const [min, max] = bounds.map((it) => Number(it ?? NaN));
    if (min < max) {
      const step = kind === "int" ? 1 : (max - min) / SLIDER_STEPS;
      const slider = { type: "range", min, max, step, ariaLabel: `Slide ${name}` };
      inputs.push(Object.assign(append(row, "input"), slider));
    }
    for (const input of inputs) {
      input.addEventListener(input.type === "range" ? "input" : "change", () =>
        this.give(line + input.value),
      );
    }
    let shown = "";
    // What is being typed stays until the value itself changes.
    return (value) => {
      for (const it of inputs) if (value !== shown || it !== document.activeElement) it.value = value;
      shown = value;
    };
  }
}
