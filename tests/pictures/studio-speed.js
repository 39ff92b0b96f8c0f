// For benches/studio. It lies beside the checks, as it drives the page in their way.

import { readFileSync } from "node:fs";

import { middleOf, serve, visit } from "./studio.js";
import { launch, scratch } from "./support.js";

const server = await serve(scratch("timed.fsm.yaml", readFileSync(process.argv[2])));
const browser = await launch();
const page = await visit(browser, server.url);

await page.addInitScript(`addEventListener("DOMContentLoaded", ${timeNextPicture})`);
await page.waitForTimeout(1000);
await page.reload({ waitUntil: "domcontentloaded" });
const drawn = await page.evaluate(() => window.shown);
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1].toFixed(0);
const settle = () => page.waitForSelector("#show-findings:not(:has-text('…'))");

/** From the next key, or else from the start of the page, until the new picture is painted. */
function timeNextPicture() {
  window.began = 0;
  addEventListener("keydown", (event) => (window.began = event.timeStamp), { once: true });
  window.shown = new Promise((resolve) => {
    const end = () =>
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - window.began)));
    new MutationObserver(end).observe(document.getElementById("picture"), { childList: true });
  });
}

/** Selects a state by `key`, and times moving it. */
async function timeMoves(key) {
  await settle();
  await page.keyboard.press(key);
  const times = [];
  for (let count = 0; count < 11; count++) {
    await page.waitForTimeout(500);
    await settle();
    await page.evaluate(timeNextPicture);
    await page.keyboard.press("ArrowDown");
    times.push(await page.evaluate(() => window.shown));
  }
  return median(times);
}

const hub = await timeMoves("]");
const move = await timeMoves("[");

await settle();
const [x, y] = await middleOf(page.locator("#picture .selected text").first());
await page.mouse.move(x, y);
await page.mouse.down();
await page.evaluate(() => {
  window.frames = [];
  const note = (time) => [window.frames.push(time), requestAnimationFrame(note)];
  requestAnimationFrame(note);
});
await page.mouse.move(x + 200, y + 100, { steps: 100 });
const frames = await page.evaluate(() => window.frames);

console.log(`| The brawler | ms |
|---|--:|
| From loading the page to the graph, in a browser that is running | ${drawn.toFixed(0)} |
| From a key that moves its last state to the new picture, median of 11 | ${move} |
| The same for its first, to which most arrows lead | ${hub} |
| A frame while dragging, median | ${median(frames.slice(1).map((it, place) => it - frames[place]))} |`);
await browser.close();
server.stop();
