# 32 regions of 10 states that do not read each other.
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
  go8: bool
  go9: bool
  go10: bool
  go11: bool
  go12: bool
  go13: bool
  go14: bool
  go15: bool
  go16: bool
  go17: bool
  go18: bool
  go19: bool
  go20: bool
  go21: bool
  go22: bool
  go23: bool
  go24: bool
  go25: bool
  go26: bool
  go27: bool
  go28: bool
  go29: bool
  go30: bool
  go31: bool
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
      r8: {initial: r8_0, states: [r8_0, r8_1, r8_2, r8_3, r8_4, r8_5, r8_6, r8_7, r8_8, r8_9]}
      r9: {initial: r9_0, states: [r9_0, r9_1, r9_2, r9_3, r9_4, r9_5, r9_6, r9_7, r9_8, r9_9]}
      r10: {initial: r10_0, states: [r10_0, r10_1, r10_2, r10_3, r10_4, r10_5, r10_6, r10_7, r10_8, r10_9]}
      r11: {initial: r11_0, states: [r11_0, r11_1, r11_2, r11_3, r11_4, r11_5, r11_6, r11_7, r11_8, r11_9]}
      r12: {initial: r12_0, states: [r12_0, r12_1, r12_2, r12_3, r12_4, r12_5, r12_6, r12_7, r12_8, r12_9]}
      r13: {initial: r13_0, states: [r13_0, r13_1, r13_2, r13_3, r13_4, r13_5, r13_6, r13_7, r13_8, r13_9]}
      r14: {initial: r14_0, states: [r14_0, r14_1, r14_2, r14_3, r14_4, r14_5, r14_6, r14_7, r14_8, r14_9]}
      r15: {initial: r15_0, states: [r15_0, r15_1, r15_2, r15_3, r15_4, r15_5, r15_6, r15_7, r15_8, r15_9]}
      r16: {initial: r16_0, states: [r16_0, r16_1, r16_2, r16_3, r16_4, r16_5, r16_6, r16_7, r16_8, r16_9]}
      r17: {initial: r17_0, states: [r17_0, r17_1, r17_2, r17_3, r17_4, r17_5, r17_6, r17_7, r17_8, r17_9]}
      r18: {initial: r18_0, states: [r18_0, r18_1, r18_2, r18_3, r18_4, r18_5, r18_6, r18_7, r18_8, r18_9]}
      r19: {initial: r19_0, states: [r19_0, r19_1, r19_2, r19_3, r19_4, r19_5, r19_6, r19_7, r19_8, r19_9]}
      r20: {initial: r20_0, states: [r20_0, r20_1, r20_2, r20_3, r20_4, r20_5, r20_6, r20_7, r20_8, r20_9]}
      r21: {initial: r21_0, states: [r21_0, r21_1, r21_2, r21_3, r21_4, r21_5, r21_6, r21_7, r21_8, r21_9]}
      r22: {initial: r22_0, states: [r22_0, r22_1, r22_2, r22_3, r22_4, r22_5, r22_6, r22_7, r22_8, r22_9]}
      r23: {initial: r23_0, states: [r23_0, r23_1, r23_2, r23_3, r23_4, r23_5, r23_6, r23_7, r23_8, r23_9]}
      r24: {initial: r24_0, states: [r24_0, r24_1, r24_2, r24_3, r24_4, r24_5, r24_6, r24_7, r24_8, r24_9]}
      r25: {initial: r25_0, states: [r25_0, r25_1, r25_2, r25_3, r25_4, r25_5, r25_6, r25_7, r25_8, r25_9]}
      r26: {initial: r26_0, states: [r26_0, r26_1, r26_2, r26_3, r26_4, r26_5, r26_6, r26_7, r26_8, r26_9]}
      r27: {initial: r27_0, states: [r27_0, r27_1, r27_2, r27_3, r27_4, r27_5, r27_6, r27_7, r27_8, r27_9]}
      r28: {initial: r28_0, states: [r28_0, r28_1, r28_2, r28_3, r28_4, r28_5, r28_6, r28_7, r28_8, r28_9]}
      r29: {initial: r29_0, states: [r29_0, r29_1, r29_2, r29_3, r29_4, r29_5, r29_6, r29_7, r29_8, r29_9]}
      r30: {initial: r30_0, states: [r30_0, r30_1, r30_2, r30_3, r30_4, r30_5, r30_6, r30_7, r30_8, r30_9]}
      r31: {initial: r31_0, states: [r31_0, r31_1, r31_2, r31_3, r31_4, r31_5, r31_6, r31_7, r31_8, r31_9]}
transitions:
  - {from: r0_0, on: next0, to: r0_1}
  - {from: r0_1, when: go0, to: r0_2}
  - {from: r0_2, after: 0.5s, to: r0_3}
  - {from: r0_3, on: next0, to: r0_4}
  - {from: r0_4, when: go0, to: r0_5}
  - {from: r0_5, after: 0.5s, to: r0_6}
  - {from: r0_6, on: next0, to: r0_7}
  - {from: r0_7, when: go0, to: r0_8}
  - {from: r0_8, after: 0.5s, to: r0_9}
  - {from: r0_9, on: next0, to: r0_0}
  - {from: r1_0, on: next1, to: r1_1}
  - {from: r1_1, when: go1, to: r1_2}
  - {from: r1_2, after: 0.5s, to: r1_3}
  - {from: r1_3, on: next1, to: r1_4}
  - {from: r1_4, when: go1, to: r1_5}
  - {from: r1_5, after: 0.5s, to: r1_6}
  - {from: r1_6, on: next1, to: r1_7}
  - {from: r1_7, when: go1, to: r1_8}
  - {from: r1_8, after: 0.5s, to: r1_9}
  - {from: r1_9, on: next1, to: r1_0}
  - {from: r2_0, on: next2, to: r2_1}
  - {from: r2_1, when: go2, to: r2_2}
  - {from: r2_2, after: 0.5s, to: r2_3}
  - {from: r2_3, on: next2, to: r2_4}
  - {from: r2_4, when: go2, to: r2_5}
  - {from: r2_5, after: 0.5s, to: r2_6}
  - {from: r2_6, on: next2, to: r2_7}
  - {from: r2_7, when: go2, to: r2_8}
  - {from: r2_8, after: 0.5s, to: r2_9}
  - {from: r2_9, on: next2, to: r2_0}
  - {from: r3_0, on: next3, to: r3_1}
  - {from: r3_1, when: go3, to: r3_2}
  - {from: r3_2, after: 0.5s, to: r3_3}
  - {from: r3_3, on: next3, to: r3_4}
  - {from: r3_4, when: go3, to: r3_5}
  - {from: r3_5, after: 0.5s, to: r3_6}
  - {from: r3_6, on: next3, to: r3_7}
  - {from: r3_7, when: go3, to: r3_8}
  - {from: r3_8, after: 0.5s, to: r3_9}
  - {from: r3_9, on: next3, to: r3_0}
  - {from: r4_0, on: next4, to: r4_1}
  - {from: r4_1, when: go4, to: r4_2}
  - {from: r4_2, after: 0.5s, to: r4_3}
  - {from: r4_3, on: next4, to: r4_4}
  - {from: r4_4, when: go4, to: r4_5}
  - {from: r4_5, after: 0.5s, to: r4_6}
  - {from: r4_6, on: next4, to: r4_7}
  - {from: r4_7, when: go4, to: r4_8}
  - {from: r4_8, after: 0.5s, to: r4_9}
  - {from: r4_9, on: next4, to: r4_0}
  - {from: r5_0, on: next5, to: r5_1}
  - {from: r5_1, when: go5, to: r5_2}
  - {from: r5_2, after: 0.5s, to: r5_3}
  - {from: r5_3, on: next5, to: r5_4}
  - {from: r5_4, when: go5, to: r5_5}
  - {from: r5_5, after: 0.5s, to: r5_6}
  - {from: r5_6, on: next5, to: r5_7}
  - {from: r5_7, when: go5, to: r5_8}
  - {from: r5_8, after: 0.5s, to: r5_9}
  - {from: r5_9, on: next5, to: r5_0}
  - {from: r6_0, on: next6, to: r6_1}
  - {from: r6_1, when: go6, to: r6_2}
  - {from: r6_2, after: 0.5s, to: r6_3}
  - {from: r6_3, on: next6, to: r6_4}
  - {from: r6_4, when: go6, to: r6_5}
  - {from: r6_5, after: 0.5s, to: r6_6}
  - {from: r6_6, on: next6, to: r6_7}
  - {from: r6_7, when: go6, to: r6_8}
  - {from: r6_8, after: 0.5s, to: r6_9}
  - {from: r6_9, on: next6, to: r6_0}
  - {from: r7_0, on: next7, to: r7_1}
  - {from: r7_1, when: go7, to: r7_2}
  - {from: r7_2, after: 0.5s, to: r7_3}
  - {from: r7_3, on: next7, to: r7_4}
  - {from: r7_4, when: go7, to: r7_5}
  - {from: r7_5, after: 0.5s, to: r7_6}
  - {from: r7_6, on: next7, to: r7_7}
  - {from: r7_7, when: go7, to: r7_8}
  - {from: r7_8, after: 0.5s, to: r7_9}
  - {from: r7_9, on: next7, to: r7_0}
  - {from: r8_0, on: next8, to: r8_1}
  - {from: r8_1, when: go8, to: r8_2}
  - {from: r8_2, after: 0.5s, to: r8_3}
  - {from: r8_3, on: next8, to: r8_4}
  - {from: r8_4, when: go8, to: r8_5}
  - {from: r8_5, after: 0.5s, to: r8_6}
  - {from: r8_6, on: next8, to: r8_7}
  - {from: r8_7, when: go8, to: r8_8}
  - {from: r8_8, after: 0.5s, to: r8_9}
  - {from: r8_9, on: next8, to: r8_0}
  - {from: r9_0, on: next9, to: r9_1}
  - {from: r9_1, when: go9, to: r9_2}
  - {from: r9_2, after: 0.5s, to: r9_3}
  - {from: r9_3, on: next9, to: r9_4}
  - {from: r9_4, when: go9, to: r9_5}
  - {from: r9_5, after: 0.5s, to: r9_6}
  - {from: r9_6, on: next9, to: r9_7}
  - {from: r9_7, when: go9, to: r9_8}
  - {from: r9_8, after: 0.5s, to: r9_9}
  - {from: r9_9, on: next9, to: r9_0}
  - {from: r10_0, on: next10, to: r10_1}
  - {from: r10_1, when: go10, to: r10_2}
  - {from: r10_2, after: 0.5s, to: r10_3}
  - {from: r10_3, on: next10, to: r10_4}
  - {from: r10_4, when: go10, to: r10_5}
  - {from: r10_5, after: 0.5s, to: r10_6}
  - {from: r10_6, on: next10, to: r10_7}
  - {from: r10_7, when: go10, to: r10_8}
  - {from: r10_8, after: 0.5s, to: r10_9}
  - {from: r10_9, on: next10, to: r10_0}
  - {from: r11_0, on: next11, to: r11_1}
  - {from: r11_1, when: go11, to: r11_2}
  - {from: r11_2, after: 0.5s, to: r11_3}
  - {from: r11_3, on: next11, to: r11_4}
  - {from: r11_4, when: go11, to: r11_5}
  - {from: r11_5, after: 0.5s, to: r11_6}
  - {from: r11_6, on: next11, to: r11_7}
  - {from: r11_7, when: go11, to: r11_8}
  - {from: r11_8, after: 0.5s, to: r11_9}
  - {from: r11_9, on: next11, to: r11_0}
  - {from: r12_0, on: next12, to: r12_1}
  - {from: r12_1, when: go12, to: r12_2}
  - {from: r12_2, after: 0.5s, to: r12_3}
  - {from: r12_3, on: next12, to: r12_4}
  - {from: r12_4, when: go12, to: r12_5}
  - {from: r12_5, after: 0.5s, to: r12_6}
  - {from: r12_6, on: next12, to: r12_7}
  - {from: r12_7, when: go12, to: r12_8}
  - {from: r12_8, after: 0.5s, to: r12_9}
  - {from: r12_9, on: next12, to: r12_0}
  - {from: r13_0, on: next13, to: r13_1}
  - {from: r13_1, when: go13, to: r13_2}
  - {from: r13_2, after: 0.5s, to: r13_3}
  - {from: r13_3, on: next13, to: r13_4}
  - {from: r13_4, when: go13, to: r13_5}
  - {from: r13_5, after: 0.5s, to: r13_6}
  - {from: r13_6, on: next13, to: r13_7}
  - {from: r13_7, when: go13, to: r13_8}
  - {from: r13_8, after: 0.5s, to: r13_9}
  - {from: r13_9, on: next13, to: r13_0}
  - {from: r14_0, on: next14, to: r14_1}
  - {from: r14_1, when: go14, to: r14_2}
  - {from: r14_2, after: 0.5s, to: r14_3}
  - {from: r14_3, on: next14, to: r14_4}
  - {from: r14_4, when: go14, to: r14_5}
  - {from: r14_5, after: 0.5s, to: r14_6}
  - {from: r14_6, on: next14, to: r14_7}
  - {from: r14_7, when: go14, to: r14_8}
  - {from: r14_8, after: 0.5s, to: r14_9}
  - {from: r14_9, on: next14, to: r14_0}
  - {from: r15_0, on: next15, to: r15_1}
  - {from: r15_1, when: go15, to: r15_2}
  - {from: r15_2, after: 0.5s, to: r15_3}
  - {from: r15_3, on: next15, to: r15_4}
  - {from: r15_4, when: go15, to: r15_5}
  - {from: r15_5, after: 0.5s, to: r15_6}
  - {from: r15_6, on: next15, to: r15_7}
  - {from: r15_7, when: go15, to: r15_8}
  - {from: r15_8, after: 0.5s, to: r15_9}
  - {from: r15_9, on: next15, to: r15_0}
  - {from: r16_0, on: next16, to: r16_1}
  - {from: r16_1, when: go16, to: r16_2}
  - {from: r16_2, after: 0.5s, to: r16_3}
  - {from: r16_3, on: next16, to: r16_4}
  - {from: r16_4, when: go16, to: r16_5}
  - {from: r16_5, after: 0.5s, to: r16_6}
  - {from: r16_6, on: next16, to: r16_7}
  - {from: r16_7, when: go16, to: r16_8}
  - {from: r16_8, after: 0.5s, to: r16_9}
  - {from: r16_9, on: next16, to: r16_0}
  - {from: r17_0, on: next17, to: r17_1}
  - {from: r17_1, when: go17, to: r17_2}
  - {from: r17_2, after: 0.5s, to: r17_3}
  - {from: r17_3, on: next17, to: r17_4}
  - {from: r17_4, when: go17, to: r17_5}
  - {from: r17_5, after: 0.5s, to: r17_6}
  - {from: r17_6, on: next17, to: r17_7}
  - {from: r17_7, when: go17, to: r17_8}
  - {from: r17_8, after: 0.5s, to: r17_9}
  - {from: r17_9, on: next17, to: r17_0}
  - {from: r18_0, on: next18, to: r18_1}
  - {from: r18_1, when: go18, to: r18_2}
  - {from: r18_2, after: 0.5s, to: r18_3}
  - {from: r18_3, on: next18, to: r18_4}
  - {from: r18_4, when: go18, to: r18_5}
  - {from: r18_5, after: 0.5s, to: r18_6}
  - {from: r18_6, on: next18, to: r18_7}
  - {from: r18_7, when: go18, to: r18_8}
  - {from: r18_8, after: 0.5s, to: r18_9}
  - {from: r18_9, on: next18, to: r18_0}
  - {from: r19_0, on: next19, to: r19_1}
  - {from: r19_1, when: go19, to: r19_2}
  - {from: r19_2, after: 0.5s, to: r19_3}
  - {from: r19_3, on: next19, to: r19_4}
  - {from: r19_4, when: go19, to: r19_5}
  - {from: r19_5, after: 0.5s, to: r19_6}
  - {from: r19_6, on: next19, to: r19_7}
  - {from: r19_7, when: go19, to: r19_8}
  - {from: r19_8, after: 0.5s, to: r19_9}
  - {from: r19_9, on: next19, to: r19_0}
  - {from: r20_0, on: next20, to: r20_1}
  - {from: r20_1, when: go20, to: r20_2}
  - {from: r20_2, after: 0.5s, to: r20_3}
  - {from: r20_3, on: next20, to: r20_4}
  - {from: r20_4, when: go20, to: r20_5}
  - {from: r20_5, after: 0.5s, to: r20_6}
  - {from: r20_6, on: next20, to: r20_7}
  - {from: r20_7, when: go20, to: r20_8}
  - {from: r20_8, after: 0.5s, to: r20_9}
  - {from: r20_9, on: next20, to: r20_0}
  - {from: r21_0, on: next21, to: r21_1}
  - {from: r21_1, when: go21, to: r21_2}
  - {from: r21_2, after: 0.5s, to: r21_3}
  - {from: r21_3, on: next21, to: r21_4}
  - {from: r21_4, when: go21, to: r21_5}
  - {from: r21_5, after: 0.5s, to: r21_6}
  - {from: r21_6, on: next21, to: r21_7}
  - {from: r21_7, when: go21, to: r21_8}
  - {from: r21_8, after: 0.5s, to: r21_9}
  - {from: r21_9, on: next21, to: r21_0}
  - {from: r22_0, on: next22, to: r22_1}
  - {from: r22_1, when: go22, to: r22_2}
  - {from: r22_2, after: 0.5s, to: r22_3}
  - {from: r22_3, on: next22, to: r22_4}
  - {from: r22_4, when: go22, to: r22_5}
  - {from: r22_5, after: 0.5s, to: r22_6}
  - {from: r22_6, on: next22, to: r22_7}
  - {from: r22_7, when: go22, to: r22_8}
  - {from: r22_8, after: 0.5s, to: r22_9}
  - {from: r22_9, on: next22, to: r22_0}
  - {from: r23_0, on: next23, to: r23_1}
  - {from: r23_1, when: go23, to: r23_2}
  - {from: r23_2, after: 0.5s, to: r23_3}
  - {from: r23_3, on: next23, to: r23_4}
  - {from: r23_4, when: go23, to: r23_5}
  - {from: r23_5, after: 0.5s, to: r23_6}
  - {from: r23_6, on: next23, to: r23_7}
  - {from: r23_7, when: go23, to: r23_8}
  - {from: r23_8, after: 0.5s, to: r23_9}
  - {from: r23_9, on: next23, to: r23_0}
  - {from: r24_0, on: next24, to: r24_1}
  - {from: r24_1, when: go24, to: r24_2}
  - {from: r24_2, after: 0.5s, to: r24_3}
  - {from: r24_3, on: next24, to: r24_4}
  - {from: r24_4, when: go24, to: r24_5}
  - {from: r24_5, after: 0.5s, to: r24_6}
  - {from: r24_6, on: next24, to: r24_7}
  - {from: r24_7, when: go24, to: r24_8}
  - {from: r24_8, after: 0.5s, to: r24_9}
  - {from: r24_9, on: next24, to: r24_0}
  - {from: r25_0, on: next25, to: r25_1}
  - {from: r25_1, when: go25, to: r25_2}
  - {from: r25_2, after: 0.5s, to: r25_3}
  - {from: r25_3, on: next25, to: r25_4}
  - {from: r25_4, when: go25, to: r25_5}
  - {from: r25_5, after: 0.5s, to: r25_6}
  - {from: r25_6, on: next25, to: r25_7}
  - {from: r25_7, when: go25, to: r25_8}
  - {from: r25_8, after: 0.5s, to: r25_9}
  - {from: r25_9, on: next25, to: r25_0}
  - {from: r26_0, on: next26, to: r26_1}
  - {from: r26_1, when: go26, to: r26_2}
  - {from: r26_2, after: 0.5s, to: r26_3}
  - {from: r26_3, on: next26, to: r26_4}
  - {from: r26_4, when: go26, to: r26_5}
  - {from: r26_5, after: 0.5s, to: r26_6}
  - {from: r26_6, on: next26, to: r26_7}
  - {from: r26_7, when: go26, to: r26_8}
  - {from: r26_8, after: 0.5s, to: r26_9}
  - {from: r26_9, on: next26, to: r26_0}
  - {from: r27_0, on: next27, to: r27_1}
  - {from: r27_1, when: go27, to: r27_2}
  - {from: r27_2, after: 0.5s, to: r27_3}
  - {from: r27_3, on: next27, to: r27_4}
  - {from: r27_4, when: go27, to: r27_5}
  - {from: r27_5, after: 0.5s, to: r27_6}
  - {from: r27_6, on: next27, to: r27_7}
  - {from: r27_7, when: go27, to: r27_8}
  - {from: r27_8, after: 0.5s, to: r27_9}
  - {from: r27_9, on: next27, to: r27_0}
  - {from: r28_0, on: next28, to: r28_1}
  - {from: r28_1, when: go28, to: r28_2}
  - {from: r28_2, after: 0.5s, to: r28_3}
  - {from: r28_3, on: next28, to: r28_4}
  - {from: r28_4, when: go28, to: r28_5}
  - {from: r28_5, after: 0.5s, to: r28_6}
  - {from: r28_6, on: next28, to: r28_7}
  - {from: r28_7, when: go28, to: r28_8}
  - {from: r28_8, after: 0.5s, to: r28_9}
  - {from: r28_9, on: next28, to: r28_0}
  - {from: r29_0, on: next29, to: r29_1}
  - {from: r29_1, when: go29, to: r29_2}
  - {from: r29_2, after: 0.5s, to: r29_3}
  - {from: r29_3, on: next29, to: r29_4}
  - {from: r29_4, when: go29, to: r29_5}
  - {from: r29_5, after: 0.5s, to: r29_6}
  - {from: r29_6, on: next29, to: r29_7}
  - {from: r29_7, when: go29, to: r29_8}
  - {from: r29_8, after: 0.5s, to: r29_9}
  - {from: r29_9, on: next29, to: r29_0}
  - {from: r30_0, on: next30, to: r30_1}
  - {from: r30_1, when: go30, to: r30_2}
  - {from: r30_2, after: 0.5s, to: r30_3}
  - {from: r30_3, on: next30, to: r30_4}
  - {from: r30_4, when: go30, to: r30_5}
  - {from: r30_5, after: 0.5s, to: r30_6}
  - {from: r30_6, on: next30, to: r30_7}
  - {from: r30_7, when: go30, to: r30_8}
  - {from: r30_8, after: 0.5s, to: r30_9}
  - {from: r30_9, on: next30, to: r30_0}
  - {from: r31_0, on: next31, to: r31_1}
  - {from: r31_1, when: go31, to: r31_2}
  - {from: r31_2, after: 0.5s, to: r31_3}
  - {from: r31_3, on: next31, to: r31_4}
  - {from: r31_4, when: go31, to: r31_5}
  - {from: r31_5, after: 0.5s, to: r31_6}
  - {from: r31_6, on: next31, to: r31_7}
  - {from: r31_7, when: go31, to: r31_8}
  - {from: r31_8, after: 0.5s, to: r31_9}
  - {from: r31_9, on: next31, to: r31_0}
