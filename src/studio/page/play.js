// Plays the machine by hand. The server keeps the run, and this asks for changes to it.

import { setText } from "../../diagram/page/scripts/dom.js";
import { messageOf } from "./session.js";

/** @import { Moment, MomentView, Notice } from "./moment.js" */
/** @import { Session } from "./session.js" */
/**
 * @typedef {object} Reply
 * @property {string} version
 * @property {Moment} moment
 * @property {string | null} trouble
 * @property {{step: number, message: string} | null} difference
 */

/** After a longer gap, as in a hidden tab, the run does not rush to make up for it. */
const LONGEST_FRAME_MS = 250;

export class Play {
  /**
   * @param {Session} session
   * @param {MomentView} view
   */
  constructor(session, view) {
    this.session = session;
    this.view = view;
    /** @type {string} It outlasts a reload. */
    this.tab = sessionStorage.tab ??= crypto.randomUUID();
    this.isShown = false;
    this.isRunning = false;
    /** @type {Promise<unknown>} Wishes take turns. */
    this.turn = Promise.resolve();
    /** @type {Reply | null} */
    this.reply = null;
    /** @type {Notice[]} About the last wish. */
    this.remarks = [];
    /** @type {number | null} Where the scrubber wants to be. */
    this.wanted = null;
    /** @type {Promise<unknown> | undefined} */
    this.running = undefined;
  }

  enter() {
    this.isShown = true;
    setText("toggle", "Run");
    this.refresh();
  }

  leave() {
    [this.isShown, this.isRunning] = [false, false];
  }

  refresh() {
    return this.wish({});
  }

  /**
   * @param {object} wish
   * @returns {Promise<boolean>} Whether it was granted.
   */
  wish(wish) {
    const done = this.turn.then(() => this.ask(wish));
    this.turn = done;
    return done;
  }

  /** @param {object} wish */
  async ask(wish) {
    const answer = await this.session
      .ask("play", { tab: this.tab, ...wish })
      .catch((error) => ({ refusal: messageOf(error) }));
    this.remarks = [];
    if (answer.refusal) this.remarks.push({ text: answer.refusal, kind: "error" });
    else if (answer.saved) this.remarks.push({ text: `Saved as \`${answer.saved}\`.` });
    else this.reply = answer;
    if (this.isShown) this.show();
    return !answer.refusal;
  }

  show() {
    const { moment, trouble, difference, version } = this.reply ?? {};
    this.view.show(moment && version === this.session.view?.version ? moment : null);
    const notices = [...this.remarks];
    if (trouble) notices.push({ text: trouble, kind: "error" });
    if (difference) notices.push({ text: difference.message, step: difference.step, action: "Go there" });
    this.view.showNotices(notices);
    this.view.markStep(difference?.step);
  }

  /** @param {number} step */
  go(step) {
    this.pause();
    const isWaiting = this.wanted !== null;
    this.wanted = step;
    if (isWaiting) return;
    this.turn = this.turn.then(() => {
      const step = this.wanted;
      this.wanted = null;
      return this.ask({ do: "go", step });
    });
  }

  /** @param {number} steps */
  step(steps) {
    this.pause();
    this.wish({ do: steps > 0 ? "advance" : "back", steps });
  }

  pause() {
    this.isRunning = false;
    setText("toggle", "Run");
  }

  toggle() {
    if (this.isRunning) return this.pause();
    this.isRunning = true;
    setText("toggle", "Pause");
    this.running ??= this.run().finally(() => (this.running = undefined));
  }

  async run() {
    let [last, owed] = [performance.now(), 0];
    while (this.isRunning) {
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      owed += (Math.min(now - last, LONGEST_FRAME_MS) / 1000) * (this.reply?.moment.tick_rate ?? 0);
      const steps = Math.floor(owed);
      [last, owed] = [now, owed - steps];
      if (steps > 0 && this.isRunning && !(await this.wish({ do: "advance", steps }))) this.pause();
    }
  }
}
