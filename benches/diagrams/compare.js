// Both tools turn the same machine, each in its own language, into DOT. Each is timed as a whole
// process, in turns, and the median is taken.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const SIZES = [10, 1000];
const ROUNDS = 11;

/** @typedef {{from: string, to: string, on: string, when: string, do: string}} Transition */

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * Three transitions from each state, to three different states.
 * @param {string[]} states
 * @returns {Transition[]}
 */
function connect(states) {
  return states.flatMap((from, place) =>
    [1, 3, 7].map((stride) => ({
      from,
      to: states[(place + stride) % states.length],
      on: `event${stride}`,
      when: `speed > ${place % 20}`,
      do: `hook${stride}`,
    })),
  );
}

/**
 * @param {string[]} states
 * @param {Transition[]} transitions
 */
function asYaml(states, transitions) {
  const lines = transitions.map((transition) => {
    return `  - {${Object.entries(transition)
      .map((field) => field.join(": "))
      .join(", ")}}\n`;
  });
  const head = `initial: ${states[0]}\nparams: {speed: float}\nstates: [${states.join(", ")}]\n`;
  return `${head}transitions:\n${lines.join("")}`;
}

/**
 * @param {string[]} states
 * @param {Transition[]} transitions
 */
function asSmcat(states, transitions) {
  const lines = transitions.map(
    (it) => `${it.from} => ${it.to}: ${it.on} [${it.when}] / ${it.do};\n`,
  );
  return `${states.join(", ")};\n${lines.join("")}`;
}

/**
 * Milliseconds for one run, which has to draw every arrow.
 * @param {string[]} command
 * @param {number} arrows
 */
function time([program, ...args], arrows) {
  const start = performance.now();
  const dot = execFileSync(program, args, { maxBuffer: 2 ** 28 });
  const elapsed = performance.now() - start;
  assert.equal(dot.toString().split('" -> "').length - 1, arrows);
  return elapsed;
}

/** @param {number[]} times */
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

const fsm = resolve(process.env.FSM ?? "target/release/fsm");
const peer = JSON.parse(readFileSync(beside("package.json"), "utf8")).dependencies[
  "state-machine-cat"
];
const folder = mkdtempSync(join(tmpdir(), "fsm-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

console.log(`| States | Transitions | \`fsm dot\` | state-machine-cat ${peer} | Times faster |`);
console.log("|--:|--:|--:|--:|--:|");
for (const size of SIZES) {
  const states = Array.from({ length: size }, (_, place) => `s${place}`);
  const transitions = connect(states);
  const [yaml, smcat] = [join(folder, "m.fsm.yaml"), join(folder, "m.smcat")];
  writeFileSync(yaml, asYaml(states, transitions));
  writeFileSync(smcat, asSmcat(states, transitions));
  const commands = [
    [fsm, "dot", yaml],
    [process.execPath, beside("node_modules/.bin/smcat"), "-T", "dot", "-o", "-", smcat],
  ];
  const rounds = Array.from({ length: ROUNDS }, () =>
    commands.map((it) => time(it, transitions.length)),
  );
  const [ours, theirs] = commands.map((_, tool) => median(rounds.map((round) => round[tool])));
  const times = `${ours.toFixed(1)} ms | ${theirs.toFixed(0)} ms | ${(theirs / ours).toFixed(0)}`;
  console.log(`| ${size} | ${transitions.length} | ${times} |`);
}
