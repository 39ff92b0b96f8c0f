// The bar at the top, the keyboard, and the start.

import { append, byId } from "../../diagram/page/scripts/dom.js";
import { Canvas } from "./canvas.js";
import { Results } from "./findings.js";
import { Inspector, deleteSelection } from "./inspector.js";
import { Pointer } from "./pointer.js";
import { Run } from "./run.js";
import { Session, messageOf, say } from "./session.js";
import { Tests } from "./tests.js";

const NUDGE = 10;

const session = new Session();
const canvas = new Canvas(session);
const pointer = new Pointer(canvas);
const run = new Run(canvas);
new Inspector(session, run);
new Results(session, canvas, run);
new Tests(canvas, run);

const picker = byId("machines", HTMLSelectElement);
const finder = byId("find", HTMLInputElement);
const banner = byId("banner", HTMLElement);
/** @type {{file: string, machine?: string}[]} */
let machines = [];

/** @param {{file: string, machine?: string}} it */
const titleOf = (it) => (it.machine === undefined ? it.file : `${it.file}: ${it.machine}`);

/** @param {string} wanted The title of the one to open. */
async function listMachines(wanted) {
  machines = await session.ask("machines");
  fillPicker(wanted);
  await openPicked();
}

/** @param {string} wanted */
function fillPicker(wanted) {
  picker.replaceChildren();
  for (const machine of machines) append(picker, "option", "", titleOf(machine));
  picker.selectedIndex = Math.max(machines.map(titleOf).indexOf(wanted), 0);
}

async function listNewMachines() {
  /** @type {typeof machines} */
  const found = await session.ask("machines").catch(() => machines);
  const titles = new Set(machines.map(titleOf));
  if (found.every((it) => titles.has(titleOf(it)))) return;
  const open = session.target && titleOf(session.target);
  machines = found;
  fillPicker(open ?? "");
  if (titleOf(machines[picker.selectedIndex]) !== open) await openPicked();
}

async function openPicked() {
  const target = machines[picker.selectedIndex];
  if (!target) return showStatus();
  history.replaceState(null, "", `#${encodeURIComponent(titleOf(target))}`);
  document.title = `${titleOf(target)} · fsm studio`;
  await session.open(target);
}

async function startNewMachine() {
  const name = prompt("The name of the new machine");
  if (name === null) return;
  session.refusal = await session
    .ask("new", { name })
    .then((file) => listMachines(file).then(() => ""), messageOf);
  showStatus();
}

function showStatus() {
  const { outage, refusal, view, history, canEdit, target } = session;
  const [problem] = view?.problems ?? [];
  const mistake =
    problem &&
    `The file does not load, so this is the last good graph. Line ${problem.line}: ${problem.message}`;
  const none = target ? "" : "There is no machine here yet. Start one with New machine.";
  const text = outage || refusal || mistake || view?.locked || none;
  if (text !== banner.dataset.text)
    banner.replaceChildren(...say(document.createElement("p"), text).childNodes);
  [banner.dataset.text, banner.hidden] = [text, !text];
  banner.classList.toggle("notice", !(outage || refusal || mistake));
  byId("hint", HTMLElement).hidden = !canEdit;
  byId("undo", HTMLButtonElement).disabled = history.undo.length === 0;
  byId("redo", HTMLButtonElement).disabled = history.redo.length === 0;
  for (const id of ["add", "tidy"]) byId(id, HTMLButtonElement).disabled = !canEdit;
}

function findState() {
  const names = canvas.states.map((it) => it.name);
  const typed = finder.value.toLowerCase();
  const name =
    names.find((it) => it === finder.value) ?? names.find((it) => it.toLowerCase().includes(typed));
  if (name === undefined || !typed) return;
  session.select([{ section: "states", name }]);
  canvas.reveal(name);
  finder.value = "";
  canvas.frame.focus();
}

/** @param {number} step */
function selectNextState(step) {
  const names = canvas.states.map((it) => it.name);
  const name = names.at((names.indexOf(session.selection[0]?.name ?? "") + step) % names.length);
  if (name === undefined) return;
  session.select([{ section: "states", name }]);
  canvas.reveal(name);
}

/** @param {number[]} direction Of the selected states, or else of the view. */
function nudge([x, y]) {
  const states = session.canEdit ? pointer.outermostSelected() : [];
  if (states.length > 0) pointer.move(states, [x * NUDGE, y * NUDGE]);
  else canvas.camera.pan(-x * 5 * NUDGE, -y * 5 * NUDGE);
}

/** @type {Record<string, () => unknown>} By the id of a button. */
const COMMANDS = {
  new: startNewMachine,
  undo: () => session.travel("undo"),
  redo: () => session.travel("redo"),
  add: () => pointer.addState(canvas.camera.middle()),
  tidy: () => session.make({ do: "tidy" }).then(() => canvas.fit()),
  fit: () => canvas.fit(),
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  "ctrl+z": COMMANDS.undo,
  "ctrl+shift+z": COMMANDS.redo,
  "ctrl+y": COMMANDS.redo,
  n: COMMANDS.add,
  f: COMMANDS.fit,
  p: run.commands().play,
  l: run.commands().live,
  " ": run.commands().toggle,
  ",": run.commands().back,
  ".": run.commands().step,
  "/": () => finder.focus(),
  "+": () => canvas.camera.zoom(1.25),
  "=": () => canvas.camera.zoom(1.25),
  "-": () => canvas.camera.zoom(0.8),
  "]": () => selectNextState(1),
  "[": () => selectNextState(-1),
  e: () => byId("inspector", HTMLElement).querySelector("input")?.focus(),
  escape: () => session.select([]),
  delete: () => deleteSelection(session),
  backspace: () => deleteSelection(session),
  arrowleft: () => nudge([-1, 0]),
  arrowright: () => nudge([1, 0]),
  arrowup: () => nudge([0, -1]),
  arrowdown: () => nudge([0, 1]),
};

addEventListener("keydown", (event) => {
  const element = /** @type {HTMLElement} */ (event.target);
  const hasControl = event.ctrlKey || event.metaKey;
  const key = (hasControl ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "") + event.key.toLowerCase();
  const isInField = element.matches("input, textarea, select");
  if (isInField && key === "escape") return canvas.frame.focus();
  // A field has its own undo only while something is typed in it that is not yet written.
  if (isInField && (!hasControl || element.hasAttribute("data-edited"))) return;
  if (!Object.hasOwn(KEYS, key) || event.altKey) return;
  if (key === " " && element.matches("button, summary")) return;
  event.preventDefault();
  KEYS[key]();
});
for (const [id, command] of Object.entries(COMMANDS))
  byId(id, HTMLElement).addEventListener("click", command);
picker.addEventListener("change", openPicked);
for (const type of ["pointerenter", "focus"]) picker.addEventListener(type, listNewMachines);
finder.addEventListener("change", findState);
finder.addEventListener("focus", () => {
  byId("names", HTMLElement).replaceChildren(...canvas.states.map(({ name }) => new Option(name)));
});
session.on("status", showStatus);

await listMachines(decodeURIComponent(location.hash.slice(1)));
if (await session.ask("follows")) run.turnTo(run.live);
