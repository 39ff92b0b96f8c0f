# Twenty cooldowns, and a fuse that the battery always outruns, so `blown` is unreachable.
initial: idle
timers:
  t0: 5 ticks
  t1: 0.2s
  t2: 0.5s
  t3: 1s
  t4: 2s
  t5: 3s
  t6: 5s
  t7: 8s
  t8: 12s
  t9: 20s
  t10: 30s
  t11: 45s
  t12: 60s
  t13: 90s
  t14: 120s
  t15: 180s
  t16: 240s
  t17: 300s
  battery: 450s
  fuse: 600s
states:
  idle:
  skill0: {enter: start t0}
  skill1: {enter: start t1}
  skill2: {enter: start t2}
  skill3: {enter: start t3}
  skill4: {enter: start t4}
  skill5: {enter: start t5}
  skill6: {enter: start t6}
  skill7: {enter: start t7}
  skill8: {enter: start t8}
  skill9: {enter: start t9}
  skill10: {enter: start t10}
  skill11: {enter: start t11}
  skill12: {enter: start t12}
  skill13: {enter: start t13}
  skill14: {enter: start t14}
  skill15: {enter: start t15}
  skill16: {enter: start t16}
  skill17: {enter: start t17}
  armed: {enter: [start fuse, start battery]}
  blown: {final: true}
transitions:
  - {from: idle, on: use0, when: not running(t0), to: skill0}
  - {from: skill0, after: 0.4s, to: idle}
  - {from: idle, on: use1, when: not running(t1), to: skill1}
  - {from: skill1, after: 0.4s, to: idle}
  - {from: idle, on: use2, when: not running(t2) and expired(t1), to: skill2}
  - {from: skill2, after: 0.4s, to: idle}
  - {from: idle, on: use3, when: not running(t3), to: skill3}
  - {from: skill3, after: 0.4s, to: idle}
  - {from: idle, on: use4, when: not running(t4), to: skill4}
  - {from: skill4, after: 0.4s, to: idle}
  - {from: idle, on: use5, when: not running(t5) and expired(t4), to: skill5}
  - {from: skill5, after: 0.4s, to: idle}
  - {from: idle, on: use6, when: not running(t6), to: skill6}
  - {from: skill6, after: 0.4s, to: idle}
  - {from: idle, on: use7, when: not running(t7), to: skill7}
  - {from: skill7, after: 0.4s, to: idle}
  - {from: idle, on: use8, when: not running(t8) and expired(t7), to: skill8}
  - {from: skill8, after: 0.4s, to: idle}
  - {from: idle, on: use9, when: not running(t9), to: skill9}
  - {from: skill9, after: 0.4s, to: idle}
  - {from: idle, on: use10, when: not running(t10), to: skill10}
  - {from: skill10, after: 0.4s, to: idle}
  - {from: idle, on: use11, when: not running(t11) and expired(t10), to: skill11}
  - {from: skill11, after: 0.4s, to: idle}
  - {from: idle, on: use12, when: not running(t12), to: skill12}
  - {from: skill12, after: 0.4s, to: idle}
  - {from: idle, on: use13, when: not running(t13), to: skill13}
  - {from: skill13, after: 0.4s, to: idle}
  - {from: idle, on: use14, when: not running(t14) and expired(t13), to: skill14}
  - {from: skill14, after: 0.4s, to: idle}
  - {from: idle, on: use15, when: not running(t15), to: skill15}
  - {from: skill15, after: 0.4s, to: idle}
  - {from: idle, on: use16, when: not running(t16), to: skill16}
  - {from: skill16, after: 0.4s, to: idle}
  - {from: idle, on: use17, when: not running(t17) and expired(t16), to: skill17}
  - {from: skill17, after: 0.4s, to: idle}
  - {from: idle, on: arm, to: armed}
  - {from: armed, when: expired(fuse), to: blown}
  - {from: armed, when: expired(battery), to: idle}
