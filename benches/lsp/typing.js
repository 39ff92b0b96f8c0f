// Types into the brawler through `fsm lsp`, and times each answer from its keystroke.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import process from "node:process";
import { Buffer } from "node:buffer";

const [program, file] = process.argv.slice(2);
const source = readFileSync(file, "utf8");
const uri = `file://${file}`;
const server = spawn(program, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });

/** @typedef {{id?: number, params?: {version: number, diagnostics: unknown[]}}} Message */
/** @type {(message: Message) => void} */
let listen = () => {};
let unread = Buffer.alloc(0);
server.stdout.on("data", (/** @type {Uint8Array} */ chunk) => {
  unread = Buffer.concat([new Uint8Array(unread), chunk]);
  for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString("latin1", 0, 40))); ) {
    const end = header[0].length + Number(header[1]);
    if (unread.length < end) return;
    listen(JSON.parse(unread.toString("utf8", header[0].length, end)));
    unread = unread.subarray(end);
  }
});

/** @param {object} message */
function send(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

let version = 0;

/**
 * The milliseconds from typing `ending` to the answer that `isAwaited`.
 * @param {string} ending
 * @param {(message: Message) => boolean} isAwaited
 * @returns {Promise<number>}
 */
function type(ending, isAwaited) {
  const [text, began] = [source + ending, performance.now()];
  const lines = text.split("\n");
  const position = { line: lines.length - 1, character: lines[lines.length - 1].length };
  const textDocument = { uri, version: ++version };
  send({ method: "textDocument/didChange", params: { textDocument, contentChanges: [{ text }] } });
  send({ id: version, method: "textDocument/completion", params: { textDocument, position } });
  return new Promise((resolve) => {
    listen = (message) => isAwaited(message) && resolve(performance.now() - began);
  });
}

/** @param {Message} message */
const isCompletion = (message) => message.id === version;
/** @param {Message} message */
const hasFindings = ({ params }) => params?.version === version && params.diagnostics.length > 0;
const megabytes = () =>
  Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]) / 1024);

send({ id: -1, method: "initialize", params: {} });
/** @type {[string, string, (message: Message) => boolean][]} */
const cases = [
  ["Completion, in an unclosed `{`", "  - {from: ", isCompletion],
  ["A load error", "  - {from: idel, to: idle}\n", hasFindings],
  ["The proofs", "# A comment.\n", hasFindings],
];
console.log("| From a keystroke to | Median, ms | Slowest, ms |\n|---|--:|--:|");
for (const [name, ending, isAwaited] of cases) {
  const times = [];
  for (let round = 0; round < 21; round++) times.push(await type(ending, isAwaited));
  times.sort((a, b) => a - b);
  console.log(`| ${name} | ${times[10].toFixed(0)} | ${times[20].toFixed(0)} |`);
}

const sizes = [];
for (let edit = 1; edit <= 1000; edit++) {
  await type(`# ${edit}\n`, edit % 20 === 0 ? hasFindings : isCompletion);
  if (edit % 250 === 0) sizes.push(megabytes());
}
console.log(`\nMemory after 250, 500, 750 and 1,000 more edits: ${sizes.join(", ")} MB.`);
server.stdin.end();
