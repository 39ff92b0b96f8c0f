# The player of the browser game. A jump may come a little before a landing, or a little after a ledge.
initial: stand
params:
  moving: bool
  grounded: {type: bool, default: true}
  jump: {type: trigger, lasts: 100ms}
events: [hit]
timers: {coyote: 100ms}
states:
  stand: {update: walk}
  run: {update: walk}
  air: {update: walk}
  hurt: {enter: knock_back}
transitions:
  - {from: "*", on: hit, to: hurt}
  - {from: [stand, run], when: jump, do: leap, to: air}
  - {from: [stand, run], when: not grounded, do: start coyote, to: air}
  - {from: stand, when: moving, to: run}
  - {from: run, when: not moving, to: stand}
  - {from: air, when: jump and running(coyote), do: [stop coyote, leap]}
  - {from: air, when: grounded, for: 2 ticks, do: stop coyote, to: stand}
  - {from: hurt, after: 400ms, when: grounded, to: stand}
