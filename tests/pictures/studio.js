// Starts `fsm studio`, and works its page as a person would.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

export async function serve(path, ...flags) {
  const server = spawn(resolve(process.env.FSM), ["studio", path, "--no-open", ...flags]);
  const [url] = await once(createInterface(server.stdout), "line");
  return { url, pid: server.pid, stop: () => server.kill() };
}

export async function visit(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 }, ...options });
  page.setDefaultTimeout(10_000);
  await page.goto(url);
  await page.waitForSelector("#picture [data-state]");
  return page;
}

/** The name of a state in the graph. */
export const state = (page, name) => page.locator(`#picture [data-state] text:text-is("${name}")`).first();

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}
