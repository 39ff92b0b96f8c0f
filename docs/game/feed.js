// Posts a recording to the feed of `fsm studio`.

/**
 * Returns what a `Recorder` writes to.
 * @param {() => string} address The feed's, as the studio shows it. Nothing is posted while it is empty.
 * @param {string} name Of the instance.
 */
export function feed(address, name) {
  /** @type {string[]} */
  const lines = [];
  async function post(sent = 0) {
    const count = lines.length;
    let isTaken = Boolean(address());
    if (isTaken && count > sent) {
      const reply = fetch(address() + name, { method: "POST", body: lines.slice(sent).join("") });
      isTaken = await reply.then((it) => it.ok).catch(() => false);
    }
    // A studio that has missed something, or has started again, gets the run from its first line.
    setTimeout(() => post(isTaken ? count : 0), isTaken ? 20 : 500);
  }
  post();
  return (/** @type {string} */ line) => void lines.push(line);
}
