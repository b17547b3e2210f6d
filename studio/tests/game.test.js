// The page of a running game, which is the `swarm` example.

import assert from "node:assert/strict";
import { test } from "node:test";
import { levelsOf, tapSpeakers } from "./hearing.js";
import { CLANGOR, SWARM, atDesks, see, until } from "./rig.js";

const atDesk = atDesks();
/** The lowest tone of the game's bell. */
const BELL = 880;

test("the studio attaches to a game, mixes it, and finds it again when it is restarted", () =>
  atDesk(async (desk) => {
    const game = await desk.start(SWARM, "200", "0");
    const { port } = new URL(game.url);
    const { url } = await desk.start(CLANGOR, "studio", "--attach", port);
    assert.equal(url, game.url);

    const page = await desk.open(url, tapSpeakers);
    await see(page, "#title", "attached to a running game");
    await see(page, "#emitter-count", "200 emitters");
    await see(page, "#voice-count", /[1-9]\d* audible, [1-9]\d* virtual/);
    await see(page, "#voices .audible", "bee");
    await page.getByText("Meter all buses").click();
    await page.locator(".bus", { hasText: /^meadow/ }).getByTitle(/^Peak −\d/).waitFor();
    await page.getByTitle("Solo signals").click();
    await see(page, ".bus.silenced", "meadow");
    await page.fill("#log-filter", "bell");
    await see(page, "#log .started", "bell");
    await page.locator("#sounds").getByText("bell").click();
    await until(() => levelsOf(page, BELL), (levels) => levels.some((level) => level > 0.05));

    await game.stop();
    await see(page, "#connection", "The engine has gone");
    await desk.start(SWARM, "3", port);
    await see(page, "#emitter-count", /^3 emitters/);
  }));

test("ten thousand voices are all counted, and take only the rows that fit", () =>
  atDesk(async (desk) => {
    const page = await desk.open((await desk.start(SWARM, "10000", "0")).url);
    await see(page, "#emitter-count", "10,000 emitters");
    await page.fill("#voice-filter", "bee");
    await page.locator("#voices").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await see(page, "#voices .virtual", /^1000[01]bee/);
    assert.ok((await page.locator(".row").count()) < 100);
  }));
