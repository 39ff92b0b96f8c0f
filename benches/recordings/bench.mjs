// Replays the same play of fixtures/hero.fsm.yaml in XState and in `fsm sim`.
// Usage: node bench.mjs FSM MACHINE FOLDER

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createActor } from "xstate";

import { hero } from "./hero.mjs";

/** @typedef {import("./hero.mjs").Tick} Tick */

const STEPS = 2_000_000;
const XSTATE_RUNS = 3;
const FSM_RUNS = 7;

/**
 * Seeded input in which the speed drifts across the threshold and the hero jumps now and then.
 * @returns {Tick[]}
 */
function play() {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  let speed = 0;
  let airborne = 0;
  return Array.from({ length: STEPS }, () => {
    speed = Math.min(20, Math.max(0, speed + (random() - 0.5) * 4));
    const jump = random() < 0.02;
    airborne = jump ? Math.floor(random() * 20) : Math.max(0, airborne - 1);
    return { type: "tick", speed: Number(speed.toFixed(2)), grounded: airborne === 0, jump };
  });
}

/**
 * The state after each tick.
 * @param {Tick[]} ticks
 * @returns {string[]}
 */
function runXState(ticks) {
  const actor = createActor(hero).start();
  return ticks.map((tick) => {
    actor.send(tick);
    return actor.getSnapshot().value;
  });
}

/**
 * Steps a second in the fastest of several runs.
 * @param {number} runs
 * @param {() => void} work
 * @returns {number}
 */
function rate(runs, work) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return STEPS / (Math.min(...times) / 1000);
}

const [fsm, machine, folder] = process.argv.slice(2);
const ticks = play();
/** @type {string[]} */
let states = [];
const baseline = rate(XSTATE_RUNS, () => (states = runXState(ticks)));

// Each row expects the state that XState was in, so `fsm sim` fails unless the two agree.
const rows = ticks.map(({ speed, grounded, jump }, place) => {
  return { frame: place + 1, speed, grounded, jump, state: states[place] };
});
const table = [Object.keys(rows[0]), ...rows.map(Object.values)];
const recordings = {
  "CSV": () => table.map((cells) => cells.join(",")),
  "CSV with semicolons and decimal commas": () =>
    table.map((cells) => cells.join(";").replace(".", ",")),
  "CSV with every cell quoted": () => table.map((cells) => `"${cells.join('","')}"`),
  "JSON Lines": () => rows.map((row) => JSON.stringify(row)),
};

/**
 * @param {string} name
 * @param {number} steps
 */
function report(name, steps) {
  console.log(`| ${name} | ${(steps / 1e6).toFixed(2)} | ${(steps / baseline).toFixed(1)} |`);
}

const { version } = createRequire(import.meta.url)("./node_modules/xstate/package.json");
console.log(`| ${STEPS.toLocaleString("en")} ticks | Million steps a second | Times XState |`);
console.log("|---|--:|--:|");
report(`XState ${version} on Node ${process.versions.node}, events in memory`, baseline);
for (const [name, lines] of Object.entries(recordings)) {
  const file = join(folder, "recording");
  writeFileSync(file, lines().join("\n") + "\n");
  const steps = rate(FSM_RUNS, () => {
    const { status } = spawnSync(fsm, ["sim", machine, file, "--quiet"], { stdio: "inherit" });
    if (status !== 0) throw new Error(`fsm sim failed on ${name}`);
  });
  report(`\`fsm sim --quiet\`, whole process, ${name}`, steps);
}
