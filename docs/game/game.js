// A small game. Its machines decide what happens, and this file moves and draws the bodies.

import { Recorder as Enemy } from "./enemy.js";
import { feed } from "./feed.js";
import { Recorder as Player } from "./player.js";

/** @typedef {{x: number, y: number, vx: number, vy: number}} Body Where its feet are, and its speed. */

const [WIDTH, FLOOR, SIZE, GRAVITY] = [800, 260, 30, 1800];
const LEDGE = { left: 180, right: 330, top: 170 };

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const field = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const address = () => field.value.trim();

/** @type {Set<string>} */
const keys = new Set();
const steering = () => Number(keys.has("ArrowRight")) - Number(keys.has("ArrowLeft"));
const hero = { x: 60, y: FLOOR, vx: 0, vy: 0 };
const foe = { x: 650, y: FLOOR, vx: 0, vy: 0 };
let facing = 1;

/** @type {import("./player.js").Hooks} */
const heroHooks = {
  walk: () => (hero.vx = steering() * 240),
  leap: () => (hero.vy = -640),
  knockBack: () => Object.assign(hero, { vx: hero.x < foe.x ? -260 : 260, vy: -350 }),
};
/** @type {import("./enemy.js").Hooks} */
const foeHooks = {
  pace: () => {
    if (Math.abs(foe.x - 650) > 80) facing = Math.sign(650 - foe.x);
    foe.vx = facing * 60;
  },
  facePlayer: () => (facing = hero.x < foe.x ? -1 : 1),
  rush: () => (foe.vx = facing * 420),
  exited: () => (foe.vx = 0),
};
const player = new Player(feed(address, "player"), heroHooks);
const enemy = new Enemy(feed(address, "enemy"), Date.now(), foeHooks);

/**
 * Returns whether it stands on something.
 * @param {Body} body
 * @param {number} dt
 */
function move(body, dt) {
  body.x = Math.min(Math.max(body.x + body.vx * dt, SIZE / 2), WIDTH - SIZE / 2);
  const isOverLedge = body.x > LEDGE.left && body.x < LEDGE.right && body.y <= LEDGE.top;
  const ground = isOverLedge ? LEDGE.top : FLOOR;
  body.vy += GRAVITY * dt;
  body.y = Math.min(body.y + body.vy * dt, ground);
  if (body.y === ground) body.vy = 0;
  return body.y === ground;
}

function collide() {
  if (player.machine.is("hurt")) return;
  if (Math.abs(hero.x - foe.x) > SIZE || Math.abs(hero.y - foe.y) > SIZE) return;
  if (hero.vy > 0 && hero.y < foe.y - SIZE / 2) {
    hero.vy = -450;
    enemy.send("stomped", foeHooks);
  } else if (enemy.machine.is("charge")) {
    player.send("hit", heroHooks);
  }
}

/** @param {number} dt */
function update(dt) {
  move(foe, dt);
  player.setGrounded(move(hero, dt));
  player.setMoving(steering() !== 0);
  enemy.setDistance(Math.round(Math.abs(hero.x - foe.x)));
  collide();
  player.advance(dt, heroHooks);
  enemy.advance(dt, foeHooks);
}

/**
 * @param {Body} body
 * @param {string} state
 * @param {string} colour
 */
function drawBody({ x, y }, state, colour) {
  pen.fillStyle = colour;
  pen.fillRect(x - SIZE / 2, y - SIZE, SIZE, SIZE);
  pen.fillText(state, x, y - SIZE - 8);
}

function draw() {
  pen.clearRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, { fillStyle: "#64748b", font: "14px sans-serif", textAlign: "center" });
  pen.fillRect(0, FLOOR, WIDTH, 8);
  pen.fillRect(LEDGE.left, LEDGE.top, LEDGE.right - LEDGE.left, 8);
  drawBody(hero, player.machine.state, "#3b82f6");
  drawBody(foe, enemy.machine.state, enemy.machine.is("wind_up") ? "#f59e0b" : "#ef4444");
}

addEventListener("keydown", ({ code, repeat }) => {
  keys.add(code);
  if (code === "Space" && !repeat) player.setJump();
});
addEventListener("keyup", ({ code }) => keys.delete(code));
field.addEventListener("input", () => field.blur());

let last = performance.now();
requestAnimationFrame(function frame(now) {
  update(Math.min(Math.max(now - last, 0) / 1000, 0.05));
  last = now;
  draw();
  requestAnimationFrame(frame);
});
