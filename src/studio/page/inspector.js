// The side panel: the keys of what is selected, or else of the machine with all that it declares.

import { append, byId } from "../../diagram/page/scripts/dom.js";
import { messageOf, say } from "./session.js";

/** @import { Run } from "./run.js" */
/** @import { Session, Subject } from "./session.js" */
/**
 * @typedef {{key: string, value: string, is_flag?: boolean, is_list?: boolean, is_prose?: boolean}} Field
 * @typedef {{subject: Subject, title: string, detail: string}} Entry
 * @typedef {object} Details
 * @property {Field[]} fields
 * @property {Entry[] | null} ways_out
 * @property {Entry[] | null} uses
 * @property {{section: string, entries: Entry[]}[] | null} sections
 * @typedef {{state: string, text: string, never: string | null}} Fact
 */

/** @type {Record<string, string>} */
const TITLES = {
  states: "State",
  transitions: "Transition",
  params: "Parameters",
  tuning: "Knobs",
  never: "Never true",
  assume: "Assumed of the game",
};
/** @type {Record<string, string>} */
const LABELS = { plays: "animation", on: "on event", when: "condition", for: "held for", do: "actions" };
/** @type {Record<string, string>} */
const EXAMPLES = {
  when: "speed > 10 and grounded",
  after: "200ms, or 1s..3s",
  chance: "25%",
  enter: "play_sound, start cooldown",
  data: "pace: 5",
  needs: "message: string",
  to: "run, or jab: 3, sweep: 1",
};
const MOST_OFFERS = 12;
const NEW_NAME = /^new_/;

export class Inspector {
  /**
   * @param {Session} session
   * @param {Run} run
   */
  constructor(session, run) {
    this.run = run;
    this.session = session;
    this.panel = byId("inspector", HTMLElement);
    /** @type {{version?: string, facts: Promise<Fact[] | null>} | null} */
    this.proved = null;
    this.shown = "";
    session.on("selection", () => this.refresh());
  }

  async refresh() {
    const { selection, view } = this.session;
    const subject = selection.length === 1 ? selection[0] : {};
    const request = (this.request = this.session.ask("inspect", { subject }).catch(messageOf));
    const details = await request;
    if (request !== this.request) return;
    if (typeof details === "string") {
      if (view?.graph && subject.section) this.session.select([]);
      else this.panel.replaceChildren();
      return;
    }
    // What is being typed outlives a redrawing of the same subject.
    const typing = this.shown === JSON.stringify(subject) ? this.fieldInFocus() : null;
    const isNew = this.shown !== JSON.stringify(subject);
    this.shown = JSON.stringify(subject);
    this.isDrawing = true;
    this.panel.replaceChildren();
    this.isDrawing = false;
    this.draw(subject, details);
    const key = typing?.name ?? (isNew && NEW_NAME.test(subject.name ?? "") ? "rename" : null);
    const input = this.panel.querySelector(`[name="${key}"]`);
    if (!(input instanceof HTMLInputElement || input instanceof HTMLTextAreaElement)) return;
    if (typing?.hasAttribute("data-edited")) {
      input.value = typing.value;
      input.setAttribute("data-edited", "");
    }
    input.focus();
    if (!typing) input.select();
  }

  fieldInFocus() {
    const it = document.activeElement;
    const isField = it instanceof HTMLInputElement || it instanceof HTMLTextAreaElement;
    return isField && this.panel.contains(it) ? it : null;
  }

  /**
   * @param {HTMLElement} parent
   * @param {string} text
   * @param {() => unknown} onClick
   */
  button(parent, text, onClick, isEdit = true) {
    const button = append(parent, "button", "", text);
    button.disabled = isEdit && !this.session.canEdit;
    button.addEventListener("click", onClick);
    return button;
  }

  /** @param {string} text */
  heading(text) {
    return append(this.panel, "h2", "", text);
  }

  /**
   * @param {Subject} subject
   * @param {Details} details
   */
  draw(subject, { fields, ways_out, uses, sections }) {
    const { session } = this;
    const { section, name, place } = subject;
    const number = section === "transitions" ? ` ${(place ?? 0) + 1}` : "";
    const heading = this.heading(section ? (TITLES[section] ?? section) + number : "Machine");
    if (section) this.button(heading, "‹ Machine", () => session.select([]), false);
    if (name !== undefined) this.field(subject, { key: "rename", value: name });
    if (ways_out) this.field(subject, { key: "parent", value: this.parentOf(name) ?? "" });
    for (const field of fields.toSorted((a, b) => Number(a.is_flag) - Number(b.is_flag))) {
      this.field(subject, field);
    }
    const actions = append(this.panel, "div", "actions");
    if (ways_out && name !== undefined) this.stateActions(actions, name);
    if (session.selection.length > 0) {
      const text = section ? "Delete" : `Delete the ${session.selection.length} selected`;
      this.button(actions, text, () => deleteSelection(session));
    }
    if (ways_out) this.waysOut(ways_out);
    if (ways_out && name !== undefined) this.facts(name);
    if (uses) this.list(uses.length ? "Used by" : "Used by nothing", uses);
    for (const { section, entries } of sections ?? []) {
      const heading = this.list(TITLES[section] ?? section, entries);
      const add = this.button(heading, "+", () => session.make({ do: "declare", section }));
      add.ariaLabel = `Add to ${section}`;
    }
  }

  /** @param {string | undefined} name */
  parentOf(name) {
    const states = this.session.graph?.states ?? [];
    return states[states.find((it) => it.name === name)?.parent ?? -1]?.name;
  }

  /**
   * @param {HTMLElement} actions
   * @param {string} name
   */
  stateActions(actions, name) {
    const { session } = this;
    const states = session.graph?.states ?? [];
    const place = states.findIndex((it) => it.name === name);
    const parent = this.parentOf(name);
    const subject = parent === undefined ? {} : { section: "states", name: parent };
    this.button(actions, "Take me there", () => this.run.begin({ do: "reach", name }), false);
    this.button(actions, "Starts here", () =>
      session.make({ do: "set", subject, key: "initial", value: name }),
    );
    this.button(actions, "Add a way out", () => session.make({ do: "connect", from: name, to: name }));
    this.button(actions, "From any state", () => session.make({ do: "connect", from: "*", to: name }));
    this.button(actions, "Add a state within", () =>
      session.make({ do: "add state", parent: name, at: [24, 44] }),
    );
    if (states.some((it) => it.parent === place)) {
      this.button(
        actions,
        session.folded.has(name) ? "Unfold" : "Fold",
        () => session.toggleFold(name),
        false,
      );
    }
  }

  /**
   * @param {Entry} entry
   * @param {string} prefix
   */
  row({ subject, title, detail }, prefix = "") {
    const row = append(this.panel, "div", "row");
    const button = this.button(row, prefix + title, () => this.session.select([subject]), false);
    button.className = "entry";
    append(button, "span", "quiet", detail);
    return row;
  }

  /**
   * @param {string} title
   * @param {Entry[]} entries
   */
  list(title, entries) {
    const heading = this.heading(title);
    for (const entry of entries) this.row(entry);
    return heading;
  }

  /** @param {Entry[]} ways */
  waysOut(ways) {
    this.heading(ways.length ? "Ways out, the first tried first" : "No way out");
    ways.forEach((way, rank) => {
      const row = this.row(way, `(${(way.subject.place ?? 0) + 1}) `);
      for (const step of [-1, 1]) {
        const other = ways[rank + step]?.subject.place;
        const gesture = { do: "reorder", subject: way.subject, before: (other ?? 0) + Math.max(step, 0) };
        const button = this.button(row, step < 0 ? "↑" : "↓", () => this.session.make(gesture));
        button.ariaLabel = step < 0 ? "Try it earlier" : "Try it later";
        button.disabled ||= other === undefined;
      }
    });
  }

  /** @param {string} name */
  async facts(name) {
    const version = this.session.meaning;
    if (!this.proved || this.proved.version !== version) {
      // One at a time, and none for a text that is gone by its turn.
      const ask = () => (version === this.session.meaning ? this.session.ask("facts") : []);
      this.proved = {
        version,
        facts: Promise.resolve(this.proved?.facts)
          .then(ask)
          .catch(() => null),
      };
    }
    this.heading("Facts");
    const list = append(this.panel, "div", "quiet", "Proving…");
    const own = (await this.proved.facts)?.filter((it) => it.state === name);
    if (!own) return void (list.textContent = "They could not be worked out.");
    list.textContent = own.length ? "" : "Nothing sets it apart from the other states.";
    for (const { text, never } of own) say(append(list, "p"), text).title = never ? `never: ${never}` : "";
  }

  /**
   * A value is checked as it is typed, and written on Enter or on leaving the field, if it is good.
   * @param {Subject} subject
   * @param {Field} field
   */
  field(subject, { key, value, is_flag, is_list, is_prose }) {
    const { session } = this;
    const label = append(this.panel, "label", is_flag ? "field flag" : "field");
    append(label, "span", "", key === "rename" ? "name" : (LABELS[key] ?? key));
    const input = append(label, is_prose ? "textarea" : "input");
    Object.assign(input, { name: key, value, disabled: !session.canEdit, spellcheck: false });
    /** @param {string} typed */
    const gesture = (typed) => {
      if (key === "rename") return { do: "rename", subject, name: typed };
      if (key === "parent") return { do: "nest", subject, parent: typed };
      return { do: "set", subject, key, value: typed };
    };
    if (is_flag && input instanceof HTMLInputElement) {
      [input.type, input.checked] = ["checkbox", value === "true"];
      return input.addEventListener("change", async () => {
        if (await session.make(gesture(input.checked ? "true" : ""))) input.checked = !input.checked;
      });
    }
    input.autocomplete = "off";
    input.addEventListener("focus", () => (input.placeholder = EXAMPLES[key] ?? ""));
    input.addEventListener("blur", () => (input.placeholder = ""));
    const [problem, offers] = [append(label, "span", "problem"), append(label, "span", "offers")];
    /** @param {string} text */
    const complain = (text) => {
      problem.replaceChildren();
      say(problem, text);
      input.ariaInvalid = String(text !== "");
    };
    const suggest = () => key === "rename" || this.suggest(input, offers, subject, is_list);
    input.addEventListener("focus", suggest);
    input.addEventListener("input", async () => {
      const typed = input.value;
      input.setAttribute("data-edited", "");
      suggest();
      const check = () => session.ask("check", { gesture: gesture(typed) }).then(() => "", messageOf);
      const verdict = typed === value ? "" : await check();
      if (typed === input.value) complain(verdict);
    });
    const commit = async () => {
      if (input.value === value || !input.hasAttribute("data-edited") || this.isDrawing) return;
      input.removeAttribute("data-edited");
      complain(await session.make(gesture(input.value)));
    };
    input.addEventListener("blur", commit);
    input.addEventListener("keydown", (event) => {
      const { key: pressed } = /** @type {KeyboardEvent} */ (event);
      const first = offers.querySelector("button");
      if (pressed === "Enter" && !is_prose) commit();
      if (pressed === "Escape") [input.value] = [value, complain("")];
      if (pressed === "Tab" && first && offers.hasAttribute("data-begun")) {
        event.preventDefault();
        first.click();
      }
    });
  }

  /**
   * @param {HTMLInputElement | HTMLTextAreaElement} input
   * @param {HTMLElement} list
   * @param {Subject} subject
   */
  async suggest(input, list, subject, isList = false) {
    const whole = input.value;
    const before = whole.slice(0, input.selectionStart ?? whole.length);
    const on = /** @type {HTMLInputElement | null} */ (this.panel.querySelector('[name="on"]'))?.value;
    const question = { subject, key: input.name, on, typed: isList ? before.replace(/^.*,\s*/, "") : before };
    /** @type {{offers: string[], typed: string}} */
    const { offers, typed } = await this.session
      .ask("complete", question)
      .catch(() => ({ offers: [], typed: "" }));
    if (whole !== input.value) return;
    list.replaceChildren();
    list.toggleAttribute("data-begun", typed !== "");
    const fitting = offers.includes(typed) ? [] : offers.filter((it) => it.startsWith(typed));
    for (const offer of fitting.slice(0, MOST_OFFERS)) {
      const button = this.button(list, offer, () => {
        input.setRangeText(offer, before.length - typed.length, before.length, "end");
        input.dispatchEvent(new Event("input"));
      });
      button.tabIndex = -1;
      button.addEventListener("pointerdown", (event) => event.preventDefault());
    }
  }
}

/** @param {Session} session */
export async function deleteSelection(session) {
  if (!session.canEdit || session.selection.length === 0) return;
  if (!(await session.make({ do: "delete", subjects: session.selection }))) session.select([]);
}
