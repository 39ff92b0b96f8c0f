// Has Mermaid parse and draw the output of `fsm dot`, and compares its states and labels with
// those that Graphviz reads from the DOT.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { AWKWARD_NAMES, awkwardMachine, fixtures, fsm, launch, run } from "./support.js";

let browser;
let page;

before(async () => {
  browser = await launch();
  page = await browser.newPage();
  const path = fileURLToPath(new URL("node_modules/mermaid/dist/mermaid.min.js", import.meta.url));
  await page.addScriptTag({ path });
});

after(() => browser.close());

const squeeze = (text) => text.replace(/\s+/g, " ").trim();

/** What a reader sees: the text of each state, and of each arrow with those of its ends. */
async function drawnByMermaid(args) {
  const source = fsm(["dot", ...args, "--format", "mermaid"]).stdout;
  const drawn = await page.evaluate(async (source) => {
    const { mermaid } = globalThis;
    document.body.innerHTML = (await mermaid.render("picture", source)).svg;
    const { nodes, edges } = (await mermaid.mermaidAPI.getDiagramFromText(source)).db.getData();
    const textIn = (element) =>
      [...element.querySelectorAll("foreignObject > div")].map((it) => it.innerText).join(" ");
    const names = new Map(
      nodes.map(({ id }) => [id, textIn(document.querySelector(`.node[id*="state-${id}-"]`))]),
    );
    const arrows = edges.map(({ id, start, end }) => {
      const label = document.querySelector(`.edgeLabel [data-id="${id}"]`);
      return [names.get(start), names.get(end), label ? textIn(label) : ""];
    });
    return { states: [...names.values()], arrows };
  }, source);
  return normalized(drawn);
}

function drawnByGraphviz(args) {
  const input = fsm(["dot", ...args]).stdout;
  const { objects, edges = [] } = JSON.parse(run("dot", ["-Tjson"], { input }).stdout);
  const textIn = (it) => it._ldraw_.flatMap((operation) => operation.text ?? []).join(" ");
  const states = objects.map(textIn);
  const arrows = edges.map((edge) => [states[edge.tail], states[edge.head], textIn(edge)]);
  // Mermaid marks the initial state by an arrow from a dot.
  const initial = states[objects.findIndex((node) => node.peripheries === "2")];
  return normalized({ states: ["", ...states], arrows: [["", initial, ""], ...arrows] });
}

function normalized({ states, arrows }) {
  return {
    states: states.map(squeeze).sort(),
    arrows: arrows.map((arrow) => arrow.map(squeeze)).sort(),
  };
}

test("every fixture has the same states and labels in Mermaid as in Graphviz", async () => {
  for (const { args } of fixtures()) {
    const detailed = [...args, "--details"];
    assert.deepEqual(await drawnByMermaid(detailed), drawnByGraphviz(detailed), args[0]);
  }
});

test("so has a trace", async () => {
  const args = ["fixtures/diagrams/knight.fsm.yaml", "--trace", "fixtures/diagrams/knight.sim"];
  assert.deepEqual(await drawnByMermaid(args), drawnByGraphviz(args));
});

test("awkward names stay text", async () => {
  for (const options of [[], ["--details"]]) {
    const text = (name) => (options.length > 0 ? `${name} plays ${name}` : name);
    const arrows = AWKWARD_NAMES.map((name, place) => {
      return [text(name), text(AWKWARD_NAMES[(place + 1) % AWKWARD_NAMES.length]), name];
    });
    const expected = normalized({
      states: ["", ...AWKWARD_NAMES.map(text)],
      arrows: [["", text(AWKWARD_NAMES[0]), ""], ...arrows],
    });
    assert.deepEqual(await drawnByMermaid([awkwardMachine(), ...options]), expected);
  }
});
