// The recorded run, as data.rs writes it, and what held at each of its steps.

import { clamp } from "./dom.js";

/**
 * @typedef {object} Scene What a step did, and what it left behind.
 * @property {number} state
 * @property {number | null} transition
 * @property {number | null} from
 * @property {boolean} dropped
 * @property {string} summary
 * @property {string} cause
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
 */

/**
 * @typedef {object} Data Times are nanoseconds. `gaps` are the steps between a track's entries.
 * @property {number} first
 * @property {number} last
 * @property {boolean} failed
 * @property {string[]} states
 * @property {Scene[]} scenes
 * @property {{gaps: number[], scenes: number[], counts: number[], entered: number[]}} happenings
 * @property {{gaps: number[], tick: number, time: number, dts: (number | null)[]}} clock
 *   `tick` and `time` are those of its first entry. A step that is no tick has no `dt`.
 * @property {Variable[]} variables
 */

export const SECOND = 1e9;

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
    /** The happenings that are not dropped events. */
    this.moves = [...data.happenings.scenes.keys()].filter((it) => !this.scene(it).dropped);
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
   * The step of the next move that ends in a state, going round to the start if need be.
   * @param {number} state
   * @param {number} step
   */
  nextVisit(state, step) {
    const now = this.moveAt(step);
    for (let ahead = 1; ahead <= this.moves.length; ahead += 1) {
      const move = (now + ahead) % this.moves.length;
      if (this.scene(this.moves[move]).state === state) return this.stepOfMove(move);
    }
    return step;
  }
}

/**
 * `1.250 s`, `2:05.000` or `1:00:00.000`.
 * @param {number} time
 */
export function spellTime(time) {
  const milliseconds = Math.round(time / 1e6);
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3);
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes === 0) return `${seconds} s`;
  const tail = seconds.padStart(6, "0");
  if (minutes < 60) return `${minutes}:${tail}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${tail}`;
}
