// Watches running games: lists them, follows one, and stops on what is asked for.

import { append, byId, setText } from "../../diagram/page/scripts/dom.js";
import { messageOf } from "./session.js";

/** @import { Moment, MomentView, Notice } from "./moment.js" */
/** @import { Session } from "./session.js" */
/**
 * @typedef {{name: string, status: string, text: string}} Instance
 * @typedef {object} Reply
 * @property {string} version
 * @property {number} round
 * @property {string | null} path
 * @property {number} left_out
 * @property {Instance[]} instances
 * @property {string | null} stop
 * @property {string} [instance]
 * @property {number} [run] It changes when the game starts again.
 * @property {string | null} [trouble]
 * @property {number | null} [last]
 * @property {Moment} [moment]
 */

const POLL_MS = 30;

export class Live {
  /**
   * @param {Session} session
   * @param {MomentView} view
   */
  constructor(session, view) {
    this.session = session;
    this.view = view;
    this.isShown = false;
    /** @type {string | undefined} The one that is wanted. While it is gone, another is shown. */
    this.instance = undefined;
    /** @type {number | null} Null while it follows the game. */
    this.paused = null;
    /** @type {Reply | null} */
    this.reply = null;
    /** Counts what the user does, as a reply to an older wish must not undo that. */
    this.wishes = 0;
    /** Why it stopped, or what became of a test. */
    this.remark = "";
    /** @type {Promise<unknown> | undefined} */
    this.polling = undefined;
    this.entering = byId("entering", HTMLSelectElement);
    this.breaking = byId("breaking", HTMLInputElement);
    this.list = byId("instances", HTMLElement);
  }

  async enter() {
    this.isShown = true;
    this.refresh();
    this.polling ??= this.poll().finally(() => (this.polling = undefined));
    byId("feed", HTMLInputElement).value = await this.session.ask("feed").catch(messageOf);
  }

  leave() {
    [this.isShown, this.reply, this.paused] = [false, null, null];
  }

  refresh() {
    const [chosen, states] = [this.entering.value, this.session.graph?.states ?? []];
    this.entering.replaceChildren(
      new Option("no state", ""),
      ...states.map(({ name }) => new Option(name, name)),
    );
    if (states.some(({ name }) => name === chosen)) this.entering.value = chosen;
  }

  async poll() {
    while (this.isShown) {
      const { instance, paused, wishes } = this;
      const stops = { entering: this.entering.value, breaking: this.breaking.checked };
      const since = paused === null ? this.reply?.round : null;
      const reply = await this.session
        .ask("watch", { instance, step: paused, since, ...stops })
        .catch(messageOf);
      if (!this.isShown || wishes !== this.wishes) continue;
      if (typeof reply === "string") this.showOutage(reply);
      else this.take(reply);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** @param {string} text */
  showOutage(text) {
    this.list.replaceChildren();
    this.view.hasChanged("instances", null);
    this.view.show(null);
    this.view.showNotices([{ text, kind: "error" }]);
  }

  /** @param {Reply} reply */
  take(reply) {
    const isAnotherRun = reply.instance !== this.reply?.instance || reply.run !== this.reply?.run;
    this.reply = reply;
    if (reply.stop || this.instance === undefined) this.instance = reply.instance;
    if (reply.stop) [this.paused, this.remark] = [reply.moment?.step ?? null, reply.stop];
    else if (isAnotherRun && this.paused !== null) {
      this.go(null);
      this.remark = "The run that was paused is gone, as the game has started again.";
      return;
    }
    this.view.show(reply.moment && reply.version === this.session.view?.version ? reply.moment : null);
    this.view.showNotices(this.notices(reply));
    this.view.markStep(undefined);
    this.showInstances(reply.instances);
    setText("toggle", this.paused === null ? "Pause" : "Catch up");
    for (const id of ["take", "keep"]) byId(id, HTMLButtonElement).disabled = !reply.moment;
  }

  /** @param {Reply} reply */
  notices({ instance, path, trouble, last, left_out }) {
    /** @type {Notice[]} */
    const notices = this.remark ? [{ text: this.remark }] : [];
    if (instance === undefined) {
      const where = path === null ? "" : `write to \`${path}\`, or to `;
      notices.push({ text: `Waiting for a game to ${where}post to the feed.` });
    }
    if (trouble) {
      const text = `The game seems to be built from another version of this machine. ${trouble}`;
      notices.push({ text, kind: "error", step: last ?? undefined, action: "Go to the last that agrees" });
    }
    if (left_out > 0) notices.push({ text: `Too many recordings: the oldest ${left_out} are left out.` });
    return notices;
  }

  /** @param {Instance[]} instances */
  showInstances(instances) {
    if (
      this.view.hasChanged(
        "instances",
        instances.map((it) => it.name),
      )
    ) {
      this.list.replaceChildren();
      for (const { name } of instances) {
        const button = append(this.list, "button");
        append(button, "span", "", name);
        append(button, "span", "quiet");
        button.addEventListener("click", () => {
          this.instance = name;
          this.go(null);
        });
      }
    }
    instances.forEach(({ name, status, text }, place) => {
      const button = /** @type {HTMLButtonElement} */ (this.list.children[place]);
      const pressed = String(name === this.reply?.instance);
      if (button.children[1].textContent !== text) button.children[1].textContent = text;
      if (button.className === status && button.ariaPressed === pressed) return;
      Object.assign(button, { className: status, ariaPressed: pressed, disabled: status === "other" });
    });
  }

  /** @param {number | null} step */
  go(step) {
    [this.paused, this.remark] = [step, ""];
    this.wishes += 1;
  }

  /** @param {number} steps */
  step(steps) {
    const { step = 0, last = 0 } = this.view.moment ?? {};
    this.go(Math.min(Math.max((this.paused ?? step) + steps, 0), last));
  }

  toggle() {
    this.go(this.paused === null ? (this.view.moment?.step ?? null) : null);
  }

  /** The run up to the step that is shown. */
  get stretch() {
    return { instance: this.reply?.instance, step: this.view.moment?.step };
  }
}
