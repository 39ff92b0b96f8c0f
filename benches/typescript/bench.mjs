// Times generated code against other ways to write the same machines, and prints a table. Every
// contender has a loop of its own, so that none is compiled for another's objects.

import * as events from "./events.mjs";
import * as heroes from "./heroes.mjs";

/** @import {Contender} from "./contender.mjs" */

/** The contenders take turns, and each one's best round counts, by its CPU time. */
const ROUNDS = 100;
/** The libraries take a hundred times as long, and so run only the first rounds. */
const LIBRARY_ROUNDS = 3;

/**
 * @param {string} job
 * @param {number} steps
 * @param {Contender[]} contenders
 */
function contest(job, steps, contenders) {
  const results = contenders.map((contender) => ({ contender, best: Infinity }));
  for (let round = 0; round < ROUNDS; round++) {
    let expected;
    for (const result of results) {
      if (result.contender.isLibrary && round >= LIBRARY_ROUNDS) continue;
      const start = process.cpuUsage();
      const trace = result.contender.round();
      const { user, system } = process.cpuUsage(start);
      result.best = Math.min(result.best, (user + system) * 1000);
      expected ??= trace;
      if (trace !== expected) throw new Error(`${result.contender.name} differs`);
    }
  }
  for (const { contender, best } of results) {
    const figures = [best / steps, best / results[0].best].map((figure) => figure.toFixed(2));
    console.log(`| ${job} | ${contender.name} | ${figures.join(" | ")} |`);
  }
}

console.log("| Job | Code | ns a step | Ratio |");
console.log("|---|---|--:|--:|");
contest("Random events", events.COUNT, events.contenders(events.random()));
contest("Predictable events", events.COUNT, events.contenders(events.predictable()));
contest("100,000 heroes", heroes.STEPS, heroes.contenders());
