// Places in a run as people write them, in the "Go to" box and in the address.

import { MILLISECOND, readTime } from "./time.js";

/** @import { Run } from "./run.js" */

/**
 * The step that is meant by `120`, `tick 120`, `2.5s`, `1:30`, `frame 9001` or `step=7`.
 * @param {Run} run
 * @param {string} place
 * @returns {number | null} Null if the run has no such place.
 */
export function findPlace(run, place) {
  const [, word, text = ""] = place.trim().match(/^(tick|time|frame|step)?[ =]*(.*)$/i) ?? [];
  const isWhole = /^\d+$/.test(text);
  const kind = word?.toLowerCase() ?? (isWhole ? "tick" : "time");
  if (kind === "frame") return run.stepOfLabel(text);
  if (kind === "time") {
    const time = readTime(text);
    // The clock shows milliseconds, and what it shows should lead back to the same step.
    return time === null ? null : run.firstStepFrom(time - MILLISECOND / 2);
  }
  if (!isWhole) return null;
  const number = Number(text);
  if (kind === "tick") return run.stepOfTick(number);
  return number >= run.first && number <= run.last ? number : null;
}

/**
 * An event shares its tick with the step before it, and so goes by its own number.
 * @param {Run} run
 * @param {number} step
 */
export function addressOf(run, step) {
  const tick = run.tickAt(step);
  return run.stepOfTick(tick) === step ? `#tick=${tick}` : `#step=${step}`;
}
