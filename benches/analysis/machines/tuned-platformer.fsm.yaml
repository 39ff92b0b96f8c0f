# The platformer with 20 ranged knobs and 3 presets.
initial: hero
consts: {stamina_max: 1320}
tuning:
  tired: {default: 240, min: 120, max: 480}
  up_cost: {default: 9, min: 1, max: 20}
  still_cost: {default: 2, min: 1, max: 10}
  jump_cost: {default: 330, min: 110, max: 660}
  ground_refill: {default: 1320, min: 660, max: 1320}
  swim_refill: {default: 1320, min: 660, max: 1320}
  boost_refill: {default: 1320, min: 660, max: 1320}
  least_to_jump: {default: 0, min: 0, max: 100}
  jump_buffer: {default: 5 ticks, min: 1 tick, max: 10 ticks}
  dash_buffer: {default: 5 ticks, min: 1 tick, max: 10 ticks}
  grace_time: {default: 6 ticks, min: 2 ticks, max: 12 ticks}
  cooldown_time: {default: 12 ticks, min: 6 ticks, max: 30 ticks}
  refill_time: {default: 6 ticks, min: 2 ticks, max: 12 ticks}
  attack_time: {default: 18 ticks, min: 10 ticks, max: 30 ticks}
  climb_delay: {default: 100ms, min: 50ms, max: 200ms}
  hold_delay: {default: 100ms, min: 50ms, max: 200ms}
  dash_time: {default: 150ms, min: 100ms, max: 300ms}
  boost_time: {default: 250ms, min: 100ms, max: 500ms}
  red_boost_time: {default: 250ms, min: 100ms, max: 500ms}
  squash_time: {default: 100ms, min: 50ms, max: 200ms}
presets:
  assisted: {grace_time: 12 ticks, jump_buffer: 10 ticks, up_cost: 4, still_cost: 1}
  strict: {grace_time: 3 ticks, jump_buffer: 2 ticks, dash_buffer: 2 ticks}
  heavy: {jump_cost: 440, tired: 330, cooldown_time: 20 ticks}
params:
  on_ground: bool
  in_water: bool
  wall: bool
  falling: bool
  grab: bool
  up: bool
  away: bool
  red: bool
  dash_dir: {type: enum, values: [side, up_dir, other]}
  jump: {type: trigger, lasts: jump_buffer}
  dash: {type: trigger, lasts: dash_buffer}
events: [booster, collide]
timers: {grace: grace_time, cooldown: cooldown_time, refill: refill_time, attack: attack_time}
vars:
  dashes: {type: int, min: 0, max: 1, default: 1}
  stamina: {type: int, min: 0, max: stamina_max, default: stamina_max}
states:
  hero:
    parallel: true
    states:
      feet:
      body:
        initial: normal
        states:
          normal: {update: normal_move}
          climb: {enter: climb_begin, update: climb_move}
          dashing:
            initial: plain_dash
            enter: [start cooldown, start refill, start attack, dash_begin]
            exit: dash_end
            states: [plain_dash, red_dash]
          swim: {enter: stamina = swim_refill, update: swim_move}
          boost: {enter: [dashes = 1, stamina = boost_refill]}
          hit_squash:
transitions:
  - {from: feet, when: on_ground and not running(refill), do: [start grace, stamina = ground_refill, dashes = 1]}
  - {from: feet, when: on_ground and running(refill), do: [start grace, stamina = ground_refill]}
  - {from: feet, when: not on_ground and in(swim) and not running(refill), do: dashes = 1}

  - {from: body, except: boost, on: booster, to: boost}
  - {from: [normal, climb], when: in_water, to: swim}
  - {from: normal, when: grab and stamina >= tired and falling and wall, to: climb}
  - {from: climb, when: jump and away, do: [stop grace, stop attack, wall_jump], to: normal}
  - {from: climb, when: jump and not away, do: [stop grace, stop attack, stamina -= jump_cost, climb_jump], to: normal}
  - {from: hit_squash, when: jump and on_ground, do: [stop grace, stop attack, jump], to: normal}
  - {from: hit_squash, when: jump and not on_ground, to: normal}
  - {from: [normal, climb, red_dash, hit_squash], when: dash and not running(cooldown) and dashes > 0, do: dashes -= 1, to: dashing}
  - {from: normal, when: jump and running(grace), do: [stop grace, stop attack, jump]}
  - {from: normal, when: jump and wall and grab and stamina > least_to_jump, do: [stop attack, stamina -= jump_cost, climb_jump]}
  - {from: normal, when: jump and wall and running(attack) and dash_dir == up_dir, do: [stop attack, super_wall_jump]}
  - {from: normal, when: jump and wall, do: [stop attack, wall_jump]}
  - {from: climb, when: not grab or not wall or stamina == 0, to: normal}
  - {from: climb, after: climb_delay, when: up, do: stamina -= up_cost}
  - {from: climb, after: hold_delay, when: not up, do: stamina -= still_cost}
  - {from: plain_dash, when: jump and running(grace) and dash_dir == side, do: [stop grace, stop attack, super_jump], to: normal}
  - {from: plain_dash, when: jump and wall and dash_dir == up_dir, do: [stop grace, stop attack, super_wall_jump], to: normal}
  - {from: plain_dash, when: jump and wall, do: [stop grace, stop attack, wall_jump], to: normal}
  - {from: plain_dash, after: dash_time, do: end_dash_speed, to: normal}
  - {from: swim, when: not in_water, to: normal}
  - {from: swim, when: dash and not running(cooldown) and dashes > 0, to: dashing}
  - {from: boost, when: dash and red, to: red_dash}
  - {from: boost, when: dash and not red, to: dashing}
  - {from: boost, after: red_boost_time, when: red, to: red_dash}
  - {from: boost, after: boost_time, when: not red, to: dashing}
  - {from: red_dash, on: collide, to: hit_squash}
  - {from: hit_squash, when: grab and wall, to: climb}
  - {from: hit_squash, after: squash_time, to: normal}
