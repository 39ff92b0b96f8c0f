// What the page knows of the open machine, and all that it asks of the server.

/**
 * @typedef {{section?: string, name?: string, place?: number}} Subject The machine has none of these.
 * @typedef {[number, number, number, number]} Box Left, top, width and height.
 * @typedef {{name: string, parent: number | null, box: Box | null}} State No box if it is folded away.
 * @typedef {{name: string, picture: string, area: Box, states: State[], places: number[]}} Graph
 * @typedef {{line: number, message: string, help: string | null}} Problem
 * @typedef {object} View
 * @property {string} version
 * @property {string | null} locked Why it cannot be edited.
 * @property {Problem[]} problems
 * @property {Graph | null} graph
 * @property {Subject | null} [selection]
 * @property {boolean} [only_moved] It differs from the last in its positions alone.
 * @typedef {{title: string, is_safe: boolean, edits: unknown[]}} Fix
 * @typedef {object} Finding
 * @property {string} rule
 * @property {string} severity
 * @property {string} message
 * @property {string | null} help
 * @property {string | null} witness
 * @property {number} line
 * @property {string[]} states
 * @property {number[]} transitions
 * @property {Fix[]} fixes
 * @typedef {"view" | "selection" | "findings" | "status" | "scripts"} Topic
 */

const POLL_MS = 400;
const STOPPED = "The studio has stopped. All that you did is saved: start `fsm studio` again to go on.";

/** The server will not do it. Its message says why. */
export class Refusal extends Error {}

export class Session {
  constructor() {
    /** @type {{file: string, machine?: string} | null} */
    this.target = null;
    /** @type {View | null} */
    this.view = null;
    /** The last version that did more than move states. */
    this.meaning = "";
    /** @type {Graph | null} The last good one. */
    this.graph = null;
    /** @type {Subject[]} */
    this.selection = [];
    /** @type {Finding[] | null} Null until they are proved. */
    this.findings = null;
    /** @type {Set<string>} */
    this.folded = new Set();
    /** @type {{undo: string[], redo: string[]}} Versions. */
    this.history = { undo: [], redo: [] };
    /** Why the file cannot be reached, and why the last gesture was not made. */
    this.outage = "";
    this.refusal = "";
    /** @type {Promise<unknown>} Gestures and polls take turns. */
    this.turn = Promise.resolve();
    this.events = new EventTarget();
    setInterval(() => this.inTurn(() => this.poll()), POLL_MS);
  }

  /**
   * @param {Topic} topic
   * @param {() => void} listener
   */
  on(topic, listener) {
    this.events.addEventListener(topic, listener);
  }

  /** @param {Topic[]} topics */
  tell(...topics) {
    for (const topic of topics) this.events.dispatchEvent(new Event(topic));
  }

  /**
   * @param {string} question
   * @param {object} more
   * @returns {Promise<any>}
   */
  async ask(question, more = {}) {
    const body = JSON.stringify({ ...this.target, folded: [...this.folded], ...more });
    const reply = await fetch(question, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ refusal: STOPPED }));
    if (reply.refusal !== undefined) throw new Refusal(reply.refusal);
    return reply.answer;
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  inTurn(work) {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }

  /** @param {{file: string, machine?: string}} target */
  open(target) {
    return this.inTurn(() => {
      [this.target, this.view, this.graph, this.selection] = [target, null, null, []];
      this.folded.clear();
      this.refusal = "";
      return this.poll();
    });
  }

  /** Undo must not take back what someone else has done, so a change from outside ends it. */
  async poll() {
    if (!this.target) return;
    try {
      if ((await this.ask("version")) !== this.view?.version) {
        this.history = { undo: [], redo: [] };
        this.show(await this.ask("view"));
      }
      this.outage = "";
    } catch (error) {
      this.outage = messageOf(error);
    }
    this.tell("status");
  }

  /** @param {View} view */
  show(view) {
    const isNew = view.version !== this.view?.version;
    [this.view, this.graph] = [view, view.graph ?? this.graph];
    if (isNew && !view.only_moved) this.meaning = view.version;
    const exists = (/** @type {Subject} */ it) =>
      it.section !== "states" || this.graph?.states.some(({ name }) => name === it.name);
    this.selection = view.selection ? [view.selection] : this.selection.filter(exists);
    if (isNew) this.findings = null;
    this.tell("status", "view", "selection", "findings");
    // Once the picture is painted, as the proofs take every core.
    if (isNew) requestAnimationFrame(() => setTimeout(() => this.prove()));
  }

  /** One at a time, so that quick edits do not pile proofs up. */
  async prove() {
    if (this.isProving) return;
    this.isProving = true;
    const { version } = this.view ?? {};
    const failed = (/** @type {unknown} */ error) => {
      const finding = { rule: "not checked", severity: "error", message: messageOf(error) };
      return { findings: [{ ...finding, states: [], transitions: [], fixes: [] }] };
    };
    const proofs = await this.ask("proofs").catch(failed);
    this.isProving = false;
    if (version !== this.view?.version) return void this.prove();
    if ((proofs.version ?? version) === version) this.findings = proofs.findings;
    this.tell("findings");
  }

  /** @param {Subject[]} subjects */
  select(subjects) {
    this.selection = subjects;
    this.refusal = "";
    this.tell("selection", "status");
  }

  /** @param {string} name */
  toggleFold(name) {
    if (!this.folded.delete(name)) this.folded.add(name);
    return this.inTurn(() => this.ask("view").then((view) => this.show(view), messageOf));
  }

  get canEdit() {
    return Boolean(this.view?.graph) && !this.view?.locked && !this.outage;
  }

  /**
   * Makes a gesture, and gives why it was refused, or nothing.
   * @param {object} gesture
   */
  make(gesture) {
    return this.change(
      () => gesture,
      (before) => {
        this.history.undo.push(before);
        this.history.redo = [];
      },
    );
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    const gesture = () => {
      const restore = this.history[direction].at(-1);
      return restore === undefined ? undefined : { restore };
    };
    return this.change(gesture, (before) => {
      this.history[direction].pop();
      this.history[direction === "undo" ? "redo" : "undo"].push(before);
    });
  }

  /**
   * A gesture that was meant for a text which has since been changed from outside is refused.
   * @param {() => object | undefined} gestureOf
   * @param {(before: string) => void} remember
   */
  change(gestureOf, remember) {
    const [history, seen] = [this.history, this.view?.version];
    return this.inTurn(async () => {
      const [gesture, version] = [gestureOf(), history === this.history ? this.view?.version : seen];
      if (!gesture || !version) return "";
      try {
        const view = await this.ask("edit", { version, gesture });
        if (view.version !== version) remember(version);
        this.refusal = "";
        this.show(view);
      } catch (error) {
        this.refusal = messageOf(error);
        this.tell("view", "status");
      }
      return this.refusal;
    });
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/**
 * Adds a sentence to `parent`, with what is in backticks as code.
 * @param {HTMLElement} parent
 * @param {string} sentence
 */
export function say(parent, sentence) {
  sentence.split("`").forEach((part, place) => {
    const element = document.createElement(place % 2 ? "code" : "span");
    element.textContent = part;
    parent.append(element);
  });
  return parent;
}
