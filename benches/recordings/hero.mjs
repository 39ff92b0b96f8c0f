// fixtures/hero.fsm.yaml in XState. One event carries a whole row, which is the least work that
// XState can be given for it.

import { assign, setup } from "xstate";

/** @typedef {{type: "tick", speed: number, grounded: boolean, jump: boolean}} Tick */

/** `after: 0.1` at 60 ticks a second. */
const JUMP_TICKS = 6;

const machine = setup({
  types: {
    context: /** @type {{jump: boolean, ticks: number}} */ ({}),
    events: /** @type {Tick} */ ({}),
  },
  guards: {
    isFast: ({ event }) => event.speed > 10,
    isSlow: ({ event }) => event.speed <= 10,
    jumps: ({ context, event }) => context.jump || event.jump,
    lands: ({ context, event }) => event.grounded && context.ticks + 1 >= JUMP_TICKS,
  },
  actions: {
    // A trigger stays set until a transition uses it.
    keepJump: assign({ jump: ({ context, event }) => context.jump || event.jump }),
    takeOff: assign({ jump: false, ticks: 0 }),
    fly: assign(({ context, event }) => ({
      jump: context.jump || event.jump,
      ticks: context.ticks + 1,
    })),
  },
});

const takeOff = /** @type {const} */ ({ guard: "jumps", target: "jump", actions: "takeOff" });

export const hero = machine.createMachine({
  initial: "idle",
  context: { jump: false, ticks: 0 },
  states: {
    idle: { on: { tick: [{ guard: "isFast", target: "run", actions: "keepJump" }, takeOff] } },
    run: { on: { tick: [{ guard: "isSlow", target: "idle", actions: "keepJump" }, takeOff] } },
    jump: {
      on: { tick: [{ guard: "lands", target: "idle", actions: "keepJump" }, { actions: "fly" }] },
    },
  },
});
