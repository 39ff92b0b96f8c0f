/**
 * A round returns a digest of the states that it went through.
 * @typedef {{name: string, round: () => number, isLibrary?: boolean}} Contender
 */

/**
 * Adds a state to a trace. It is cheap, so that the machines are what is measured.
 * @param {number} trace
 * @param {string} state
 */
export function digest(trace, state) {
  return (Math.imul(trace, 31) + state.charCodeAt(0)) | 0;
}

/**
 * Seeded numbers from 0 up to 1.
 * @param {number} seed
 */
export function numbers(seed) {
  return () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return seed / 2 ** 32;
  };
}
