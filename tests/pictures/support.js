// What the checks share: the binary, the fixtures, a folder to work in, and a browser.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import assert from "node:assert/strict";

import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "fsm-pictures-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** The path of a file in the working folder, which is written if there are contents. */
export function scratch(name, contents) {
  const path = join(folder, name);
  if (contents !== undefined) writeFileSync(path, contents);
  return path;
}

export function run(program, args, { status = 0, input } = {}) {
  const result = spawnSync(program, args, { encoding: "utf8", input, maxBuffer: 2 ** 28 });
  assert.ifError(result.error);
  assert.equal(result.status, status, `${program} ${args.join(" ")}\n${result.stderr}`);
  return result;
}

export function fsm(args, options) {
  return run(resolve(process.env.FSM), args, options);
}

/** The arguments that name each machine in fixtures/ that loads. */
export function fixtures() {
  const listed = spawnSync(resolve(process.env.FSM), ["list", "fixtures", "--format", "json"]);
  const { machines } = JSON.parse(listed.stdout);
  assert.ok(machines.length > readdirSync("fixtures/faulty").length);
  return machines.map(({ file, name, states }) => ({ args: [file, `--machine=${name}`], states }));
}

export function launch() {
  const places = process.env.PATH.split(delimiter).map((place) => join(place, "chromium"));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  assert.ok(executablePath, "put chromium on the PATH, or name it in CHROMIUM");
  return chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0 });
}

/** Names that are syntax in DOT, Mermaid, Markdown, HTML or JSON. Each fits on one line. */
export const AWKWARD_NAMES = [
  ...["Node", "graph", "state", "note", "class", "click", "Default", "end", "007", "%1", "a-b"],
  ...["b:c", "a::b", "a;b", "a -> b", "a --> b", "[*]", "{a|b}", "a}", "%% a", "%%{init}%%"],
  ...['say "hi"', "it's", "a\\", "\\N", "\\G\\l", "a\\nb", "\\previous", "any state", "@@name@@"],
  ...["&amp;", "&nope;", "a&b", "#35;", "#quot;", "<b>a</b>", "<br>", "<<fork>>", "[[choice]]"],
  ...["</script>", "<!--<script>", "<img src=x onerror=f()>", "]]>", "${a}", "$$a$$", "fa:fa-car"],
  ...["*a*", "__a__", "`a`", "[a](b)", "![a](b)", "# a", "- a", "1. a", "1) a", "> a", "---", "==="],
  ...["direction LR", "a as b", "style a:#f00;", "accTitle: a", "www.example.com", "~~a~~"],
  ...["Größe", "待機", "🙂"],
];

/** A machine in which each name is a state, an event, an animation and a `doc`. */
export function awkwardMachine() {
  const names = AWKWARD_NAMES;
  const definition = {
    name: '</title>"&\\',
    doc: '"&\\',
    initial: names[0],
    states: Object.fromEntries(names.map((name) => [name, { doc: name, plays: name }])),
    transitions: names.map((name, place) => {
      return { from: name, on: name, to: names[(place + 1) % names.length], doc: name };
    }),
  };
  return scratch("awkward.fsm.json", JSON.stringify(definition));
}
