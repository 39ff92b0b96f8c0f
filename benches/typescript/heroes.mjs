// A crowd of fixtures/hero.fsm.yaml machines, each given its inputs and ticked on every frame.

import { digest, numbers } from "./contender.mjs";
import { Machine, toNanos } from "./generated/hero.js";

/** @import {Contender} from "./contender.mjs" */
/** @import {State} from "./generated/hero.js" */
/** @typedef {{speed: Float32Array, grounded: Uint8Array, jumps: Uint8Array}} Frame */

const COUNT = 100_000;
const FRAMES = 16;
export const STEPS = COUNT * FRAMES;

/** It keeps exact time too, but does not look for NaN or round to 32 bits. */
class ByHand {
  /** @type {State} */
  state = "idle";
  nanos = 0;
  speed = 0;
  grounded = true;
  wantsJump = false;

  /** @param {number} nanos */
  tick(nanos) {
    this.nanos += nanos;
    if (this.state === "jump") {
      if (this.grounded && this.nanos >= 100_000_000) this.enter("idle");
    } else if (this.state === "idle" ? this.speed > 10 : this.speed <= 10) {
      this.enter(this.state === "idle" ? "run" : "idle");
    } else if (this.wantsJump) {
      this.wantsJump = false;
      this.enter("jump");
    }
  }

  /** @param {State} state */
  enter(state) {
    this.state = state;
    this.nanos = 0;
  }
}

/**
 * As in play, an input mostly stays as it was a frame ago.
 * @returns {Frame[]}
 */
function inputs() {
  const next = numbers(2);
  let speed = new Float32Array(COUNT).map(() => next() * 20);
  let grounded = new Uint8Array(COUNT).fill(1);
  return Array.from({ length: FRAMES }, () => {
    const jumps = new Uint8Array(COUNT).map(() => Number(next() < 1 / 50));
    speed = speed.map((last) => (next() < 1 / 20 ? next() * 20 : last));
    grounded = grounded.map((last, at) => Number(!jumps[at] && (last === 1 || next() < 1 / 8)));
    return { speed, grounded, jumps };
  });
}

/** @returns {Contender[]} */
export function contenders() {
  const [frames, nanos] = [inputs(), toNanos(1 / 60)];
  const byHand = Array.from({ length: COUNT }, () => new ByHand());
  const generated = Array.from({ length: COUNT }, () => Machine.start());
  return [
    {
      name: "hand-written",
      round: () => frames.reduce((trace, frame) => playByHand(byHand, frame, nanos, trace), 0),
    },
    {
      name: "`fsm gen`",
      round: () => frames.reduce((trace, frame) => playGenerated(generated, frame, nanos, trace), 0),
    },
  ];
}

/** @type {(crowd: ByHand[], frame: Frame, nanos: number, trace: number) => number} */
function playByHand(crowd, { speed, grounded, jumps }, nanos, trace) {
  for (let at = 0; at < crowd.length; at++) {
    const hero = crowd[at];
    hero.speed = speed[at];
    hero.grounded = grounded[at] === 1;
    if (jumps[at] === 1) hero.wantsJump = true;
    hero.tick(nanos);
    trace = digest(trace, hero.state);
  }
  return trace;
}

/** @type {(crowd: Machine[], frame: Frame, nanos: number, trace: number) => number} */
function playGenerated(crowd, { speed, grounded, jumps }, nanos, trace) {
  for (let at = 0; at < crowd.length; at++) {
    const hero = crowd[at];
    hero.setSpeed(speed[at]);
    hero.setGrounded(grounded[at] === 1);
    if (jumps[at] === 1) hero.setJump();
    hero.tickNanos(nanos);
    trace = digest(trace, hero.state);
  }
  return trace;
}
