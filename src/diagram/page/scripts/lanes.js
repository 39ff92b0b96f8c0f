// The rows of the timeline. Each draws at most one shape a pixel, however long the run is.

import { append } from "./dom.js";
import { Track, lastWhere, spellTime } from "./run.js";

/** @import { Run, Variable } from "./run.js" */

/**
 * @typedef {object} Sheet A canvas that is ready to be drawn on.
 * @property {CanvasRenderingContext2D} pen
 * @property {number} width
 * @property {number} height
 * @property {number} start The first step in view.
 * @property {number} span The steps in view.
 * @property {(name: string) => string} color Reads a property of the style sheet.
 */

/**
 * @typedef {object} Lane
 * @property {HTMLCanvasElement} canvas
 * @property {(sheet: Sheet) => void} draw
 * @property {(step: number) => void} show
 */

const AXIS_LABEL_WIDTH = 130;
/** Hues this far apart stay distinct for as long as any can. */
const GOLDEN_ANGLE = 137.5;

/**
 * @param {HTMLElement} parent
 * @param {string} className
 * @param {string} name
 */
function addRow(parent, className, name) {
  const row = append(parent, "div", `lane ${className}`);
  const head = append(row, "span", "quiet", name);
  return { head, value: append(row, "span", "value"), canvas: append(row, "canvas") };
}

/**
 * Visits the entries of a track that are in view. Those that share a pixel come together.
 * @param {Track} track
 * @param {Sheet} sheet
 * @param {(first: number, last: number, x: number, width: number) => void} visit
 */
function forEachStretch({ steps }, sheet, visit) {
  /** @param {number} entry */
  const left = (entry) => Math.floor(((steps[entry] - sheet.start) / sheet.span) * sheet.width);
  const end = steps.length - 1;
  let first = lastWhere(0, end, (entry) => steps[entry] <= sheet.start);
  while (first <= end && left(first) < sheet.width) {
    const x = Math.max(left(first), 0);
    const last = lastWhere(first, end, (entry) => left(entry) <= x);
    const right = last < end ? Math.min(left(last + 1), sheet.width) : sheet.width;
    if (first < last) visit(first, last, x, 1);
    const rest = first < last ? x + 1 : x;
    if (rest < right) visit(last, last, rest, right - rest);
    first = last + 1;
  }
}

/**
 * @param {HTMLElement} parent
 * @param {Run} run
 * @returns {Lane}
 */
export function axisLane(parent, run) {
  /** @param {Sheet} sheet */
  const draw = ({ pen, width, height, start, span, color }) => {
    const least = Math.max(1, (span * AXIS_LABEL_WIDTH) / width);
    const power = 10 ** Math.floor(Math.log10(least));
    const stride = power * ([1, 2, 3, 6].find((it) => it * power >= least) ?? 10);
    pen.fillStyle = color("--quiet");
    for (let step = Math.ceil(start / stride) * stride; step < start + span; step += stride) {
      const x = Math.floor(((step - start) / span) * width);
      const text = spellTime(run.timeAt(step));
      pen.fillRect(x, 4, 1, height);
      if (x + 5 + pen.measureText(text).width < width) pen.fillText(text, x + 5, height / 2);
    }
  };
  return { canvas: addRow(parent, "axis", "").canvas, draw, show: () => {} };
}

/**
 * @param {HTMLElement} parent
 * @param {Run} run
 * @returns {Lane}
 */
export function stateLane(parent, run) {
  const { value, canvas } = addRow(parent, "states", "state");
  /** @param {number} happening */
  const stateOf = (happening) => run.scene(happening).state;
  const changes = [...run.happenings.steps.keys()].filter(
    (it) => it === 0 || stateOf(it) !== stateOf(it - 1),
  );
  const steps = changes.map((it) => run.happenings.steps[it]);
  const track = new Track(steps.map((step, place) => step - (steps[place - 1] ?? 0)));
  const visited = [...new Set(changes.map(stateOf))];
  const hues = new Map(visited.map((state, place) => [state, 250 + place * GOLDEN_ANGLE]));

  /** @param {Sheet} sheet */
  const draw = (sheet) => {
    const { pen, height, color } = sheet;
    const [lightness, ink] = [color("--band-lightness"), color("--text")];
    forEachStretch(track, sheet, (first, last, x, width) => {
      // States that share a pixel share its height, so that a flicker cannot hide.
      const states = [...new Set(changes.slice(first, last + 1).map(stateOf))];
      states.sort((a, b) => a - b);
      states.forEach((state, place) => {
        pen.fillStyle = `oklch(${lightness} 0.1 ${hues.get(state)})`;
        pen.fillRect(x, (height * place) / states.length, width, height / states.length);
      });
      const name = run.data.states[states[0]];
      if (width > 12 && pen.measureText(name).width + 8 < width) {
        pen.fillStyle = ink;
        pen.fillText(name, x + 5, height / 2);
      }
    });
  };
  /** @param {number} step */
  const show = (step) => {
    value.textContent = run.data.states[stateOf(run.happenings.at(step))];
  };
  return { canvas, draw, show };
}

/**
 * @param {number[]} values
 * @param {number} first
 * @param {number} last
 */
function extremes(values, first, last) {
  let [least, most] = [Infinity, -Infinity];
  for (let place = first; place <= last; place += 1) {
    least = Math.min(least, values[place]);
    most = Math.max(most, values[place]);
  }
  return [least, most];
}

/**
 * @param {HTMLElement} parent
 * @param {Variable} variable
 * @returns {Lane}
 */
export function variableLane(parent, { name, kind, words, gaps, values }) {
  const { head, value, canvas } = addRow(parent, "variable", name);
  const track = new Track(gaps);
  const [least, most] = words ? [0, words.length - 1] : extremes(values, 0, values.length - 1);
  head.title = words ? `${name}: ${kind}` : `${name}: ${kind}, from ${least} to ${most} here`;

  /** @param {Sheet} sheet */
  const draw = (sheet) => {
    const { pen, height, color } = sheet;
    const [ink, wash] = [color("--lit"), color("--lit-ground")];
    const floor = height - 4;
    /** @param {number} number */
    const y = (number) => floor - ((number - least) / (most - least || 1)) * (floor - 3);
    let previous = track.at(sheet.start);
    forEachStretch(track, sheet, (_first, last, x, width) => {
      const [low, high] = extremes(values, previous, last);
      const level = y(values[last]);
      previous = last;
      pen.fillStyle = wash;
      pen.fillRect(x, level, width, floor - level);
      pen.fillStyle = ink;
      pen.fillRect(x, level, width, 1);
      pen.fillRect(x, y(high), 1, y(low) - y(high) + 1);
    });
  };
  /** @param {number} step */
  const show = (step) => {
    const entry = track.at(step);
    value.textContent = words ? words[values[entry]] : String(values[entry]);
    value.classList.toggle("changed", entry > 0 && track.steps[entry] === step);
  };
  return { canvas, draw, show };
}
