// What random machines do not show of TypeScript.

import { deepEqual } from "node:assert/strict";
import { Machine } from "./fuse.js";

const machine = Machine.start();
for (let step = 1; step <= 1000; step++) {
  deepEqual([machine.advance(0.02 - 7e-9), machine.is("burnt")], [1, step >= 10]);
}

deepEqual(machine.advance(0.05), 2);
for (const nonsense of [NaN, -1, -Infinity]) {
  deepEqual([machine.advance(nonsense), machine.leftover], [0, 0.01]);
}
deepEqual([machine.clone().leftover, Machine.load(machine.save()).leftover], [0.01, 0]);
deepEqual([machine.advance(Infinity), machine.leftover], [8, 0]);
