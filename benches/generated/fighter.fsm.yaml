# Six states and twelve transitions, four of them guarded.
initial: idle
params: {grounded: bool, stamina: int}
events: [move, stop, jump, land, attack, hit]
states: [idle, run, jump, fall, attack, hurt]
transitions:
  - {from: idle, on: move, to: run}
  - {from: idle, on: jump, when: grounded, to: jump}
  - {from: idle, on: attack, when: stamina >= 20, to: attack}
  - {from: idle, on: hit, to: hurt}
  - {from: run, on: stop, to: idle}
  - {from: run, on: jump, when: grounded, to: jump}
  - {from: run, on: hit, to: hurt}
  - {from: jump, on: stop, to: fall}
  - {from: fall, on: land, when: grounded, to: idle}
  - {from: attack, on: stop, to: idle}
  - {from: attack, on: hit, to: hurt}
  - {from: hurt, on: stop, to: idle}
