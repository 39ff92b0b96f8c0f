// Holds the current step, and moves it by the clock, the buttons and the keyboard.

import { DiagramView } from "./diagram.js";
import { byId, clamp, setText } from "./dom.js";
import { Log } from "./log.js";
import { Panel } from "./panel.js";
import { addressOf, findPlace } from "./places.js";
import { Run } from "./run.js";
import { SECOND, spellTime } from "./time.js";
import { Timeline } from "./timeline.js";

/** A shorter run is over too soon to be watched in real time. */
const SHORT_RUN = 5 * SECOND;
const TIME_ON_A_TRANSITION = 0.7 * SECOND;
/** A tick's length is rounded up, so the ticks of a second last a little longer than one. */
const ROUNDING = SECOND / 1e6;
/** Milliseconds of rest before the address is rewritten. Browsers limit how often that may be. */
const ADDRESS_DELAY = 200;
const DIAGRAM_ZOOM = 1.25;

class Player {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.step = run.first;
    /** The pending animation frame, while it plays. */
    this.request = 0;
    this.speed = byId("speed", HTMLSelectElement);
    this.scrubber = byId("scrubber", HTMLInputElement);
    this.scrubber.min = String(run.first);
    this.scrubber.max = String(run.last);
    this.diagram = new DiagramView(run, (state) => this.seek(run.nextVisit(state, this.step)));
    this.timeline = new Timeline(run, (step) => this.seek(step));
    this.panel = new Panel(run);
    this.log = new Log(run, (step) => this.seek(step));
    this.addressTimer = 0;

    const duration = run.timeAt(run.last);
    const ticks = run.tickAt(run.last);
    setText("totals", `${ticks} ${ticks === 1 ? "tick" : "ticks"}, ${spellTime(duration)}`);
    if (duration < SHORT_RUN) this.speed.value = "transitions";
    this.show(this.stepInAddress() ?? (run.data.failed ? run.last : run.first));
    this.diagram.chooseScale();
  }

  stepInAddress() {
    return findPlace(this.run, location.hash.slice(1));
  }

  /** @param {number} wanted */
  show(wanted) {
    const { run } = this;
    const step = clamp(wanted, run.first, run.last);
    this.step = step;
    const happening = run.happenings.at(step);
    // A run that has lost its start may have no move before this step.
    const move = Math.min(run.moves[run.moveAt(step)] ?? happening, happening);
    this.diagram.show(run.scene(happening), run.scene(move));
    this.panel.show(step, happening, move);
    this.log.show(happening);
    this.timeline.show(step);
    const label = run.labelAt(step);
    const row = label && ` · [${run.data.labels.kind} ${label}]`;
    const clock = `tick ${run.tickAt(step)} · ${spellTime(run.timeAt(step))}${row}`;
    setText("clock", clock);
    this.scrubber.value = String(step);
    this.scrubber.ariaValueText = clock;
    clearTimeout(this.addressTimer);
    const rewrite = () => history.replaceState(null, "", addressOf(run, step));
    this.addressTimer = window.setTimeout(rewrite, ADDRESS_DELAY);
  }

  /** @param {number} step */
  seek(step) {
    this.pause();
    this.show(step);
  }

  nextMove() {
    return this.run.stepOfMove(this.run.moveAt(this.step) + 1);
  }

  previousMove() {
    const step = this.run.stepOfMove(this.run.moveAt(this.step - 1));
    return step < this.step ? step : this.run.first;
  }

  /** @param {1 | -1} seconds */
  skip(seconds) {
    const time = this.run.timeAt(this.step) + seconds * SECOND;
    const step = this.run.stepAt(time + ROUNDING);
    this.seek(step === this.step ? step + seconds : step);
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    setText("play", "Play");
  }

  play() {
    const { run } = this;
    if (this.step === run.last) this.show(run.first);
    setText("play", "Pause");
    let before = performance.now();
    /** Time that has been played, and not yet used up by a step. */
    let spare = 0;
    const advance = () => {
      const now = performance.now();
      const elapsed = (now - before) * 1e6;
      before = now;
      if (this.speed.value === "transitions") {
        spare += elapsed;
        if (spare >= TIME_ON_A_TRANSITION) {
          spare = 0;
          this.show(this.nextMove());
        }
      } else {
        const time = run.timeAt(this.step) + spare + elapsed * Number(this.speed.value);
        this.show(run.stepAt(time));
        spare = time - run.timeAt(this.step);
      }
      if (this.step === run.last) this.pause();
      else this.request = requestAnimationFrame(advance);
    };
    this.request = requestAnimationFrame(advance);
  }
}

/** @param {Player} player */
function connectControls(player) {
  /** @type {Record<string, () => void>} */
  const buttons = {
    previous: () => player.seek(player.previousMove()),
    back: () => player.seek(player.step - 1),
    play: () => (player.request ? player.pause() : player.play()),
    forward: () => player.seek(player.step + 1),
    next: () => player.seek(player.nextMove()),
    "zoom-out": () => player.timeline.zoom(1 / 2),
    "zoom-in": () => player.timeline.zoom(2),
    shrink: () => player.diagram.zoom(1 / DIAGRAM_ZOOM),
    enlarge: () => player.diagram.zoom(DIAGRAM_ZOOM),
  };
  for (const [id, action] of Object.entries(buttons)) {
    byId(id, HTMLButtonElement).addEventListener("click", action);
  }
  player.scrubber.addEventListener("input", () => player.seek(player.scrubber.valueAsNumber));

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    " ": buttons.play,
    ArrowLeft: buttons.back,
    ArrowRight: buttons.forward,
    "Shift+ArrowLeft": buttons.previous,
    "Shift+ArrowRight": buttons.next,
    PageUp: () => player.skip(-1),
    PageDown: () => player.skip(1),
    Home: () => player.seek(player.run.first),
    End: () => player.seek(player.run.last),
    "-": buttons["zoom-out"],
    "+": buttons["zoom-in"],
    "=": buttons["zoom-in"],
    "[": buttons.shrink,
    "]": buttons.enlarge,
    g: () => byId("place", HTMLInputElement).select(),
  };
  document.addEventListener("keydown", (event) => {
    const action = (event.shiftKey && keys[`Shift+${event.key}`]) || keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    const focus = document.activeElement;
    // On the speed menu and in the list, Enter does what Space would.
    const takesSpace = focus?.matches("button:not(#log *), [type=checkbox]");
    if (focus?.id === "place" || (event.key === " " && takesSpace)) return;
    event.preventDefault();
    action();
  });
  // A click on a control leaves no focus behind, so that Space goes on meaning play.
  document.addEventListener("click", (event) => {
    const focus = document.activeElement;
    if (event.detail === 0 || !(focus instanceof HTMLElement)) return;
    if (focus.matches("button:not(#log *), input:not(#place)")) focus.blur();
  });
}

/** @param {Player} player */
function connectPlaces(player) {
  const { run } = player;
  const box = byId("place", HTMLInputElement);
  box.addEventListener("input", () => box.setCustomValidity(""));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") box.blur();
    if (event.key !== "Enter") return;
    const step = findPlace(run, box.value);
    if (step === null) {
      const [ticks, time] = [run.tickAt(run.last), spellTime(run.timeAt(run.last))];
      const frame = run.data.labels.kind === "frame" ? `, or frame ${run.labelAt(run.last)}` : "";
      box.setCustomValidity(`Write a tick up to ${ticks}, or a time up to ${time}${frame}.`);
      box.reportValidity();
      return;
    }
    player.seek(step);
    box.value = "";
    box.blur();
  });
  addEventListener("hashchange", () => player.seek(player.stepInAddress() ?? player.step));
}

const player = new Player(new Run(JSON.parse(byId("run", HTMLScriptElement).text)));
connectControls(player);
connectPlaces(player);
