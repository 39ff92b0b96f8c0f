// Times in words, and from words. A time is a number of nanoseconds.

export const SECOND = 1e9;
export const MILLISECOND = 1e6;

/** The distances, in seconds, at which the marks of an axis are round. */
const ROUND_STRIDES = [
  ...[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60),
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3600),
];
const DAY = 86_400 * SECOND;

/**
 * `1.250 s`, `2:05.000` or `1:00:00.000`.
 * @param {number} time
 */
export function spellTime(time) {
  const milliseconds = Math.round(time / MILLISECOND);
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3);
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes === 0) return `${seconds} s`;
  const tail = seconds.padStart(6, "0");
  if (minutes < 60) return `${minutes}:${tail}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${tail}`;
}

/**
 * `1.25 s` or `2:05`.
 * @param {number} time
 */
export function spellBriefly(time) {
  return spellTime(time).replace(/\.?0+( s)?$/, "$1");
}

/**
 * Reads `2.5`, `2.5s`, `250ms`, `3min`, `1:30` and `1:00:00`.
 * @param {string} text
 * @returns {number | null}
 */
export function readTime(text) {
  const match = text.match(/^((?:\d+:){0,2}\d*\.?\d+) *(s|ms|min)?$/);
  if (!match) return null;
  const amount = match[1].split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  return amount * ({ ms: MILLISECOND, min: 60 * SECOND }[match[2]] ?? SECOND);
}

/**
 * The shortest round time that is at least `least`.
 * @param {number} least
 */
export function roundStride(least) {
  const strides = ROUND_STRIDES.map((seconds) => Math.round(seconds * SECOND));
  return strides.find((stride) => stride >= least) ?? Math.ceil(least / DAY) * DAY;
}
