// fighter.fsm.yaml, written several ways and sent the same events.

import * as robot from "robot3";
import * as xstate from "xstate";

import { digest, numbers } from "./contender.mjs";
import { Machine, allEvents } from "./generated/fighter.js";

/** @import {Contender} from "./contender.mjs" */
/** @import {Event, State} from "./generated/fighter.js" */
/** @typedef {{type: Event, grounded: boolean, stamina: number}} Input */

/** Too many for a branch predictor to learn. */
export const COUNT = 200_000;

/** @returns {Input[]} */
export function random() {
  const next = numbers(1);
  const below = (/** @type {number} */ end) => Math.floor(next() * end);
  return Array.from({ length: COUNT }, () => ({
    type: allEvents[below(allEvents.length)],
    grounded: below(2) === 0,
    stamina: below(40),
  }));
}

/**
 * A tour of every state, with one event dropped, over and over.
 * @returns {Input[]}
 */
export function predictable() {
  /** @type {Event[]} */
  const tour = ["move", "jump", "attack", "stop", "land", "attack", "hit", "stop", "move", "stop"];
  return Array.from({ length: COUNT }, (_, at) => ({
    type: tour[at % tour.length],
    grounded: true,
    stamina: 30,
  }));
}

/** The least that does the job: no timer, no stored parameters and no hooks. */
class ByHand {
  /** @type {State} */
  state = "idle";

  /** @param {Input} input */
  step({ type, grounded, stamina }) {
    const state = this.state;
    switch (type) {
      case "move":
        if (state === "idle") this.state = "run";
        break;
      case "stop":
        if (state === "run" || state === "attack" || state === "hurt") this.state = "idle";
        else if (state === "jump") this.state = "fall";
        break;
      case "jump":
        if ((state === "idle" || state === "run") && grounded) this.state = "jump";
        break;
      case "land":
        if (state === "fall" && grounded) this.state = "idle";
        break;
      case "attack":
        if (state === "idle" && stamina >= 20) this.state = "attack";
        break;
      case "hit":
        if (state === "idle" || state === "run" || state === "attack") this.state = "hurt";
        break;
    }
  }
}

function withXState() {
  const jump = /** @type {const} */ ({ guard: "isGrounded", target: "jump" });
  const machine = xstate
    .setup({
      types: { events: /** @type {Input} */ ({}) },
      guards: {
        isGrounded: ({ event }) => event.grounded,
        isRested: ({ event }) => event.stamina >= 20,
      },
    })
    .createMachine({
      initial: "idle",
      states: {
        idle: {
          on: { move: "run", jump, attack: { guard: "isRested", target: "attack" }, hit: "hurt" },
        },
        run: { on: { stop: "idle", jump, hit: "hurt" } },
        jump: { on: { stop: "fall" } },
        fall: { on: { land: { guard: "isGrounded", target: "idle" } } },
        attack: { on: { stop: "idle", hit: "hurt" } },
        hurt: { on: { stop: "idle" } },
      },
    });
  return xstate.createActor(machine).start();
}

/** @returns {{send: (input: Input) => void, machine: {current: string}}} */
function withRobot() {
  // Its types take only names for events, though it passes an object on to the guards.
  const { createMachine, guard, interpret, state, transition } = /** @type {any} */ (robot);
  const isGrounded = guard((/** @type {unknown} */ _, /** @type {Input} */ it) => it.grounded);
  const isRested = guard((/** @type {unknown} */ _, /** @type {Input} */ it) => it.stamina >= 20);
  const [jump, hit] = [transition("jump", "jump", isGrounded), transition("hit", "hurt")];
  const stop = transition("stop", "idle");
  const machine = createMachine({
    idle: state(transition("move", "run"), jump, transition("attack", "attack", isRested), hit),
    run: state(stop, jump, hit),
    jump: state(transition("stop", "fall")),
    fall: state(transition("land", "idle", isGrounded)),
    attack: state(stop, hit),
    hurt: state(stop),
  });
  return interpret(machine, () => {});
}

/**
 * @param {Input[]} inputs
 * @returns {Contender[]}
 */
export function contenders(inputs) {
  const [byHand, generated] = [new ByHand(), Machine.start()];
  const [actor, service] = [withXState(), withRobot()];
  return [
    { name: "hand-written", round: () => driveByHand(byHand, inputs) },
    { name: "`fsm gen`", round: () => driveGenerated(generated, inputs) },
    { name: "robot3", isLibrary: true, round: () => driveRobot(service, inputs) },
    { name: "XState", isLibrary: true, round: () => driveXState(actor, inputs) },
  ];
}

/** @type {(fighter: ByHand, inputs: Input[]) => number} */
function driveByHand(fighter, inputs) {
  let trace = 0;
  for (let at = 0; at < inputs.length; at++) {
    fighter.step(inputs[at]);
    trace = digest(trace, fighter.state);
  }
  return trace;
}

/** @type {(fighter: Machine, inputs: Input[]) => number} */
function driveGenerated(fighter, inputs) {
  let trace = 0;
  for (let at = 0; at < inputs.length; at++) {
    const input = inputs[at];
    fighter.setGrounded(input.grounded);
    fighter.setStamina(input.stamina);
    fighter.send(input.type);
    trace = digest(trace, fighter.state);
  }
  return trace;
}

/** @type {(service: ReturnType<typeof withRobot>, inputs: Input[]) => number} */
function driveRobot(service, inputs) {
  let trace = 0;
  for (const input of inputs) {
    service.send(input);
    trace = digest(trace, service.machine.current);
  }
  return trace;
}

/** @type {(actor: ReturnType<typeof withXState>, inputs: Input[]) => number} */
function driveXState(actor, inputs) {
  let trace = 0;
  for (const input of inputs) {
    actor.send(input);
    trace = digest(trace, actor.getSnapshot().value);
  }
  return trace;
}
