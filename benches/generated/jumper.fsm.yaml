# Two parents of two leaves each, with transitions from both levels and an action on a parent.
initial: ground
params:
  speed: float
  grounded: {type: bool, default: true}
  jump: trigger
vars:
  air_jumps: {type: int, min: 0, max: 1}
states:
  ground: {initial: idle, enter: air_jumps = 1, states: [idle, run]}
  air: {initial: fall, states: [rise, fall]}
transitions:
  - {from: idle, when: speed > 10, to: run}
  - {from: run, when: speed <= 10, to: idle}
  - {from: rise, after: 100ms, to: fall}
  - {from: fall, when: grounded, to: ground}
  - {from: ground, when: jump, to: rise}
  - {from: ground, when: not grounded, to: air}
  - {from: air, when: jump and air_jumps > 0, do: air_jumps -= 1, to: rise}
