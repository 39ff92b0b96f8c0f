// Whom the studio answers, and which files it touches.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";

import { serve } from "./studio.js";
import { scratch } from "./support.js";

const MACHINE = "initial: a\nstates: [a]\n";
mkdirSync(scratch("served"));
mkdirSync(scratch("beside"));
const inside = scratch("served/in.fsm.yaml", MACHINE);
const outside = scratch("beside/out.fsm.yaml", MACHINE);
scratch("served/notes.yaml", MACHINE);
symlinkSync(outside, scratch("served/link.fsm.yaml"));
symlinkSync(scratch("beside"), scratch("served/door"));

const { url, stop } = await serve(scratch("served"));
const { origin, hostname, port } = new URL(url);
after(stop);

function send(address, headers, body) {
  return new Promise((resolve, reject) => {
    const options = { method: body ? "POST" : "GET", headers };
    request(address, options, resolve).on("error", reject).end(JSON.stringify(body));
  });
}

const status = async (...args) => (await send(...args)).resume().statusCode;
const ask = async (question, body) => JSON.parse(await text(await send(url + question, { origin }, body)));

test("it listens on 127.0.0.1, under a token that is new each time", async () => {
  assert.equal(hostname, "127.0.0.1");
  const other = await serve(scratch("served"));
  other.stop();
  assert.match(new URL(url).pathname, /^\/[0-9a-f]{32}\/$/);
  assert.notEqual(new URL(other.url).pathname, new URL(url).pathname);
});

test("every request needs the token and the right Host", async () => {
  assert.equal(await status(url, {}), 200);
  for (const path of ["/", "//", "/studio/page/main.js", `/${"0".repeat(32)}/`]) {
    assert.equal(await status(origin + path, {}), 403, path);
  }
  assert.equal(await status(`${origin}/x/machines`, { origin }, {}), 403);
  assert.equal(await status(url, { host: `game.example:${port}` }), 403);
});

test("a change needs the page's own Origin", async () => {
  const file = "in.fsm.yaml";
  const edit = { file, version: (await ask("version", { file })).answer, gesture: { do: "add state" } };
  for (const headers of [{}, { origin: "null" }, { origin: "http://127.0.0.1:1" }]) {
    assert.equal(await status(`${url}edit`, headers, edit), 403);
  }
  assert.equal(await status(`${url}edit`, { origin }), 404);
  assert.equal(readFileSync(inside, "utf8"), MACHINE);
  assert.ok((await ask("edit", edit)).answer);
  assert.notEqual(readFileSync(inside, "utf8"), MACHINE);
});

test("it reads and writes only machines below its path", async () => {
  assert.deepEqual((await ask("machines", {})).answer, [{ file: "in.fsm.yaml" }]);
  for (const file of [
    outside,
    "../beside/out.fsm.yaml",
    "link.fsm.yaml",
    "door/out.fsm.yaml",
    "notes.yaml",
  ]) {
    for (const question of ["version", "view", "proofs", "edit"]) {
      assert.match((await ask(question, { file })).refusal, /not a machine of this folder/, file);
    }
  }
  for (const name of ["../beside/made", "door/made", "link", "in"]) {
    assert.ok((await ask("new", { name })).refusal, name);
  }
  assert.deepEqual(readdirSync(scratch("beside")), ["out.fsm.yaml"]);
  assert.equal(readFileSync(outside, "utf8"), MACHINE);
});

test("the feed's token adds to a run, and does nothing else", async () => {
  const feed = (await ask("feed", {})).answer;
  const post = (address, body) => fetch(address, { method: "POST", body });
  assert.notEqual(feed, url);
  assert.equal(await status(feed, {}), 403);
  assert.equal(await status(`${feed}studio/page/main.js`, {}), 403);
  assert.equal(await status(`${feed}hero`, { host: `game.example:${port}` }, "tick"), 403);
  assert.equal(await status(`${feed}machines`, { origin }, {}), 409);
  assert.equal((await post(`${feed}..%2Fbeside%2Fmade.sim`, "# A recording of in\n")).status, 200);
  assert.deepEqual(readdirSync(scratch("beside")), ["out.fsm.yaml"]);
  const large = await post(`${feed}hero`, "#".repeat(2 ** 25 + 1));
  assert.deepEqual([large.status, await large.text()], [413, "a post is at most 32 MiB"]);
  assert.equal((await send(url, {})).resume().headers["access-control-allow-origin"], undefined);
});

test("the page cannot be framed, and loads nothing from elsewhere", async () => {
  const { headers } = (await send(url, {})).resume();
  assert.equal(headers["x-frame-options"], "DENY");
  assert.match(headers["content-security-policy"], /default-src 'self'.*frame-ancestors 'none'/);
});
