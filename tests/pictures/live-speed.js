// For benches/studio: games that write recordings, and a page that watches them. It needs Linux's /proc.

import { mkdirSync, openSync, readFileSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { serve, visit } from "./studio.js";
import { launch, scratch } from "./support.js";

const HEADING = "# A recording of hero\nexpect state idle\n";
const [GAMES, RATE, SECONDS] = [100, 60, 10];

/** A speed for each tick, and a transition every half second. */
function frame(tick) {
  const isRunning = Math.floor(tick / 30) % 2 === 0;
  const outcome = tick % 30 === 0 ? `expect state ${isRunning ? "run" : "idle"}\n` : "";
  return `set speed = ${(isRunning ? 12 : 2) + (tick % 30) / 10}\ntick\n${outcome}`;
}

const frames = (count) => Array.from({ length: count }, (_, tick) => frame(tick)).join("");
const machine = scratch("hero.fsm.yaml", readFileSync("fixtures/hero.fsm.yaml"));
const browser = await launch();

async function watch(name) {
  mkdirSync(scratch(name));
  const server = await serve(machine, "--live", scratch(name));
  const page = await visit(browser, server.url);
  await page.waitForSelector("#notices p");
  const stat = () => readFileSync(`/proc/${server.pid}/stat`, "utf8").split(" ");
  const reaches = (tick) =>
    page.waitForFunction(
      (it) => document.getElementById("clock").textContent.startsWith(`tick ${it} `),
      tick,
      {
        timeout: 120_000,
      },
    );
  return {
    page,
    reaches,
    seconds: () => (Number(stat()[13]) + Number(stat()[14])) / 100,
    megabytes: () => ((stat()[23] * 4096) / 1e6).toFixed(0),
    close: () => page.close().then(server.stop),
  };
}

const many = await watch("many");
const files = Array.from({ length: GAMES }, (_, it) => openSync(scratch(`many/${it}.sim`, HEADING), "a"));
await many.reaches(0);
await many.page.evaluate(() => {
  window.lit = [];
  const note = () => requestAnimationFrame(() => window.lit.push(Date.now()));
  const node = document.querySelector('#picture [data-state="0"]');
  new MutationObserver(note).observe(node, { attributeFilter: ["class"] });
});
const [began, before, written] = [performance.now(), many.seconds(), []];
for (let tick = 0; tick < RATE * SECONDS; tick++) {
  await sleep(began + (tick * 1000) / RATE - performance.now());
  if (tick % 30 === 0) written.push(Date.now());
  for (const file of files) writeSync(file, frame(tick));
}
const share = (many.seconds() - before) / SECONDS;
const lit = await many.page.evaluate(() => window.lit);
const delays = written.map((time) => lit.find((it) => it > time) - time).toSorted((a, b) => a - b);
await many.close();

const long = await watch("long");
const hour = frames(RATE * 3600);
const file = openSync(scratch("long/hero.sim", HEADING + hour), "a");
const asked = performance.now();
await long.reaches(RATE * 3600);
const joined = performance.now() - asked;
const memory = [long.megabytes()];
for (let hours = 2; hours <= 24; hours++) {
  writeSync(file, hour);
  await long.reaches(hours * RATE * 3600);
  if (hours % 12 === 0) memory.push(long.megabytes());
}
await long.close();
await browser.close();

console.log(`| Live, on fixtures/hero.fsm.yaml | |
|---|--:|
| The studio's share of a core, for ${GAMES} games at ${RATE} ticks a second | ${(share * 100).toFixed(0)}% |
| From a line of one of them to its lit state, median and slowest of ${delays.length} | ${delays[delays.length >> 1]} and ${delays.at(-1)} ms |
| Joining a recording of an hour | ${joined.toFixed(0)} ms |
| Memory after 1, 12 and 24 hours of it | ${memory.join(", ")} MB |`);
