// The list of findings with their fixes, and what has changed since the last commit.

import { append, byId } from "../../diagram/page/scripts/dom.js";
import { messageOf, say } from "./session.js";

/** @import { Canvas } from "./canvas.js" */
/** @import { Run } from "./run.js" */
/** @import { Finding, Session } from "./session.js" */

export class Results {
  /**
   * @param {Session} session
   * @param {Canvas} canvas
   * @param {Run} run
   */
  constructor(session, canvas, run) {
    this.run = run;
    this.lists = [...byId("results", HTMLElement).querySelectorAll("ul")];
    this.session = session;
    this.canvas = canvas;
    this.findings = byId("findings", HTMLElement);
    this.changes = byId("changes", HTMLElement);
    session.on("findings", () => this.listFindings());
    for (const list of this.lists) {
      byId(`show-${list.id}`, HTMLElement).addEventListener("click", () => this.turnTo(list));
    }
  }

  /** @param {HTMLElement} shown */
  turnTo(shown) {
    for (const list of this.lists) {
      list.hidden = list !== shown;
      byId(`show-${list.id}`, HTMLElement).ariaPressed = String(list === shown);
    }
    this.session.tell("scripts");
    this.listChanges();
  }

  listFindings() {
    const { findings, view } = this.session;
    byId("show-findings", HTMLElement).textContent = `Findings${findings ? ` (${findings.length})` : "…"}`;
    this.findings.replaceChildren();
    if (!findings) return void append(this.findings, "li", "quiet", "Proving…");
    if (findings.length === 0) append(this.findings, "li", "clean", "No findings.");
    for (const finding of findings) this.listFinding(finding, !view?.graph);
    this.listChanges();
  }

  /**
   * @param {Finding} finding
   * @param {boolean} needsLine
   */
  listFinding({ rule, severity, message, help, witness, line, states, transitions, fixes }, needsLine) {
    const item = append(this.findings, "li", severity);
    append(item, "button", "rule", rule).addEventListener("click", () => {
      const [place, name] = [transitions.at(-1), states[0]];
      if (place !== undefined) this.session.select([{ section: "transitions", place }]);
      else if (name !== undefined) this.session.select([{ section: "states", name }]);
      this.canvas.reveal(name);
    });
    say(append(item, "span"), needsLine && line ? `line ${line}: ${message}` : message);
    for (const { title, is_safe, edits } of this.session.view?.locked ? [] : fixes) {
      const button = say(append(item, "button", "fix"), title);
      button.title = is_safe ? "Proved safe" : "This may change the behaviour, or hide the fault";
      button.addEventListener("click", () => this.session.make({ do: "fix", edits }));
    }
    this.explain(item, help ?? "", witness);
  }

  async listChanges() {
    if (this.changes.hidden || !this.session.findings) return;
    this.changes.replaceChildren();
    const waiting = append(this.changes, "li", "quiet", "Comparing…");
    /** @type {{text: string, script?: string | null}[]} */
    const lines = await this.session.ask("changes").catch((error) => [{ text: messageOf(error) }]);
    if (!waiting.isConnected) return;
    waiting.remove();
    for (const { text, script } of lines) {
      this.explain(say(append(this.changes, "li"), text), script ? "The script" : "", script);
    }
  }

  /**
   * @param {HTMLElement} item
   * @param {string} summary
   * @param {string | null | undefined} script
   */
  explain(item, summary, script) {
    if (!script) return void say(append(item, "div", "quiet"), summary);
    const play = () => this.run.begin({ do: "start", text: script });
    append(item, "button", "fix", "Play it").addEventListener("click", play);
    const details = append(item, "details");
    say(append(details, "summary"), summary);
    append(details, "pre", "", script);
  }
}
