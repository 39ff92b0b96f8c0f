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
  const states = all(".node, .statediagram-cluster:not(.statediagram-region)");
  const names = new Map(states.map((node) => [node.dataset.ast.slice(2), textIn(node)]));
  const arrows = all(".transition").map(({ dataset }) => {
    const ends = dataset.ast.match(/(s\d+\/)?\[\*\]start|s\d+/g).map((id) => names.get(id));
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
  const states = nodes.filter(({ shape }) => shape !== "divider");
  const drawn = (id) => `:is(.node, .statediagram-cluster)[id*="state-${id}-"]`;
  const names = new Map(states.map(({ id }) => [id, textIn(drawn(id))]));
  const arrows = edges.map(({ id, start, end }) => {
    const label =
      start === end ? `[data-id="${id}"], [data-id="${start}-cyclic-special-mid"]` : `[data-id="${id}"]`;
    return [names.get(start), names.get(end), textIn(`.edgeLabel :is(${label})`)];
  });
  return { states: [...names.values()], arrows };
}

const squeeze = (text) => text.replace(/\s+/g, " ").trim();

function drawnByGraphviz(args) {
  const input = fsm(["dot", ...args]).stdout;
  const { objects, edges = [] } = JSON.parse(run("dot", ["-Tjson"], { input }).stdout);
  // What a box says below its name is a node within it.
  const isBoxText = (it) => it.shape === "plain";
  const ownText = ({ nodes = [], subgraphs = [] }) =>
    nodes
      .filter((node) => !subgraphs.some((inner) => objects[inner].nodes?.includes(node)))
      .map((node) => objects[node])
      .filter(isBoxText);
  const textIn = (it) =>
    [it, ...ownText(it)]
      .flatMap((part) => part._ldraw_ ?? [])
      .flatMap((operation) => operation.text ?? [])
      // Mermaid says this with its dividers.
      .filter((text) => text !== "«parallel»")
      .join(" ");
  const isSeen = (it) => it.style !== "invis" && !it.rank && !isBoxText(it);
  const end = (node, box) => textIn(box ? objects.find((it) => it.name === box) : objects[node]);
  const arrows = edges.filter(isSeen).map((edge) => {
    const ends = [end(edge.tail, edge.ltail), end(edge.head, edge.lhead)];
    return [...(edge.dir === "back" ? ends.reverse() : ends), textIn(edge)];
  });
  // Mermaid marks the initial state by an arrow from a dot.
  const ringed = objects.filter((node) => node.peripheries === "2").map(textIn);
  return normalized({
    states: [...ringed.map(() => ""), ...objects.filter(isSeen).map(textIn)],
    arrows: [...ringed.map((initial) => ["", initial, ""]), ...arrows],
  });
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

    test("each state is in its parent", async () => {
      const source = fsm(["dot", "fixtures/diagrams/boxes.fsm.yaml", "--format", "mermaid"]).stdout;
      const ids = (title) => source.match(new RegExp(`state "${title}[^"]*" as (s\\d+)`))[1];
      await page.evaluate(read, source);
      const area = (title) => {
        const id = ids(title);
        return page.locator(`g[data-id="${id}"], g[id*="state-${id}-"]`).first().boundingBox();
      };
      const holds = (outer, { x, y, width, height }) =>
        x > outer.x &&
        y > outer.y &&
        x + width < outer.x + outer.width &&
        y + height < outer.y + outer.height;
      for (const [outer, inner, expected] of [
        ["house", "cellar", true],
        ["world", "outside", true],
        ["game", "burning", true],
        ["world", "burning", false],
        ["game", "items", false],
      ]) {
        assert.equal(holds(await area(outer), await area(inner)), expected, inner);
      }
    });

    test("a trace is the same in both", async () => {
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
