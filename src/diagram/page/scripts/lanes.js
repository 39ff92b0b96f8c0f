// The rows of the timeline. Each draws at most one shape a pixel, however long the run is.

import { append } from "./dom.js";
import { Track, lastWhere, spellValue } from "./run.js";
import { roundStride, spellBriefly, spellTime } from "./time.js";

/** @import { Run, Timer, Variable } from "./run.js" */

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

const AXIS_LABEL_WIDTH = 90;
/** Hues this far apart stay distinct for as long as any can. */
const GOLDEN_ANGLE = 137.5;
/** A graph goes up to its variable's `max`, unless the values stay below this share of it. */
const SHARE_OF_RANGE = 0.1;
/** Stands for the state of a region that is not active. */
const INACTIVE = -1;

/**
 * @param {HTMLElement} parent
 * @param {string} className
 * @param {string} name
 * @param {string[]} words What its value may read. The row is made high enough for the longest.
 */
function addRow(parent, className, name, words = []) {
  const row = append(parent, "div", `lane ${className}`);
  const head = append(row, "span", "quiet", name);
  const longest = words.reduce((most, word) => (word.length > most.length ? word : most), "");
  append(row, "span", "room", longest);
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
    const [first, last] = [Math.floor(start), Math.ceil(start + span) - 1];
    const [from, to] = [run.timeAt(first), run.timeAt(last)];
    const stride = roundStride((to - from) * Math.max(AXIS_LABEL_WIDTH / width, 1 / span));
    pen.fillStyle = color("--quiet");
    let freeFrom = 0;
    for (let time = Math.ceil(from / stride) * stride; time <= to; time += stride) {
      // Where ticks differ in length, a mark's step may be far past it, or next to another's.
      const step = run.firstStepFrom(time) ?? last;
      const x = Math.floor(((step + 0.5 - start) / span) * width);
      if (x < freeFrom || run.timeAt(step) - time >= stride) continue;
      const text = spellBriefly(time);
      freeFrom = x + 10 + pen.measureText(text).width;
      pen.fillRect(x, 4, 1, height);
      if (freeFrom < width + 5) pen.fillText(text, x + 5, height / 2);
    }
  };
  return { canvas: addRow(parent, "axis", "").canvas, draw, show: () => {} };
}

/**
 * The innermost active state of a region, or of the top of the machine.
 * @param {HTMLElement} parent
 * @param {Run} run
 * @param {{region: number | null, tips: number[]}} lane
 * @returns {Lane}
 */
export function stateLane(parent, run, { region, tips }) {
  const names = run.data.states;
  const isTip = new Set(tips);
  const tipIn = run.data.scenes.map(({ active }) => active.find((it) => isTip.has(it)) ?? INACTIVE);
  const words = tipIn.map((state) => names[state] ?? "");
  const title = region === null ? "state" : names[region];
  const { value, canvas } = addRow(parent, "states", title, words);
  /** @param {number} happening */
  const stateOf = (happening) => tipIn[run.data.happenings.scenes[happening]];
  const changes = [...run.happenings.steps.keys()].filter(
    (it) => it === 0 || stateOf(it) !== stateOf(it - 1),
  );
  const steps = changes.map((it) => run.happenings.steps[it]);
  const track = new Track(steps.map((step, place) => step - (steps[place - 1] ?? 0)));
  const visited = [...new Set(changes.map(stateOf))];
  const firstHue = 250 + 40 * run.data.lanes.findIndex((lane) => lane.region === region);
  const hues = new Map(visited.map((state, place) => [state, firstHue + place * GOLDEN_ANGLE]));

  /** @param {Sheet} sheet */
  const draw = (sheet) => {
    const { pen, height, color } = sheet;
    const [lightness, ink] = [color("--band-lightness"), color("--text")];
    forEachStretch(track, sheet, (first, last, x, width) => {
      // States that share a pixel share its height, so that a flicker cannot hide.
      const states = [...new Set(changes.slice(first, last + 1).map(stateOf))];
      states.sort((a, b) => a - b);
      states.forEach((state, place) => {
        if (state === INACTIVE) return;
        pen.fillStyle = `oklch(${lightness} 0.1 ${hues.get(state)})`;
        pen.fillRect(x, (height * place) / states.length, width, height / states.length);
      });
      const name = names[states[0]] ?? "";
      if (width > 12 && pen.measureText(name).width + 8 < width) {
        pen.fillStyle = ink;
        pen.fillText(name, x + 5, height / 2);
      }
    });
  };
  /** @param {number} step */
  const show = (step) => {
    value.textContent = names[stateOf(run.happenings.at(step))] ?? "";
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
 * The values at the bottom and the top of a graph. Zero is always on it.
 * @param {Variable} variable
 */
function scaleOf({ words, values, most }) {
  if (words) return [0, words.length - 1];
  const [low, high] = extremes(values, 0, values.length - 1);
  const top = most !== null && high >= most * SHARE_OF_RANGE ? most : high;
  return [Math.min(low, 0), Math.max(top, 0)];
}

/**
 * @param {HTMLElement} parent
 * @param {Run} run
 * @param {Variable} variable
 * @returns {Lane}
 */
export function variableLane(parent, run, variable) {
  const { name, kind, words, gaps, values, late } = variable;
  const { head, value, canvas } = addRow(parent, "variable", name, words ?? []);
  const track = new Track(gaps);
  const [least, most] = scaleOf(variable);
  head.title = words ? `${name}: ${kind}` : `${name}: ${kind}, drawn from ${least} to ${most}`;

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
      pen.fillRect(x, level, width, y(0) - level);
      pen.fillStyle = ink;
      pen.fillRect(x, level, width, 1);
      pen.fillRect(x, y(high), 1, y(low) - y(high) + 1);
    });
  };
  /** @param {number} step */
  const show = (step) => {
    const entry = track.at(step);
    const isSetLate = step === run.last && late !== null;
    const shown = isSetLate ? [values[entry], late] : [values[entry]];
    value.textContent = shown.map((it) => spellValue(variable, it)).join(" → ");
    value.classList.toggle("changed", isSetLate || (entry > 0 && track.steps[entry] === step));
  };
  return { canvas, draw, show };
}

/**
 * The time that is left on a timer.
 * @param {HTMLElement} parent
 * @param {Run} run
 * @param {Timer} timer
 * @returns {Lane}
 */
export function timerLane(parent, run, { name, lasts, longest, gaps, left, ends }) {
  const widest = `${spellTime(longest)} left`;
  const { head, value, canvas } = addRow(parent, "timer", name, [widest]);
  const track = new Track(gaps);
  head.title = `${name}: a timer of ${lasts}`;
  /** @param {number} step */
  const leftAt = (step) => {
    const entry = track.at(step);
    const end = ends[entry];
    return end === null ? left[entry] : Math.max(end - run.timeAt(step), 0);
  };

  /** @param {Sheet} sheet */
  const draw = ({ pen, width, height, start, span, color }) => {
    const [ink, wash] = [color("--lit"), color("--lit-ground")];
    const floor = height - 4;
    for (let x = 0; x < width; x += 1) {
      const [first, last] = [x, x + 1].map((edge) => Math.floor(start + (edge / width) * span));
      // A timer that starts and ends within a pixel still shows.
      const within = left.slice(track.at(first) + 1, track.at(last) + 1);
      const most = within.reduce((/** @type {number} */ a, b) => Math.max(a, b ?? -1), leftAt(first) ?? -1);
      if (most < 0) continue;
      const level = floor - (most / longest) * (floor - 3);
      pen.fillStyle = wash;
      pen.fillRect(x, level, 1, floor - level);
      pen.fillStyle = ink;
      pen.fillRect(x, level, 1, 1);
    }
  };
  /** @param {number} step */
  const show = (step) => {
    const time = leftAt(step);
    if (time === null) value.textContent = "stopped";
    else value.textContent = time === 0 ? "expired" : `${spellTime(time)} left`;
    value.classList.toggle("changed", step > run.first && time !== leftAt(step - 1));
  };
  return { canvas, draw, show };
}
