// Every voice, the most important first. The engine sends only the rows that are near the view.

import { byId, element, find, setAttribute, setText } from "./dom.js";
import { decibels, whole } from "./format.js";
import { LongList } from "./long-list.js";
import { isSelected, on, select, soundAt, state } from "./state.js";

/** @import { Picture, Subject, Voice } from "./messages.js" */

/** Rows that are asked for on each side of the view, so that scrolling finds them there. */
const SPARE_ROWS = 16;

/** @type {Picture["voices"]} Those on show, so that a click means the row that was seen. */
let shown = { count: 0, first: 0, rows: [] };

/**
 * @param {number} index
 * @returns {Voice | undefined}
 */
function voiceAt(index) {
  return shown.rows[index - shown.first];
}

/**
 * @param {Voice} voice
 * @returns {Subject}
 */
function subjectOf({ play }) {
  return { play };
}

/** @param {Voice} voice */
function nameOf(voice) {
  const [own, root] = [soundAt(voice.sound)?.name, soundAt(voice.rootSound)?.name];
  return root === undefined || own === root ? (own ?? "a file") : `${root} › ${own}`;
}

function makeRow() {
  const cells = ["", "", "state", "", "", ""].map((name) => element("span", name));
  const row = element("div", "", ...cells);
  const show = (/** @type {number} */ index) => {
    const voice = voiceAt(index);
    row.style.visibility = voice ? "" : "hidden";
    if (!voice) return;
    const { rank, status, reason, distance, level, importance, emitter } = voice;
    const texts = [
      String(rank),
      nameOf(voice),
      status === "virtual" ? (reason ?? status) : status,
      distance?.toFixed(distance < 99.95 ? 1 : 0) ?? (level === null ? "" : "2D"),
      level === null ? "" : decibels(level),
      importance?.toFixed(3) ?? "",
    ];
    cells.forEach((cell, place) => setText(cell, texts[place]));
    setAttribute(row, "class", `row voice ${status}`);
    setAttribute(row, "title", [texts[1], status, reason].filter(Boolean).join(": "));
    setAttribute(row, "aria-selected", isSelected(subjectOf(voice)) || (!!emitter && isSelected({ emitter })));
  };
  return { element: row, show };
}

export function startVoices() {
  const [container, filter] = [byId("voices"), find("voice-filter", HTMLInputElement)];
  const list = new LongList(container, 22, makeRow);
  const show = () => {
    const { picture } = state;
    if (!picture) return;
    shown = picture.voices;
    setText(byId("voice-count"), `${whole(picture.audible)} audible, ${whole(picture.virtual)} virtual`);
    list.setCount(shown.count, filter.value ? "No voice matches." : "Nothing is playing.");
  };
  // The rows may have changed places by the time that the button comes up.
  list.onRow("pointerdown", (index) => {
    const voice = voiceAt(index);
    if (voice) select(soundAt(voice.rootSound), subjectOf(voice));
  });
  on("frame", () => {
    const first = Math.max(0, list.first - SPARE_ROWS);
    state.voices = { first, count: list.room + 2 * SPARE_ROWS, filter: filter.value.trim() };
    if (state.picture?.voices.first !== shown.first) show();
  });
  on("figures", show);
  on("project", () => (shown = { ...shown, rows: [] }));
  on("selection", () => list.draw());
}
