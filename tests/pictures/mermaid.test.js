// Has Mermaid parse and draw the output of `fsm dot`, and compares its states and labels with
// those that Graphviz reads from the DOT.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";

import { AWKWARD_NAMES, awkwardMachine, fixtures, fsm, launch, run } from "./support.js";

// Each reader runs in the browser, and gives what is on the screen: the text of each state, and
// of each arrow with those of its ends.

async function readVersion13(source) {
  document.body.innerHTML = (await globalThis.mermaid.render("picture", source)).svg;
  const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
  const textIn = (element) =>
    all("tspan, text:not(:has(tspan))", element)
      .map((line) => line.textContent)
      .join(" ");
  const names = new Map(all(".node").map((node) => [node.dataset.ast.slice(2), textIn(node)]));
  const arrows = all(".transition").map(({ dataset }) => {
    const ends = dataset.ast.match(/\[\*\]start|s\d+/g).map((id) => names.get(id));
    return [...ends, all(`.edgeLabel[data-id="${dataset.id}"]`).map(textIn).join()];
  });
  return { states: [...names.values()], arrows };
}

async function readVersion11(source) {
  const { mermaid } = globalThis;
  document.body.innerHTML = (await mermaid.render("picture", source)).svg;
  const { nodes, edges } = (await mermaid.mermaidAPI.getDiagramFromText(source)).db.getData();
  const textIn = (selector) => {
    const labels = document.querySelectorAll(`${selector} foreignObject > div`);
    return [...labels].map((label) => label.innerText).join(" ");
  };
  const names = new Map(nodes.map(({ id }) => [id, textIn(`.node[id*="state-${id}-"]`)]));
  const arrows = edges.map(({ id, start, end }) => {
    const label =
      start === end
        ? `[data-id="${id}"], [data-id="${start}-cyclic-special-mid"]`
        : `[data-id="${id}"]`;
    return [names.get(start), names.get(end), textIn(`.edgeLabel :is(${label})`)];
  });
  return { states: [...names.values()], arrows };
}

const squeeze = (text) => text.replace(/\s+/g, " ").trim();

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

// Sites that show Mermaid choose their own version of it.
for (const [name, read] of Object.entries({
  mermaid: readVersion13,
  "mermaid-11": readVersion11,
})) {
  describe(name, () => {
    let browser;
    let page;

    before(async () => {
      browser = await launch();
      page = await browser.newPage({ offline: true });
      const script = new URL(`node_modules/${name}/dist/mermaid.min.js`, import.meta.url);
      await page.addScriptTag({ path: fileURLToPath(script) });
    });

    after(() => browser.close());

    async function drawnByMermaid(args) {
      const source = fsm(["dot", ...args, "--format", "mermaid"]).stdout;
      return normalized(await page.evaluate(read, source));
    }

    test("every fixture has the same states and labels in Mermaid as in Graphviz", async () => {
      for (const { args } of fixtures()) {
        const detailed = [...args, "--details", "--lint"];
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
  });
}
