// Gives the output of `fsm dot` to Graphviz, and reads back what it drew.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { AWKWARD_NAMES, awkwardMachine, fixtures, fsm, launch, run, scratch } from "./support.js";

function draw(args) {
  const { stdout, stderr } = fsm(["dot", ...args, "--format", "svg"]);
  assert.equal(stderr, "", args.join(" "));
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
      assert.ok(draw([...args, ...options]).split('class="node"').length > states);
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

test("the picture in the README is current", async () => {
  // Its coordinates depend on the version of Graphviz and on the fonts, but its words do not.
  const kept = await read(readFileSync("docs/images/enemy.svg", "utf8"));
  const fresh = await read(draw(["fixtures/enemy.fsm.yaml"]));
  assert.deepEqual(
    sorted([...kept.nodes, ...kept.edges]),
    sorted([...fresh.nodes, ...fresh.edges]),
  );
});
