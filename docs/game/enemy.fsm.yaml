# The enemy of the browser game. It warns before it charges, and a jump on its head stuns it.
initial: patrol
params:
  distance: {type: float, min: 0, max: 800, default: 800}
events: [stomped]
tuning:
  sight: {default: 170.0, min: 100, max: 300}
states:
  patrol: {update: pace}
  wind_up: {enter: face_player}
  charge: {update: rush}
  rest:
  stunned:
transitions:
  - {from: "*", on: stomped, to: stunned}
  - {from: patrol, when: distance < sight, to: wind_up}
  - {from: wind_up, after: 300ms..700ms, to: charge}
  - {from: charge, after: 600ms, to: rest}
  - {from: rest, after: 800ms, to: patrol}
  - {from: stunned, after: 2s, to: patrol}
