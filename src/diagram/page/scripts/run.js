// The recorded run, as data.rs writes it, and what held at each of its steps.

import { clamp } from "./dom.js";

/**
 * @typedef {object} Scene What a step did, and what it left behind.
 * @property {number[]} active
 * @property {number[]} arrived
 * @property {string[]} arrows
 * @property {{summary: string, cause: string}[]} moves
 * @property {string[]} remarks
 * @property {string} actions
 * @property {number[]} suspended
 * @property {string} holds
 */

/**
 * @typedef {object} Variable
 * @property {string} name
 * @property {string} kind
 * @property {string[] | null} words The names of its values, unless it is a number.
 * @property {number[]} gaps
 * @property {number[]} values
 * @property {number | null} most The largest number that it may be.
 * @property {number | null} late What it was set to after the last step.
 */

/**
 * @typedef {object} Timer
 * @property {string} name
 * @property {string} lasts As the definition spells it.
 * @property {number} longest The most that it has had left, or could at the default tuning.
 * @property {number[]} gaps
 * @property {(number | null)[]} left Null while it is stopped.
 * @property {(number | null)[]} ends The time at which it will expire, while it ages.
 */

/**
 * @typedef {object} Data Times are nanoseconds. `gaps` are the steps between a track's entries.
 * @property {number} first
 * @property {number} last
 * @property {boolean} failed
 * @property {string[]} states
 * @property {(number | null)[]} parents
 * @property {{region: number | null, tips: number[]}[]} lanes
 * @property {Scene[]} scenes
 * @property {{gaps: number[], texts: string[]}} readings
 * @property {{kind: string | null, gaps: number[], values: (string | number)[]}} labels
 *   A number is how far the labels of the rows are ahead of their ticks.
 * @property {Timer[]} timers
 * @property {{gaps: number[], scenes: number[], counts: number[], entered: number[][]}} happenings
 * @property {{gaps: number[], tick: number, time: number, dts: (number | null)[]}} clock
 *   `tick` and `time` are those of its first entry. A step that is no tick has no `dt`.
 * @property {Variable[]} variables
 */

/**
 * The last whole number in a range that passes a test, or else the first of the range.
 * @param {number} low
 * @param {number} high
 * @param {(place: number) => boolean} test True up to some place, and false after it.
 */
export function lastWhere(low, high, test) {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (test(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The steps at which something changes. */
export class Track {
  /** @param {number[]} gaps */
  constructor(gaps) {
    let step = 0;
    this.steps = Float64Array.from(gaps, (gap) => (step += gap));
  }

  /**
   * The entry that is in force at a step.
   * @param {number} step
   */
  at(step) {
    return lastWhere(0, this.steps.length - 1, (entry) => this.steps[entry] <= step);
  }
}

export class Run {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.first = data.first;
    this.last = data.last;
    this.clock = new Track(data.clock.gaps);
    /** By entry of the clock: what it reads after that entry's first step. */
    this.ticks = [data.clock.tick];
    this.times = [data.clock.time];
    const { gaps, dts } = data.clock;
    for (let entry = 1; entry < dts.length; entry += 1) {
      const [before, dt, repeats] = [dts[entry - 1], dts[entry], gaps[entry] - 1];
      this.ticks.push(this.ticks[entry - 1] + repeats + (dt === null ? 0 : 1));
      this.times.push(this.times[entry - 1] + repeats * (before ?? 0) + (dt ?? 0));
    }
    this.happenings = new Track(data.happenings.gaps);
    /** The happenings that are a start, a travel or a transition. */
    this.moves = [...data.happenings.scenes.keys()].filter((it) => this.scene(it).moves.length > 0);
    this.readings = new Track(data.readings.gaps);
    this.labels = new Track(data.labels.gaps);
  }

  /** @param {number} happening */
  scene(happening) {
    return this.data.scenes[this.data.happenings.scenes[happening]];
  }

  /** @param {number} step */
  timeAt(step) {
    const entry = this.clock.at(step);
    return this.times[entry] + (step - this.clock.steps[entry]) * (this.data.clock.dts[entry] ?? 0);
  }

  /** @param {number} step */
  tickAt(step) {
    const entry = this.clock.at(step);
    return this.ticks[entry] + step - this.clock.steps[entry];
  }

  /** @param {number} time */
  stepAt(time) {
    return lastWhere(this.first, this.last, (step) => this.timeAt(step) <= time);
  }

  /**
   * @param {number} time
   * @returns {number | null} Null if the run is over by then.
   */
  firstStepFrom(time) {
    if (this.timeAt(this.first) >= time) return this.first;
    const step = lastWhere(this.first, this.last, (it) => this.timeAt(it) < time) + 1;
    return step <= this.last ? step : null;
  }

  /**
   * @param {number} tick
   * @returns {number | null}
   */
  stepOfTick(tick) {
    if (tick < this.tickAt(this.first) || tick > this.tickAt(this.last)) return null;
    if (tick === this.tickAt(this.first)) return this.first;
    return lastWhere(this.first, this.last, (step) => this.tickAt(step) < tick) + 1;
  }

  /**
   * The `frame`, `tick` or `time` of the row of a recording that a step belongs to.
   * @param {number} step
   */
  labelAt(step) {
    const entry = this.labels.at(step);
    if (!(this.labels.steps[entry] <= step)) return "";
    const value = this.data.labels.values[entry];
    // A row's events come before its tick.
    const isEvent = this.data.clock.dts[this.clock.at(step)] === null;
    return typeof value === "string" ? value : String(value + this.tickAt(step) + Number(isEvent));
  }

  /**
   * The tick of the first row with that label.
   * @param {string} text
   * @returns {number | null}
   */
  stepOfLabel(text) {
    for (const [entry, value] of this.data.labels.values.entries()) {
      const firstTick = this.tickAt(Math.max(this.labels.steps[entry] - 1, this.first)) + 1;
      const step = this.stepOfTick(typeof value === "string" ? firstTick : Number(text) - value);
      if (step !== null && this.labelAt(step) === text) return step;
    }
    return null;
  }

  /**
   * For each transition that a step took, the values that its condition saw.
   * @param {number} step
   */
  readingsAt(step) {
    return this.data.readings.texts[this.readings.at(step)]?.split("\n") ?? [];
  }

  /** @param {number[]} states */
  leavesOf(states) {
    return states.filter((state, place) => this.data.parents[states[place + 1]] !== state);
  }

  /**
   * From the outermost in.
   * @param {number} state
   * @returns {number[]}
   */
  ancestorsOf(state) {
    const parent = this.data.parents[state];
    return parent === null ? [] : [...this.ancestorsOf(parent), parent];
  }

  /**
   * The place in `moves` of the latest one, up to and including a step.
   * @param {number} step
   */
  moveAt(step) {
    return lastWhere(0, this.moves.length - 1, (move) => this.stepOfMove(move) <= step);
  }

  /**
   * The step of a move, or the end of the run if there are not so many.
   * @param {number} move
   */
  stepOfMove(move) {
    if (move >= this.moves.length) return this.last;
    return clamp(this.happenings.steps[this.moves[move]], this.first, this.last);
  }

  /**
   * The step of the next move that enters a state, going round to the start if need be.
   * @param {number} state
   * @param {number} step
   */
  nextVisit(state, step) {
    const now = this.moveAt(step);
    for (let ahead = 1; ahead <= this.moves.length; ahead += 1) {
      const move = (now + ahead) % this.moves.length;
      if (this.scene(this.moves[move]).arrived.includes(state)) return this.stepOfMove(move);
    }
    return step;
  }
}

/**
 * @param {Variable} variable
 * @param {number} value
 */
export function spellValue({ words }, value) {
  return words ? words[value] : String(value);
}
