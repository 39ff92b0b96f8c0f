// Starts `fsm lsp` for the files that it serves.
import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const PATTERNS = [
  "**/*.fsm.{yaml,yml,json}",
  "**/fsm.config.yaml",
  "**/*.{sim,controller,overrideController,tscn,tres,cs,gd}",
];

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
export function activate() {
  const command = workspace.getConfiguration("fsm").get("path", "fsm");
  const documentSelector = PATTERNS.map((pattern) => ({ scheme: "file", pattern }));
  client = new LanguageClient("fsm", "fsm", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
}

/** @returns {Promise<void> | undefined} */
export function deactivate() {
  return client?.stop();
}
