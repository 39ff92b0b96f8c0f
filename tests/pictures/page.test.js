// Uses the page of `fsm sim --html` in Chromium. SCREENSHOTS names a folder to keep pictures in.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { AWKWARD_NAMES, awkwardMachine, fsm, launch, scratch } from "./support.js";

const HERO = "fixtures/hero.fsm.yaml";
const KNIGHT = ["fixtures/diagrams/knight.fsm.yaml", "fixtures/diagrams/knight.sim"];
/** Runs from tick 11 to tick 20, jumps on tick 31, and lands on tick 37. */
const HOP = "tick 10\nset speed = 12.5\ntick 10\nset speed = 0\ntick 10\nset jump\ntick 20\n";

let browser;
let page;
let troubles;

before(async () => {
  browser = await launch();
});

after(() => browser.close());

afterEach(async () => {
  await page.close();
  assert.deepEqual(troubles, []);
});

async function open(args, { status = 0 } = {}) {
  const url = pathToFileURL(scratch("run.html")).href;
  fsm(["sim", ...args, "--html", scratch("run.html")], { status });
  troubles = [];
  page = await browser.newPage({ viewport: { width: 1360, height: 820 }, offline: true });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.url() === url || troubles.push(request.url()));
  await page.goto(url);
}

const text = (selector) => page.locator(selector).textContent();
const value = (name) => text(`.lane:has(> :first-child:text-is("${name}")) .value`);
const tick = async () => Number((await text("#clock")).match(/tick (\d+)/)[1]);

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function photograph(name) {
  if (!process.env.SCREENSHOTS) return;
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame += 1) await new Promise(requestAnimationFrame);
    });
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
  }
}

test("the keyboard steps, and the state, the transition and the values follow", async () => {
  await open([HERO, scratch("hop.sim", HOP)]);
  assert.equal(await text(".node.active"), "idle");
  assert.equal(await page.locator(".edge.lit").count(), 0);

  await press("Shift+ArrowRight");
  assert.equal(await tick(), 11);
  assert.equal(await text(".node.active"), "run");
  assert.equal(await text(".edge.lit"), "[speed > 10]");
  assert.equal(await value("speed"), "12.5");

  await press("ArrowLeft");
  assert.deepEqual([await text("#state"), await value("speed")], ["idle", "0"]);
  await press("End", "Shift+ArrowLeft", "Shift+ArrowLeft");
  assert.deepEqual(
    [await tick(), await text(".edge.lit"), await value("jump")],
    [31, "[jump]", "set"],
  );
  await photograph("hero");
  await press("ArrowRight", "ArrowRight", "ArrowRight");
  assert.deepEqual([await text("#time-in-state"), await value("jump")], ["for 0.050 s", "clear"]);
  await press("Home", "ArrowLeft");
  assert.equal(await tick(), 0);
});

test("the mouse steps, scrubs and picks", async () => {
  await open([HERO, scratch("hop.sim", HOP)]);
  await page.click("#next");
  await page.click("#forward");
  assert.equal(await tick(), 12);

  const { x, y, width } = await page.locator("#surface").boundingBox();
  await page.mouse.move(x + 2, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 30);
  await page.mouse.up();
  assert.equal(await tick(), 25);

  await page.click(".node:has-text('jump')");
  assert.equal(await tick(), 31);
  await page.click("#log button:has-text('idle → run')");
  assert.equal(await tick(), 11);
  await page.locator("#scrubber").fill("40");
  assert.equal(await tick(), 40);
});

test("it plays to the end and stops, by transition and by the clock", async () => {
  await open([HERO, scratch("hop.sim", HOP)]);
  for (const speed of ["transitions", "1"]) {
    await page.selectOption("#speed", speed);
    await page.click("#back");
    await press("Home", " ");
    await page.waitForSelector("#clock:has-text('tick 50')");
    assert.equal(await text("#play"), "Play");
  }
});

test("suspended states and dropped events are shown, in light and dark", async () => {
  await open(KNIGHT);
  await page.click(".node:has-text('air-slash')");
  assert.match(await text("#log"), /menu is dropped in fall/);
  await photograph("knight");
  await page.click(".node:has(.name:text-is('inventory'))");
  assert.equal(await text(".node.suspended .name"), "idle");
  await page.check("#fit");
  await photograph("knight-fit");
  await press("Shift+ArrowRight");
  assert.equal(await text(".edge.lit"), "«pop» menu");
  // The time before the push still counts.
  assert.equal(await text("#time-in-state"), "for 0.283 s");

  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await ground(), light);
});

test("a failed run opens at its failure", async () => {
  const script = scratch("fails.sim", "tap start\ntick 30\ntap pause\nexpect state play\ntick 9\n");
  await open(["fixtures/screens.fsm.yaml", script], { status: 1 });
  assert.match(await text("#failure"), /expected state play, but the state is paused/);
  assert.deepEqual([await tick(), await text(".node.active")], [34, "paused"]);
  await photograph("failure");
});

test("the clock counts ticks of any length, and no time for events", async () => {
  const script = scratch(
    "clock.sim",
    "tick 3 dt=1s\nsend move\nsend stop\ntick 2 dt=50ms\ntick dt=2s\n",
  );
  await open(["fixtures/player.fsm.yaml", script]);
  const readings = [];
  for (let step = 0; step < 8; step += 1) {
    await press("ArrowRight");
    readings.push(
      (await text("#clock"))
        .match(/[\d.]+/g)
        .map(Number)
        .join("@"),
    );
  }
  assert.deepEqual(readings, ["1@1", "2@2", "3@3", "3@3", "3@3", "4@3.05", "5@3.1", "6@5.1"]);
});

test("a run with no step works", async () => {
  await open([HERO, scratch("empty.sim", "expect state idle\n")]);
  await press("End", "Shift+ArrowLeft", "PageDown", "+", " ");
  await page.waitForSelector("#play:text-is('Play')");
  assert.equal(await text("#state"), "idle");
});

test("awkward names stay text", async () => {
  const lines = AWKWARD_NAMES.map((name) => `send \`${name.replaceAll("`", "``")}\`\n`);
  await open([awkwardMachine(), scratch("awkward.sim", lines.join(""))]);
  assert.equal(await text("h1"), '</title>"&\\');
  for (const name of AWKWARD_NAMES) {
    const shown = ["#state", ".node.active .name", ".node.active title"].map(text);
    assert.deepEqual(await Promise.all(shown), [name, name, name]);
    await press("ArrowRight");
  }
  assert.equal(await page.locator("b, img, br").count(), 0);
});

test("an hour's recording stays small, and every tick can be reached", async () => {
  const speedAt = (tick) => (10 + 6 * Math.sin(tick / 700) + 3 * Math.sin(tick / 53)).toFixed(4);
  const rows = Array.from({ length: 216_000 }, (_, row) => {
    return `${speedAt(row + 1)},${row % 977 > 40},${row % 977 === 0}\n`;
  });
  await open([HERO, scratch("hour.csv", `speed,grounded,jump\n${rows.join("")}`), "--quiet"]);
  assert.ok(statSync(scratch("run.html")).size < 3_000_000);
  await press("End");
  assert.equal(await text("#clock"), "tick 216000 · 1:00:00.000");
  await page.locator("#scrubber").fill("123456");
  await photograph("hour");
  await press("PageDown", "PageDown", "PageUp", "ArrowRight");
  assert.equal(await tick(), 123_517);
  assert.equal(Number(await value("speed")), Number(speedAt(123_517)));

  await press(..."++++++");
  await photograph("hour-zoomed");
  await press(..."++++++++++");
  const { x, y, width } = await page.locator("#surface").boundingBox();
  await page.mouse.click(x + width - 2, y + 30);
  assert.ok((await tick()) > 123_517 && (await tick()) <= 123_517 + 12);
});
