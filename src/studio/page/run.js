// Turns between editing alone, Play and Live, and gives the buttons of a run to the one that is shown.

import { byId } from "../../diagram/page/scripts/dom.js";
import { Live } from "./live.js";
import { MomentView } from "./moment.js";
import { Play } from "./play.js";
import { messageOf } from "./session.js";

/** @import { Canvas } from "./canvas.js" */

export class Run {
  /** @param {Canvas} canvas */
  constructor(canvas) {
    const { session } = canvas;
    this.canvas = canvas;
    this.view = new MomentView(
      canvas,
      (text) => this.play.wish({ do: "give", text }),
      (step) => this.mode?.go(step),
    );
    this.play = new Play(session, this.view);
    this.live = new Live(session, this.view);
    /** @type {Play | Live | null} */
    this.mode = null;
    session.on("view", () => this.mode?.refresh());
    for (const [id, command] of Object.entries(this.commands())) {
      byId(id, HTMLElement).addEventListener("click", command);
    }
    byId("machines", HTMLElement).addEventListener(
      "change",
      () => this.mode === this.play && this.play.pause(),
    );
    // A control that was clicked would keep Space and the other keys of a run for itself.
    addEventListener("click", () => {
      const clicked = ":is(button, [type=checkbox], [type=range]):not(:focus-visible)";
      if (this.mode && document.activeElement?.matches(clicked)) canvas.frame.focus({ preventScroll: true });
    });
    const line = byId("line", HTMLInputElement);
    line.addEventListener("keydown", async ({ key }) => {
      if (key === "Enter" && (await this.play.wish({ do: "give", text: line.value }))) line.value = "";
    });
    byId("feed", HTMLInputElement).addEventListener("focus", () => byId("feed", HTMLInputElement).select());
  }

  /** @returns {Record<string, () => unknown>} By the id of a button. */
  commands() {
    return {
      play: () => this.turnTo(this.mode === this.play ? null : this.play),
      live: () => this.turnTo(this.mode === this.live ? null : this.live),
      toggle: () => this.mode?.toggle(),
      back: () => this.mode?.step(-1),
      step: () => this.mode?.step(1),
      next: () => this.begin({ do: "next" }),
      restart: () => this.begin({ do: "start", text: "" }),
      take: () => this.begin({ do: "take", ...this.live.stretch }),
      save: () => this.save(),
      keep: () => this.keep(),
    };
  }

  /** @param {Play | Live | null} mode */
  turnTo(mode) {
    if (mode === this.mode) return;
    const changesRoom = !mode || !this.mode;
    this.mode?.leave();
    this.mode = mode;
    const name = mode === this.play ? "play" : mode === this.live ? "live" : "";
    document.body.dataset.mode = name;
    for (const id of ["play", "live"]) byId(id, HTMLElement).ariaPressed = String(id === name);
    byId("controls", HTMLFieldSetElement).disabled = mode !== this.play;
    this.view.show(null);
    this.view.showNotices([]);
    mode?.enter();
    if (!changesRoom) return;
    byId(mode ? "show-log" : "show-findings", HTMLElement).click();
    this.canvas.fit();
  }

  /**
   * Goes to Play, and makes a wish there.
   * @param {object} wish
   */
  begin(wish) {
    this.turnTo(this.play);
    this.play.pause();
    return this.play.wish(wish);
  }

  async save() {
    const name = askForName();
    if (name !== null && (await this.begin({ do: "save", name }))) this.canvas.session.tell("scripts");
  }

  async keep() {
    const [{ session }, { stretch }, name] = [this.canvas, this.live, askForName()];
    if (name === null) return;
    const said = (/** @type {{saved: string}} */ { saved }) => `Saved as \`${saved}\`.`;
    this.live.remark = await session.ask("keep", { ...stretch, name }).then(said, messageOf);
    session.tell("scripts");
  }
}

function askForName() {
  return prompt("The name of the test, which is saved beside the machine");
}
