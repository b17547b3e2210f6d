// What happened to each play, and why, the newest first. It holds still while it is scrolled.

import { byId, element, find, isPressed, latch, setAttribute, setText } from "./dom.js";
import { explanation, matcher, whole } from "./format.js";
import { LongList } from "./long-list.js";
import { on, select, state, tell } from "./state.js";

/** @import { Line } from "./messages.js" */

const MOST_LINES = 5000;
const UNHEARD = new Set(["refused", "virtual", "stolen", "ignored", "stream", "error"]);

/** @type {Line[]} The latest of all, and the latest that pass the filter, oldest first. */
let all = [];
/** @type {Line[]} */
let passed = [];
/** @type {Line[]} */
let shown = [];

/**
 * The last thing that happened to a sound.
 * @param {string} name
 */
export function lastLineOf(name) {
  return all.findLast((line) => line.sound === name);
}

/** @param {number} index */
function lineAt(index) {
  return shown[shown.length - 1 - index];
}

function makeRow() {
  const cells = ["", "", "state", ""].map((name) => element("span", name));
  const row = element("div", "", ...cells);
  const show = (/** @type {number} */ index) => {
    const line = lineAt(index);
    const texts = [line.time.toFixed(line.time < 1000 ? 2 : 0), line.sound ?? "", line.kind, explanation(line)];
    cells.forEach((cell, place) => setText(cell, texts[place]));
    setAttribute(row, "class", `row line ${line.kind}`);
    setAttribute(row, "title", texts.slice(1).join("  "));
  };
  return { element: row, show };
}

export function startLog() {
  const filter = find("log-filter", HTMLInputElement);
  const list = new LongList(byId("log"), 22, makeRow);
  const unheard = latch("unheard", refilter);
  let missed = 0;
  let isHistory = true;

  /** @param {Line[]} lines */
  function sift(lines) {
    const matches = matcher(filter.value);
    const chosen = isPressed(unheard) ? lines.filter((line) => UNHEARD.has(line.kind)) : lines;
    if (!filter.value) return chosen;
    return chosen.filter((line) => matches(`${line.sound ?? ""} ${line.kind} ${explanation(line)}`.toLowerCase()));
  }

  function show() {
    shown = passed;
    list.setCount(shown.length, all.length > 0 ? "No line matches." : "Nothing has been played.");
  }

  function refilter() {
    passed = sift(all);
    list.reveal(0);
    show();
  }

  filter.addEventListener("input", refilter);
  list.onRow("pointerdown", (index) => {
    const sound = state.project?.sounds.find(({ name }) => name === lineAt(index).sound);
    if (sound) select(sound, null);
  });
  on("connection", () => {
    if (state.isConnected) [all, passed, missed, isHistory] = [[], [], 0, true];
  });
  on("frame", () => {
    const { log = [], missed: more = 0 } = state.frame ?? {};
    if (!isHistory) missed += more;
    for (const { kind, detail } of isHistory ? [] : log) {
      if (kind === "reloaded") tell(kind, `Reloaded ${detail}`);
      if (kind === "error") tell(kind, `${detail}. What is broken keeps its last good version.`);
    }
    isHistory = false;
    if (log.length === 0) return;
    all = all.concat(log).slice(-MOST_LINES);
    passed = passed.concat(sift(log)).slice(-MOST_LINES);
  });
  on("figures", () => {
    const isHeld = list.first > 0;
    const skipped = missed > 0 ? `${whole(missed)} came too fast to keep` : "";
    setText(byId("log-note"), isHeld ? "held while scrolled" : skipped);
    if (!isHeld) show();
  });
}
