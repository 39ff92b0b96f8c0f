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
const RUNNER = "fixtures/diagrams/runner.fsm.yaml";
const BOXES = "fixtures/diagrams/boxes.fsm.yaml";
const DESKTOP = { viewport: { width: 1360, height: 820 } };
const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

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

async function open(args, { status = 0, device = DESKTOP, address = "" } = {}) {
  const url = pathToFileURL(scratch("run.html")).href;
  fsm(["sim", ...args, "--html", scratch("run.html")], { status });
  troubles = [];
  page = await browser.newPage({ ...device, offline: true });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.url() === url || troubles.push(request.url()));
  await page.goto(url + address);
}

const text = (selector) => page.locator(selector).textContent();
const texts = (selector) => page.locator(selector).allTextContents();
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
  assert.equal(await text(".edge.lit"), "(1) [speed > 10]");
  assert.equal(await value("speed"), "12.5");

  await press("ArrowLeft");
  assert.deepEqual([await text(".state"), await value("speed")], ["idle", "0"]);
  await press("End", "Shift+ArrowLeft", "Shift+ArrowLeft");
  assert.deepEqual([await tick(), await text(".edge.lit"), await value("jump")], [31, "(3) [jump]", "set"]);
  await photograph("hero");
  await press("ArrowRight", "ArrowRight", "ArrowRight");
  assert.deepEqual([await text(".time-in-state"), await value("jump")], ["for 0.050 s", "clear"]);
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
  assert.deepEqual(await texts(".edge.lit"), ["", "«pop» menu"]);
  // The time before the push still counts.
  assert.equal(await text(".time-in-state"), "for 0.283 s");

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
  const script = scratch("clock.sim", "tick 3 dt=1s\nsend move\nsend stop\ntick 2 dt=50ms\ntick dt=2s\n");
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
  assert.equal(await text(".state"), "idle");
});

test("awkward names stay text", async () => {
  const lines = AWKWARD_NAMES.map((name) => `send \`${name.replaceAll("`", "``")}\`\n`);
  await open([awkwardMachine(), scratch("awkward.sim", lines.join(""))]);
  assert.equal(await text("h1"), '</title>"&\\');
  for (const name of AWKWARD_NAMES) {
    const shown = [".state", ".node.active .name", ".node.active title"].map(text);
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

test("every active state is lit, and each region has a lane", async () => {
  await open([BOXES, scratch("boxes.sim", "set lit\nsend door\nwait 1s\nsend menu\n")]);
  const lit = () => texts(".active > .name");
  assert.deepEqual(await lit(), ["game", "world", "house", "hall", "torch", "dark", "music"]);
  assert.deepEqual(await texts(".lane.states > :first-child"), ["state", "world", "torch", "music"]);

  await press("ArrowRight");
  assert.deepEqual(await texts(".summary"), ["house → yard", "yard → road"]);
  assert.deepEqual(await texts(".caption.lit"), ["door (not in burning)", "[lit]"]);
  await press("Shift+ArrowRight");
  assert.deepEqual([await value("world"), await value("torch")], ["road", "burning"]);
  await photograph("regions");
  await press("End");
  assert.deepEqual([await lit(), await value("world")], [["paused", "items"], ""]);
  assert.equal(await text("#suspended"), "suspended: road, burning, music");
});

test("a timer shows what is left, and stands still outside its state", async () => {
  const script = "set lit\nwait 2s\n";
  await open([BOXES, scratch("fuse.sim", script)]);
  assert.equal(await value("fuse"), "stopped");
  await press("PageDown");
  assert.equal(await value("fuse"), "2.000 s left");
  await page.close();

  await open([RUNNER, scratch("ledge.sim", "set grounded = false\ntick 10\n")]);
  await press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight");
  assert.equal(await value("coyote"), "0.050 s left");
  await page.click("#log button:has-text('coyote expires')");
  assert.deepEqual([await tick(), await value("coyote")], [7, "expired"]);
});

test("a condition comes with the values that it saw", async () => {
  await open([
    KNIGHT[0],
    scratch("air.sim", "send jump\nset rise = -1, grounded = false\nwait 0.2s\nsend jump\n"),
  ]);
  await press("End");
  assert.equal(await text(".cause"), "jump [air_jumps > 0] (air_jumps is 1)");
  assert.equal(await value("air_jumps"), "0");
});

test("a value that is set after the last step is shown there", async () => {
  const script = scratch("late.sim", "tick 2\nset speed = 12\nexpect that speed == 0\n");
  await open([HERO, script], { status: 1 });
  assert.equal(await text("#late"), "Set after this step: speed = 12");
  assert.equal(await value("speed"), "0 → 12");
  await press("ArrowLeft");
  assert.deepEqual([await text("#late"), await value("speed")], ["", "0"]);
});

test("a finger scrolls the graphs, and moves the playhead only by a tap or sideways", async () => {
  await open(KNIGHT, { device: PHONE });
  await photograph("phone");
  const { x, y, width } = await page.locator("#surface").boundingBox();
  const session = await page.context().newCDPSession(page);
  const swipe = async (across, down) => {
    const send = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    const at = (share) => [{ x: x + width / 2 + across * share, y: y + 150 + down * share }];
    await send("touchStart", at(0));
    for (let part = 1; part <= 10; part += 1) await send("touchMove", at(part / 10));
    await send("touchEnd", []);
  };
  await swipe(0, 0);
  const middle = await tick();
  assert.ok(middle > 150);
  await swipe(50, 3);
  assert.ok((await tick()) > middle + 50);
  await press("Home");
  await swipe(4, -100);
  await page.waitForFunction(() => document.getElementById("timeline").scrollTop > 0);
  assert.equal(await tick(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("a line of the list stays under the pointer, and keeps the focus", async () => {
  await open(KNIGHT);
  const row = page.locator("#log button").nth(5);
  const [before, words] = [await row.boundingBox(), await row.textContent()];
  await page.mouse.dblclick(before.x + 20, before.y + 5);
  assert.deepEqual(await row.boundingBox(), before);
  assert.deepEqual(await texts("#log [aria-current]:focus"), [words]);
  await press("ArrowDown", "ArrowDown", "ArrowUp");
  const next = await page.locator("#log button").nth(6).textContent();
  assert.deepEqual(await texts("#log [aria-current]:focus"), [next]);
});

test("Space plays after a speed is chosen", async () => {
  await open(KNIGHT);
  await page.click("#speed");
  await press("ArrowUp", "Enter", " ");
  assert.equal(await text("#play"), "Pause");
  assert.equal(await page.locator("#speed:open").count(), 0);
});

test("the diagram zooms, and the lit label stays in view", async () => {
  await open(KNIGHT);
  const width = async () => (await page.locator("#diagram svg").boundingBox()).width;
  const before = await width();
  await page.click("#enlarge");
  await press("]", "]", "[");
  assert.ok(Math.abs((await width()) / before - 1.25 ** 2) < 0.01);
  const view = await page.locator("#diagram").boundingBox();
  for (let move = 0; move < 12; move += 1) {
    await press("Shift+ArrowRight");
    const { x, y, width, height } = await page.locator(".caption.lit").boundingBox();
    assert.ok(x >= view.x && x + width <= view.x + view.width, `move ${move}`);
    assert.ok(y >= view.y && y + height <= view.y + view.height, `move ${move}`);
  }
  await page.check("#fit");
  assert.ok((await width()) <= view.width);
});

test("long names and failures are shown whole", async () => {
  const name = "a_name_that_goes_on_".repeat(3);
  const definition = { initial: name, states: [name, "other"], params: { [`${name}p`]: "bool" } };
  const machine = scratch("long.fsm.json", JSON.stringify(definition));
  for (const device of [DESKTOP, PHONE]) {
    await open([machine, scratch("long.sim", "expect state other\n")], { status: 1, device });
    const cut = await page.evaluate(() => {
      const parts = [...document.querySelectorAll("#failure, #now, #log, .lane span")];
      return parts.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent);
    });
    assert.deepEqual(cut, []);
    await photograph(`long-${device.viewport.width}`);
    await page.close();
  }
});

test("a graph draws 80 out of 100 four fifths of the way up", async () => {
  await open([KNIGHT[0], scratch("tired.sim", "tick 5\nset stamina = 80\ntick 5\n")]);
  const share = await page.locator(".lane:has-text('stamina') canvas").evaluate(async (canvas) => {
    for (let frame = 0; frame < 2; frame += 1) await new Promise(requestAnimationFrame);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const filled = (x) => {
      const isOpacity = (place) => place % (4 * canvas.width) === 4 * x + 3;
      return data.reduce((sum, byte, place) => sum + (isOpacity(place) ? byte : 0), 0);
    };
    return filled(canvas.width - 5) / filled(5);
  });
  assert.ok(share > 0.7 && share < 0.9, String(share));
});

test("a tick, a time or a frame can be gone to, and the address holds the place", async () => {
  const rows = Array.from({ length: 7500 }, (_, row) => `${row < 100 ? 9000 + row : row},1\n`);
  await open([HERO, scratch("frames.csv", `frame,speed\n${rows.join("")}`), "--quiet"], {
    address: "#tick=30",
  });
  assert.equal(await text("#clock"), "tick 30 · 0.500 s · [frame 9029]");
  for (const [place, expected] of [
    ["120", 120],
    ["2.5s", 150],
    ["1:30", 5400],
    ["frame 9050", 51],
    ["frame 200", 201],
    ["99999", 201],
  ]) {
    await press("g");
    await page.keyboard.type(place);
    await press("Enter");
    assert.equal(await tick(), expected, place);
  }
  await page.waitForURL(/#tick=201$/);
  await page.reload();
  assert.equal(await tick(), 201);
});

test("the axis is marked in round times", async () => {
  await open([HERO, scratch("long.sim", "wait 3600s\n")]);
  const marks = await page.locator(".axis canvas").evaluate(async (canvas) => {
    const written = new Set();
    canvas.getContext("2d").fillText = (text) => written.add(text);
    document.getElementById("zoom-out").click();
    for (let frame = 0; frame < 2; frame += 1) await new Promise(requestAnimationFrame);
    return [...written];
  });
  assert.deepEqual(marks, ["0 s", "10:00", "20:00", "30:00", "40:00", "50:00"]);
});
