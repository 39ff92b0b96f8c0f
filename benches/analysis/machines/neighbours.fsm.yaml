# 8 regions of 10 states, each of which reads its neighbour.
initial: all
params:
  go0: bool
  go1: bool
  go2: bool
  go3: bool
  go4: bool
  go5: bool
  go6: bool
  go7: bool
states:
  all:
    parallel: true
    states:
      r0: {initial: r0_0, states: [r0_0, r0_1, r0_2, r0_3, r0_4, r0_5, r0_6, r0_7, r0_8, r0_9]}
      r1: {initial: r1_0, states: [r1_0, r1_1, r1_2, r1_3, r1_4, r1_5, r1_6, r1_7, r1_8, r1_9]}
      r2: {initial: r2_0, states: [r2_0, r2_1, r2_2, r2_3, r2_4, r2_5, r2_6, r2_7, r2_8, r2_9]}
      r3: {initial: r3_0, states: [r3_0, r3_1, r3_2, r3_3, r3_4, r3_5, r3_6, r3_7, r3_8, r3_9]}
      r4: {initial: r4_0, states: [r4_0, r4_1, r4_2, r4_3, r4_4, r4_5, r4_6, r4_7, r4_8, r4_9]}
      r5: {initial: r5_0, states: [r5_0, r5_1, r5_2, r5_3, r5_4, r5_5, r5_6, r5_7, r5_8, r5_9]}
      r6: {initial: r6_0, states: [r6_0, r6_1, r6_2, r6_3, r6_4, r6_5, r6_6, r6_7, r6_8, r6_9]}
      r7: {initial: r7_0, states: [r7_0, r7_1, r7_2, r7_3, r7_4, r7_5, r7_6, r7_7, r7_8, r7_9]}
transitions:
  - {from: r0_0, on: next0, to: r0_1}
  - {from: r0_1, when: go0, to: r0_2}
  - {from: r0_2, after: 0.5s, to: r0_3}
  - {from: r0_3, on: next0, when: not in(r1_5), to: r0_4}
  - {from: r0_4, when: go0, to: r0_5}
  - {from: r0_5, after: 0.5s, to: r0_6}
  - {from: r0_6, on: next0, when: in(r1_1) or in(r1_6), to: r0_7}
  - {from: r0_7, when: go0, to: r0_8}
  - {from: r0_8, after: 0.5s, to: r0_9}
  - {from: r0_9, on: next0, to: r0_0}
  - {from: r1_0, on: next1, to: r1_1}
  - {from: r1_1, when: go1, to: r1_2}
  - {from: r1_2, after: 0.5s, to: r1_3}
  - {from: r1_3, on: next1, when: not in(r2_5), to: r1_4}
  - {from: r1_4, when: go1, to: r1_5}
  - {from: r1_5, after: 0.5s, to: r1_6}
  - {from: r1_6, on: next1, when: in(r2_1) or in(r2_6), to: r1_7}
  - {from: r1_7, when: go1, to: r1_8}
  - {from: r1_8, after: 0.5s, to: r1_9}
  - {from: r1_9, on: next1, to: r1_0}
  - {from: r2_0, on: next2, to: r2_1}
  - {from: r2_1, when: go2, to: r2_2}
  - {from: r2_2, after: 0.5s, to: r2_3}
  - {from: r2_3, on: next2, when: not in(r3_5), to: r2_4}
  - {from: r2_4, when: go2, to: r2_5}
  - {from: r2_5, after: 0.5s, to: r2_6}
  - {from: r2_6, on: next2, when: in(r3_1) or in(r3_6), to: r2_7}
  - {from: r2_7, when: go2, to: r2_8}
  - {from: r2_8, after: 0.5s, to: r2_9}
  - {from: r2_9, on: next2, to: r2_0}
  - {from: r3_0, on: next3, to: r3_1}
  - {from: r3_1, when: go3, to: r3_2}
  - {from: r3_2, after: 0.5s, to: r3_3}
  - {from: r3_3, on: next3, when: not in(r4_5), to: r3_4}
  - {from: r3_4, when: go3, to: r3_5}
  - {from: r3_5, after: 0.5s, to: r3_6}
  - {from: r3_6, on: next3, when: in(r4_1) or in(r4_6), to: r3_7}
  - {from: r3_7, when: go3, to: r3_8}
  - {from: r3_8, after: 0.5s, to: r3_9}
  - {from: r3_9, on: next3, to: r3_0}
  - {from: r4_0, on: next4, to: r4_1}
  - {from: r4_1, when: go4, to: r4_2}
  - {from: r4_2, after: 0.5s, to: r4_3}
  - {from: r4_3, on: next4, when: not in(r5_5), to: r4_4}
  - {from: r4_4, when: go4, to: r4_5}
  - {from: r4_5, after: 0.5s, to: r4_6}
  - {from: r4_6, on: next4, when: in(r5_1) or in(r5_6), to: r4_7}
  - {from: r4_7, when: go4, to: r4_8}
  - {from: r4_8, after: 0.5s, to: r4_9}
  - {from: r4_9, on: next4, to: r4_0}
  - {from: r5_0, on: next5, to: r5_1}
  - {from: r5_1, when: go5, to: r5_2}
  - {from: r5_2, after: 0.5s, to: r5_3}
  - {from: r5_3, on: next5, when: not in(r6_5), to: r5_4}
  - {from: r5_4, when: go5, to: r5_5}
  - {from: r5_5, after: 0.5s, to: r5_6}
  - {from: r5_6, on: next5, when: in(r6_1) or in(r6_6), to: r5_7}
  - {from: r5_7, when: go5, to: r5_8}
  - {from: r5_8, after: 0.5s, to: r5_9}
  - {from: r5_9, on: next5, to: r5_0}
  - {from: r6_0, on: next6, to: r6_1}
  - {from: r6_1, when: go6, to: r6_2}
  - {from: r6_2, after: 0.5s, to: r6_3}
  - {from: r6_3, on: next6, when: not in(r7_5), to: r6_4}
  - {from: r6_4, when: go6, to: r6_5}
  - {from: r6_5, after: 0.5s, to: r6_6}
  - {from: r6_6, on: next6, when: in(r7_1) or in(r7_6), to: r6_7}
  - {from: r6_7, when: go6, to: r6_8}
  - {from: r6_8, after: 0.5s, to: r6_9}
  - {from: r6_9, on: next6, to: r6_0}
  - {from: r7_0, on: next7, to: r7_1}
  - {from: r7_1, when: go7, to: r7_2}
  - {from: r7_2, after: 0.5s, to: r7_3}
  - {from: r7_3, on: next7, when: not in(r0_5), to: r7_4}
  - {from: r7_4, when: go7, to: r7_5}
  - {from: r7_5, after: 0.5s, to: r7_6}
  - {from: r7_6, on: next7, when: in(r0_1) or in(r0_6), to: r7_7}
  - {from: r7_7, when: go7, to: r7_8}
  - {from: r7_8, after: 0.5s, to: r7_9}
  - {from: r7_9, on: next7, to: r7_0}
