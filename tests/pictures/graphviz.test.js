// Gives the output of `fsm dot` to Graphviz, and reads back what it drew.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { AWKWARD_NAMES, awkwardMachine, fixtures, fsm, launch, run, scratch } from "./support.js";

function draw(args) {
  const { stdout, stderr } = fsm(["dot", ...args, "--format", "svg"]);
  assert.doesNotMatch(stderr, /Graphviz/, args.join(" "));
  return stdout;
}

/** The lines of text and the tooltip of each node and edge, as a browser reads the SVG. */
async function read(svg) {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    return await page.evaluate((svg) => {
      const image = new DOMParser().parseFromString(svg, "image/svg+xml");
      const fault = image.querySelector("parsererror");
      if (fault) throw new Error(fault.textContent);
      const describe = (group) => ({
        lines: [...group.querySelectorAll("text")].map((text) => text.textContent.trim()),
        tooltip: group.querySelector("a")?.getAttribute("xlink:title"),
      });
      const all = (selector) => [...image.querySelectorAll(selector)].map(describe);
      return { nodes: all(".node"), edges: all(".edge") };
    }, svg);
  } finally {
    await browser.close();
  }
}

const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();

test("every fixture is drawn without a warning", () => {
  for (const { args, states } of fixtures()) {
    for (const options of [[], ["--details", "--lint", "--direction", "tb"]]) {
      assert.ok(draw([...args, ...options]).split(/class="(?:node|cluster)"/).length > states);
    }
  }
});

test("a trace is drawn without a warning", () => {
  const args = ["fixtures/diagrams/knight.fsm.yaml", "--trace", "fixtures/diagrams/knight.sim"];
  assert.match(draw(args), /ends here/);
});

test("awkward names stay text in labels and tooltips", async () => {
  const plain = await read(draw([awkwardMachine()]));
  const expected = sorted(AWKWARD_NAMES.map((name) => ({ lines: [name], tooltip: name })));
  assert.deepEqual(sorted(plain.nodes), expected);
  assert.deepEqual(sorted(plain.edges), expected);

  const detailed = await read(draw([awkwardMachine(), "--details"]));
  assert.deepEqual(
    sorted(detailed.nodes.map((node) => node.lines.join(" "))),
    sorted(AWKWARD_NAMES.map((name) => `${name} plays ${name}`)),
  );
});

test("unprintable, blank and very long names stay apart", async () => {
  const long = "&".repeat(4000);
  const names = ["a\nb", "a\\nb", "\u0000", "\u001b[2J", " ", "  ", `${long}1`, `${long}2`];
  const transitions = names.map((name) => ({ from: name, on: name, to: names[0], doc: name }));
  const definition = JSON.stringify({ initial: names[0], states: names, transitions });
  const file = scratch("odd.fsm.yaml", definition.replaceAll("[2J", "\\uffff"));
  assert.equal((await read(draw([file]))).nodes.length, names.length);
});

test("the extension of -o chooses PNG, and --check accepts the result", () => {
  const args = ["dot", "fixtures/hero.fsm.yaml", "-o", scratch("hero.png")];
  fsm(args);
  assert.equal(readFileSync(scratch("hero.png")).toString("latin1", 1, 4), "PNG");
  fsm([...args, "--check"]);
  fsm([...args, "--check", "--details"], { status: 1 });
});

test("the DOT of a large machine is valid", () => {
  const states = Array.from({ length: 2000 }, (_, place) => `s${place}`);
  const transitions = states.map((from, place) => ({ from, on: "next", to: states.at(place - 1) }));
  const file = scratch("large.fsm.json", JSON.stringify({ initial: "s0", states, transitions }));
  const counts = run("gc", ["-ne"], { input: fsm(["dot", file]).stdout }).stdout;
  assert.match(counts, /^\s*2000\s+2000\s/);
});

/** A seeded machine with parents, regions and lists of sources. */
function tangle(seed) {
  const pick = (count) => (seed = (seed * 48_271) % 2_147_483_647) % count;
  const names = [];
  const grow = (depth) => {
    const states = {};
    for (let count = 2 + pick(2); count > 0; count -= 1) {
      const name = `s${names.length}`;
      names.push(name);
      states[name] = depth < 3 && pick(3) === 0 ? grow(depth + 1) : null;
    }
    if (depth > 0 && pick(4) === 0) return { parallel: true, states };
    return { initial: Object.keys(states)[0], states };
  };
  const machine = grow(0);
  const any = () => names[pick(names.length)];
  const transitions = names.map((_, place) => {
    return { from: pick(4) === 0 ? [any(), any()] : any(), on: `e${place}`, to: any() };
  });
  return { ...machine, transitions };
}

/** How far the middle of an edge's label is from its line, in points. */
function strayOfLabel({ lp, _draw_ }) {
  const [x, y] = lp.split(",").map(Number);
  const points = _draw_.filter(({ op }) => op === "b").flatMap((it) => it.points);
  const between = points.slice(1).flatMap(([toX, toY], place) => {
    const [fromX, fromY] = points[place];
    const shares = Array.from({ length: 21 }, (_, step) => step / 20);
    return shares.map((it) => [fromX + (toX - fromX) * it, fromY + (toY - fromY) * it]);
  });
  return Math.min(...between.map((point) => Math.hypot(point[0] - x, point[1] - y)));
}

test("nested machines are drawn without a warning, and labels stay by their arrows", () => {
  let [labels, strays] = [0, 0];
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 30); seed += 1) {
    const file = scratch("tangle.fsm.json", JSON.stringify(tangle(seed * 7919)));
    const input = fsm(["dot", file, "--direction", seed % 2 ? "lr" : "tb"]).stdout;
    const { stdout, stderr } = run("dot", ["-Tjson"], { input });
    assert.equal(stderr, "", `seed ${seed}`);
    const labelled = JSON.parse(stdout).edges.filter((edge) => edge.label);
    labels += labelled.length;
    strays += labelled.filter((edge) => strayOfLabel(edge) > 60).length;
  }
  assert.ok(strays <= labels / 50, `${strays} of ${labels} labels are far from their arrows`);
});

test("the pictures in the manual are current", async () => {
  // Their coordinates depend on the version of Graphviz and on the fonts, but their words do not.
  for (const [image, args] of Object.entries({
    enemy: ["fixtures/enemy.fsm.yaml"],
    runner: ["fixtures/diagrams/runner.fsm.yaml"],
  })) {
    const kept = await read(readFileSync(`docs/images/${image}.svg`, "utf8"));
    const fresh = await read(draw(args));
    assert.deepEqual(sorted([...kept.nodes, ...kept.edges]), sorted([...fresh.nodes, ...fresh.edges]));
  }
});
