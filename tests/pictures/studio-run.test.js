// Plays machines in the studio, and watches real games there.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";

import { context } from "esbuild";

import { serve, state, visit } from "./studio.js";
import { fsm, launch, run, scratch } from "./support.js";

const browser = await launch();
let [folder, server, page, troubles] = [];
let folders = 0;

after(() => browser.close());

afterEach(async () => {
  await page.close();
  server.stop();
  assert.deepEqual(troubles, []);
});

/** Opens a copy of one machine. */
async function open(file, ...more) {
  folder = scratch(`run-${folders++}`);
  mkdirSync(join(folder, "runs"), { recursive: true });
  cpSync(file, join(folder, file.split("/").at(-1)));
  server = await serve(folder, ...more.map((it) => (it === "runs" ? join(folder, it) : it)));
  page = await visit(browser, server.url);
  troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
}

const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const lights = (name) => page.locator(`#picture .active text:text-is("${name}")`).first().waitFor();
const answer = (text) => page.once("dialog", (dialog) => dialog.accept(text));

async function type(label, text) {
  await page.locator("#run").getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("a machine is played by its controls, taken back, edited and saved as a test", async () => {
  await open("fixtures/hero.fsm.yaml");
  await press("Play");
  await lights("idle");
  await type("speed", "8");
  await shows(".way", "speed is 8, needs > 10");
  await press("Step");
  await type("speed", "12");
  await press("Next transition");
  await lights("run");
  await shows("#clock", "tick 2 ");
  assert.match(await page.locator("#picture .caption.lit").textContent(), /speed > 10/);

  await press("Run");
  await shows("#clock", /tick [3-9]\d /);
  await press("Pause");
  await press("tick 2");
  await shows("#clock", "tick 2 ");
  await page.locator("#controls").getByRole("button", { name: "jump" }).click();
  await page.keyboard.press(".");
  await lights("jump");
  await page.reload();
  await press("Play");
  await lights("jump");
  assert.equal(await page.locator("#scrubber").getAttribute("max"), "3");

  answer("hop");
  await press("Save as a test");
  await shows("#notices", "Saved as hop.sim");
  assert.match(fsm(["test", folder]).stdout, /1 passed/);
  await press("Tests");
  await shows("#tests", "run → idle");
  assert.ok(await page.locator("#picture .edge.untested").count());

  const file = join(folder, "hero.fsm.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll("10", "7"));
  await shows("#notices", "The edit changes tick 1 from idle");
  await press("Go there");
  await lights("run");
  await press("hop.sim (fails)");
  await shows("#notices", "the script expected");
});

test("one click plays a witness, and another goes to a state", async () => {
  await open("fixtures/faulty/threshold-flicker.fsm.yaml");
  await press("Play it");
  await shows("#log", "run → idle");
  await press("Start anew");
  await shows("#clock", "tick 0 ");
  await state(page, "run").click();
  await press("Take me there");
  await lights("run");

  await page.keyboard.press("Space");
  await shows("#toggle", "Pause");
  cpSync("fixtures/hero.fsm.yaml", join(folder, "hero.fsm.yaml"));
  await page.locator("#machines").hover();
  await page.locator("#machines").selectOption("hero.fsm.yaml");
  await shows("#toggle", "Run");
});

test("a live view stops when a `never` breaks", async () => {
  const definition = "initial: idle\nparams: {speed: float}\nnever: [speed > 50]\nstates: [idle]\n";
  await open(scratch("claim.fsm.yaml", definition), "--live", "runs");
  const recording = join(folder, "runs/one.sim");
  writeFileSync(recording, "# A recording of claim\nexpect state idle\ntick\n");
  await lights("idle");
  await page.locator("#breaking").check();
  await page.waitForRequest((request) => request.postData()?.includes('"breaking":true'));
  appendFileSync(recording, "set speed = 60\ntick\ntick\ntick\n");
  await shows("#notices", "At tick 2, one.sim breaks");
  await shows("#clock", "tick 2 ");
});

test("the keys of the browser game light its player's states", async () => {
  await open("docs/game/player.fsm.yaml");
  cpSync("docs/game", join(folder, "game"), { recursive: true });
  for (const name of ["player", "enemy"]) {
    fsm(["gen", `docs/game/${name}.fsm.yaml`, "--recorder", "-o", join(folder, `game/${name}.ts`)]);
  }
  const servedir = join(folder, "game");
  const tsc = ["--strict", "--checkJs", "--noEmit", "--module", "esnext", join(servedir, "game.js")];
  run("tests/pictures/node_modules/.bin/tsc", tsc);
  const bundler = await context({
    entryPoints: [`${servedir}/game.js`],
    bundle: true,
    outdir: `${servedir}/out`,
  });
  const { port } = await bundler.serve({ servedir, host: "127.0.0.1", port: 0 });
  const game = await browser.newPage();
  try {
    game.on("pageerror", (error) => troubles.push(error.message));
    await game.goto(`http://127.0.0.1:${port}/`);
    await press("Live");
    await shows("#notices", "Waiting for a game");
    await game.getByRole("textbox").fill(await page.locator("#feed").inputValue());
    await lights("stand");
    await shows("#instances .other", "a recording of enemy");
    await game.keyboard.down("ArrowLeft");
    await lights("run");
    await page.locator("#entering").selectOption("air");
    await game.keyboard.press("Space");
    await shows("#notices", "feed/player enters air");
    await lights("air");
    await press("Back");
    await shows(".way.taken", "→ air");
    await game.keyboard.up("ArrowLeft");
    await press("Catch up");
    await lights("stand");
    answer("leap");
    await press("Keep as a test");
    await shows("#notices", "Saved as leap.sim");
    assert.match(fsm(["test", join(folder, "leap.sim")]).stdout, /1 passed/);
    await press("Take into Play");
    await shows("#log", "run → air");
  } finally {
    await game.close();
    await bundler.dispose();
  }
});

test("generated Rust that writes a file as the manual says is followed, also when it starts again", async () => {
  await open("fixtures/hero.fsm.yaml", "--live", "runs");
  fsm(["gen", "fixtures/hero.fsm.yaml", "--recorder", "-o", join(folder, "hero.rs")]);
  const [, lines] = readFileSync("docs/play-and-live.md", "utf8").match(/```rust\n(.*?)```/s);
  const main = `mod hero;
    fn main() {
        let mut hero = watched().unwrap();
        for speed in io::stdin().lines() {
            hero.set_speed(speed.unwrap().parse().unwrap());
            hero.advance(hero::Machine::TICK, &mut ());
        }
    }`;
  writeFileSync(join(folder, "main.rs"), lines + main);
  run("rustc", ["--edition=2021", join(folder, "main.rs"), "--out-dir", folder]);
  for (const speed of [12, 20]) {
    const game = spawn(join(folder, "main"), { cwd: folder });
    try {
      await lights("idle");
      game.stdin.write(`${speed}\n`);
      await lights("run");
      await shows(".way", `speed is ${speed}`);
      await shows("#instances", "hero.sim");
    } finally {
      game.kill();
    }
  }
  appendFileSync(join(folder, "runs/hero.sim"), "tick\nexpect state jump\n");
  await shows("#notices", "another version of this machine. At tick 2 the game is in jump");
  assert.equal(await page.locator("#picture .active").count(), 0);
  await press("Go to the last that agrees");
  await lights("run");
});
