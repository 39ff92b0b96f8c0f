// Uses the studio in Chromium, and reads what each gesture has done to the file.

import assert from "node:assert/strict";
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { drag, middleOf, serve, state, visit } from "./studio.js";
import { AWKWARD_NAMES, awkwardMachine, launch, run, scratch } from "./support.js";

const HERO = `# The hero.
initial: idle
params:
  speed: float # metres a second
states:
  idle: {plays: idle}
  run: {plays: run}
  air:
    initial: rise
    states:
      rise: {}
      fall: {}
transitions:
  # On the ground.
  - {from: idle, to: run, when: speed > 2}
  - {from: run, to: idle, when: speed < 1}
  - {from: idle, to: air, when: speed < -5}
  - {from: rise, to: fall, after: 1s}
  - {from: fall, on: land, to: idle}
`;

const browser = await launch();
let [folder, file, server, page, troubles] = [];
let folders = 0;

after(() => browser.close());

afterEach(async () => {
  await page.close();
  server.stop();
  assert.deepEqual(troubles, []);
});

async function open(text = HERO, prepare = () => {}) {
  folder = scratch(`studio-${folders++}`);
  mkdirSync(folder);
  file = join(folder, "hero.fsm.yaml");
  writeFileSync(file, text);
  prepare();
  server = await serve(folder);
  page = await visit(browser, server.url);
  troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
}

const saved = () => readFileSync(file, "utf8");
const field = (key) => page.locator(`#inspector [name="${key}"]`);
const button = (name) => page.getByRole("button", { name, exact: true }).first();
const at = (name) => middleOf(state(page, name));
const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** Waits until the file is that text, or matches that pattern, and the page has drawn it. */
async function becomes(wanted) {
  const holds = () => (wanted instanceof RegExp ? wanted.test(saved()) : saved() === wanted);
  for (let tries = 0; tries < 200 && !holds(); tries++) await sleep(25);
  (wanted instanceof RegExp ? assert.match : assert.equal)(saved(), wanted);
  await sleep(150);
}

/** Positions are kept as whole numbers, so a state may shift by a pixel. */
async function liesAt(name, [x, y]) {
  const [left, top] = await at(name);
  assert.ok(Math.hypot(left - x, top - y) < 2, `${name} is at ${left}, ${top}, not ${x}, ${y}`);
}

async function select(name) {
  await page.mouse.click(...(await at(name)));
  await page.waitForFunction((it) => document.querySelector('[name="rename"]')?.value === it, name);
}

async function enter(key, text) {
  await field(key).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

async function emptySpace() {
  const { x, y } = await page.locator("#diagram").boundingBox();
  return [x + 90, y + 40];
}

test("looking writes nothing", async () => {
  await open();
  await select("air");
  await button("Fold").click();
  await state(page, "rise").waitFor({ state: "detached" });
  await button("Unfold").click();
  await state(page, "rise").waitFor();
  const [[x, y], [left, top]] = [await at("run"), await emptySpace()];
  await drag(page, [left, top], [left + 30, top + 20]);
  await liesAt("run", [x + 30, y + 20]);
  for (const key of ["+", "-", "f", "/", "f", "a", "Enter"]) await page.keyboard.press(key);
  await shows("#picture .selected", "fall");
  assert.equal(saved(), HERO);
});

test("a state is added, named, joined up and deleted, and all of it undone and redone", async () => {
  await open();
  const before = await at("run");
  await page.mouse.dblclick(...(await emptySpace()));
  await page.waitForFunction(() => document.activeElement.value === "new_state");
  await page.keyboard.type("slide\n");
  const added = HERO.replace("transitions:", "  slide: {}\ntransitions:");
  await becomes(added);
  await liesAt("run", before);
  await drag(page, await at("run"), await at("slide"));
  await becomes(`${added}  - {from: run, to: slide}\n`);
  await enter("on", "duck");
  await becomes(/- \{from: run, (on: duck, to: slide|to: slide, on: duck)\}\n$/);
  const whole = saved();
  await select("slide");
  await page.keyboard.press("Delete");
  await becomes(HERO);
  await page.keyboard.press("Control+z");
  await becomes(whole);
  for (let step = 0; step < 4; step++) await page.keyboard.press("Control+z");
  await becomes(HERO);
  for (let step = 0; step < 4; step++) await page.keyboard.press("Control+Shift+z");
  await becomes(whole);
});

test("dragging writes the layout alone, and Tidy takes it out", async () => {
  await open();
  const [fall, [x, y]] = [await at("fall"), await at("run")];
  await drag(page, [x, y], [x, y - 100]);
  await becomes(/\nlayout:\n {2}idle: \[-?\d+, -?\d+\]\n/);
  assert.ok(saved().startsWith(HERO));
  await liesAt("run", [x, y - 100]);
  await liesAt("fall", fall);
  await button("Tidy").click();
  await becomes(HERO);
});

test("states go into a parent and out of it, several at once and by keyboard", async () => {
  await open();
  await select("rise");
  await drag(page, await at("rise"), await emptySpace());
  await becomes(/ {4}initial: fall\n {4}states:\n {6}fall: \{\}\n {2}rise: \{\}\n/);
  await select("rise");
  await page.keyboard.down("Shift");
  await page.mouse.click(...(await at("run")));
  await page.keyboard.up("Shift");
  await drag(page, await at("rise"), await at("air"));
  await becomes(/ {6}fall: \{\}\n {6}run: \{plays: run\}\n {6}rise: \{\}\n/);
  await page.keyboard.press("f");
  await select("run");
  await enter("parent", "idle");
  await becomes(/idle: \{plays: idle, .*states: \{run: \{plays: run\}\}/);
});

test("a condition completes names, and a bad one is never written", async () => {
  await open();
  await page.mouse.click(...(await middleOf(page.locator("#picture text", { hasText: "speed > 2" }))));
  await enter("when", "sped > 3");
  await shows(".problem", "sped");
  assert.equal(saved(), HERO);
  await page.keyboard.press("Control+a");
  await page.keyboard.type("sp");
  await shows(".offers[data-begun]", "speed");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" > 3\n");
  await becomes(HERO.replace("speed > 2", "speed > 3"));
});

test("a parameter shows its uses, and a rename carries through", async () => {
  await open();
  await page.locator(".entry", { hasText: "speed" }).click();
  await shows(".entry", "run → idle");
  await enter("rename", "pace");
  await becomes(HERO.replaceAll("speed", "pace"));
});

test("ways out are numbered and reordered", async () => {
  await open();
  await select("idle");
  await shows(".entry", "(3) idle → air");
  await page.getByLabel("Try it earlier").last().click();
  await becomes(
    /transitions:\n {2}- \{from: idle, to: air.*\n {2}# On the ground.\n {2}- \{from: idle, to: run/,
  );
});

test("a finding marks its arrows, and its fix is applied", async () => {
  await open(HERO.replace("speed < 1", "speed < 3"));
  await shows("#findings li", "flicker");
  await page.locator("#picture .warning").first().waitFor({ state: "attached" });
  await page.locator("#findings .fix").first().click();
  await becomes(HERO.replace("speed < 1", "speed <= 2"));
  await page.locator("#findings li", { hasText: "flicker" }).waitFor({ state: "detached" });
});

test("a state's panel has its facts", async () => {
  await open(HERO.replace("rise: {}", "rise: {enter: up = true, exit: up = false}") + "vars: {up: bool}\n");
  await select("rise");
  await shows("#inspector p", "up");
});

test("it says what has changed since the last commit", async () => {
  const git = (...args) =>
    run("git", ["-C", folder, "-c", "user.name=t", "-c", "user.email=t@t.test", ...args]);
  await open(HERO, () => [git("init"), git("add", "."), git("commit", "-m", "first")]);
  await button("Since the last commit").click();
  await shows("#changes", "behaves as it did");
  writeFileSync(file, HERO.replace("speed > 2", "speed > 4"));
  await shows("#changes", "the committed machine");
});

test("a change from outside keeps the view, and an edit of the older text is refused", async () => {
  await open();
  const before = await at("run");
  const changed = HERO.replace("transitions:", "  swim: {}\ntransitions:");
  writeFileSync(file, changed);
  await state(page, "swim").waitFor();
  await liesAt("run", before);
  await select("swim");
  await page.route("**/edit", (route) => [writeFileSync(file, `${changed}# Theirs.\n`), route.continue()]);
  await page.keyboard.press("Delete");
  await shows("#banner", "changed from outside");
  assert.equal(saved(), `${changed}# Theirs.\n`);
});

test("it says when the file is broken, read-only or gone, and when the server has stopped", async () => {
  await open();
  writeFileSync(file, HERO.replace("to: run", "to: rnu"));
  await shows("#banner", "Line 15");
  assert.ok(await state(page, "run").isVisible());
  rmSync(file);
  await shows("#banner", "is gone");
  writeFileSync(file, HERO);
  await page.locator("#banner").waitFor({ state: "hidden" });
  chmodSync(file, 0o444);
  await shows("#banner", "read-only");
  server.stop();
  await shows("#banner", "has stopped");
  assert.equal(saved(), HERO);
});

test("a new machine is started and built by keyboard", async () => {
  await open();
  page.on("dialog", (dialog) => dialog.accept("door"));
  await button("New machine").press("Enter");
  await state(page, "run").waitFor({ state: "detached" });
  file = join(folder, "door.fsm.yaml");
  await page.keyboard.press("n");
  await page.waitForFunction(() => document.activeElement.value === "new_state");
  await page.keyboard.type("open\n");
  await becomes(/ {2}open:/);
  await button("From any state").press("Enter");
  await becomes(/transitions:\n {2}- \{from: "\*", to: open\}\n$/);
});

test("names are text, never markup", async () => {
  await open(HERO, () => copyFileSync(awkwardMachine(), file));
  const drawn = await page.locator("#picture").textContent();
  for (const name of AWKWARD_NAMES.filter((it) => it.startsWith("<"))) assert.ok(drawn.includes(name), name);
  await page.keyboard.type("/<img\n");
  await shows("#inspector .entry", "<img src=x");
  assert.equal(await page.locator("main img, main b, main script").count(), 0);
});

test("a drag from the dot joins, a band selects, and a drop with Alt nests", async () => {
  await open();
  await page.mouse.move(...(await at("run")));
  await drag(page, await middleOf(page.locator("#handle")), await at("air"));
  await becomes(`${HERO}  - {from: run, to: air}\n`);
  const { x, y, width, height } = await page.locator("#picture .box").boundingBox();
  await page.keyboard.down("Shift");
  await drag(page, [x + width - 4, y + height - 4], [x + 4, y + 4]);
  await page.keyboard.up("Shift");
  await shows("#inspector button", "Delete the 2 selected");
  await page.keyboard.down("Alt");
  await drag(page, await at("run"), await at("idle"));
  await page.keyboard.up("Alt");
  await becomes(/idle: \{plays: idle, .*states: \{run: \{plays: run\}\}/);
});

test("a drag leaves the arrows of other states as they are", async () => {
  await open();
  const line = () =>
    page.locator("#picture .edge", { hasText: "after 1s" }).locator(".line").getAttribute("d");
  const [before, [x, y]] = [await line(), await at("run")];
  await drag(page, [x, y], [x, y - 100]);
  await becomes(/\nlayout:/);
  assert.equal(await line(), before);
  await page.keyboard.press("Control+z");
  await becomes(HERO);
  await liesAt("run", [x, y]);
});

test("two tabs see each other's edits, and neither undoes the other's", async () => {
  await open();
  const other = await visit(browser, server.url);
  await select("run");
  await enter("rename", "jog");
  await other.mouse.click(...(await middleOf(state(other, "jog"))));
  await other.locator('[name="exit"]').fill("pant");
  await other.keyboard.press("Enter");
  await becomes(/jog: \{plays: run, exit: pant\}/);
  await page.locator("#undo:disabled").waitFor();
  await other.close();
});
