// Starts the program, the example game and a headless Chromium, and drives the page as a user would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, Locator, Page } from "playwright-core" */

/** Long enough for a very busy machine. */
const PATIENCE_MS = 60_000;
const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BUILT = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", process.env.CLANGOR_BUILD ?? "debug");
export const CLANGOR = join(BUILT, "clangor");
export const SWARM = join(BUILT, "examples", "swarm");

export function launchBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? found;
  if (!executablePath) throw new Error("there is no chromium on the PATH; CHROMIUM may name one");
  const args = ["--disable-gpu", "--disable-quic"];
  return chromium.launch({ executablePath, args, ignoreDefaultArgs: ["--hide-scrollbars"] });
}

/**
 * Calls `read` until its answer passes a test, and returns that.
 * @template T
 * @param {() => Promise<T>} read
 * @param {(value: T) => boolean} passes
 */
export async function until(read, passes) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await read();
    if (passes(value)) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${passes}; last saw ${JSON.stringify(value)}`);
    await sleep(25);
  }
}

/**
 * Waits for an element whose text matches.
 * @param {Page} page
 * @param {string} selector
 * @param {RegExp | string} text
 */
export async function see(page, selector, text) {
  const found = page.locator(selector, { hasText: text }).first();
  await found.waitFor();
  return found;
}

/**
 * The row of the list of sounds that has this name.
 * @param {Page} page
 * @param {string} name
 */
export function soundRow(page, name) {
  return page.locator("#sounds .row", { has: page.getByText(name, { exact: true }) }).first();
}

/**
 * A pixel of the page, given from the middle of the map.
 * @param {Page} page
 * @param {[number, number]} offset
 * @returns {Promise<[number, number]>}
 */
async function onMap(page, [right, down]) {
  const box = await page.locator("#map").boundingBox();
  if (!box) throw new Error("the map is not shown");
  return [box.x + box.width / 2 + right, box.y + box.height / 2 + down];
}

/**
 * Drags something to the map, or across it. Places are pixels from its middle.
 * @param {Page} page
 * @param {Locator | [number, number]} from
 * @param {[number, number]} to
 */
export async function drag(page, from, to) {
  if (Array.isArray(from)) await page.mouse.move(...(await onMap(page, from)));
  else await from.hover();
  await page.mouse.down();
  await page.mouse.move(...(await onMap(page, to)), { steps: 6 });
  await page.mouse.up();
}

/**
 * The state whose colour a pixel of the map has, or else the colour.
 * @param {Page} page
 * @param {[number, number]} offset From its middle.
 */
export function colourAt(page, offset) {
  return page.locator("#map").evaluate((/** @type {HTMLCanvasElement} */ map, [right, down]) => {
    const pixel = map.getContext("2d")?.getImageData(map.width / 2 + right, map.height / 2 + down, 1, 1).data ?? [];
    const colour = `#${[...pixel].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`.slice(0, 7);
    const isOf = (/** @type {string} */ state) => getComputedStyle(map).getPropertyValue(`--${state}`) === colour;
    return ["idle", "virtual", "audible"].find(isOf) ?? colour;
  }, offset);
}

/** A scratch folder, and the programs and pages that are started for it. */
export class Desk {
  folder = mkdtempSync(join(tmpdir(), "clangor-studio-"));
  /** @type {string[]} Exceptions in the pages, breaches of their policy, and requests to anywhere else. */
  faults = [];
  /** @type {(() => unknown)[]} */
  #endings = [];
  #browser;

  /** @param {Browser} browser */
  constructor(browser) {
    this.#browser = browser;
  }

  /**
   * @param {string} name
   * @param {string | Uint8Array} contents
   */
  write(name, contents) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), contents);
  }

  /**
   * Starts a program that finds no sound device.
   * @param {string} program
   * @param {string[]} words
   */
  #spawn(program, words) {
    const nothing = join(this.folder, "nothing");
    const env = { ...process.env, PULSE_SERVER: `unix:${nothing}`, ALSA_CONFIG_PATH: nothing };
    const child = spawn(program, words, { cwd: this.folder, env });
    this.#endings.push(() => child.kill());
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    const ended = once(child, "close").then(([status]) => ({ status, said }));
    const line = once(createInterface(child.stdout), "line").then(([text]) => String(text));
    return { child, ended, line };
  }

  /**
   * Runs `clangor` to its end.
   * @param {string[]} words
   */
  run(...words) {
    return this.#spawn(CLANGOR, words).ended;
  }

  /**
   * Starts a program, and waits for the address that it prints. `stop` ends it early.
   * @param {string} program
   * @param {string[]} words
   */
  async start(program, ...words) {
    const { child, ended, line } = this.#spawn(program, words);
    const url = await Promise.race([line, ended]);
    if (typeof url !== "string") throw new Error(`${program} ended with ${url.status}: ${url.said}`);
    const stop = async () => {
      child.kill();
      await ended;
    };
    return { url, stop };
  }

  /**
   * @param {string} url
   * @param {() => void} [prepare] Is run in the page before its own script.
   */
  async open(url, prepare) {
    const page = await this.#browser.newPage({ viewport: { width: 1600, height: 960 } });
    this.#endings.push(() => page.close());
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(String(error.stack)));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().includes("WebSocket")) this.faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(url)) this.faults.push(`a request for ${request.url()}`);
    });
    if (prepare) await page.addInitScript(prepare);
    await page.goto(url);
    await see(page, "#voices-used", "/");
    return page;
  }

  async close() {
    for (const end of this.#endings.reverse()) await end();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Keeps a browser for a file's tests. Returns a function that runs one at a new desk, and fails it on any fault. */
export function atDesks() {
  /** @type {Browser} */
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());
  return async (/** @type {(desk: Desk) => Promise<void>} */ use) => {
    const desk = new Desk(browser);
    try {
      await use(desk);
    } finally {
      await desk.close();
      assert.deepEqual(desk.faults, []);
    }
  };
}
