// The list of sounds: search it, click one to hear it, or drag one to the map.

import { audition } from "./audition.js";
import { byId, element, find, setAttribute, setText } from "./dom.js";
import { matcher, whole } from "./format.js";
import { LongList } from "./long-list.js";
import { keyOf, on, state } from "./state.js";

/** @import { Sound } from "./messages.js" */

/** The type of the data in a drag from the list, which is the sound's key. */
export const DRAGGED_SOUND = "application/x-clangor-sound";

/** @type {{ sound: Sound, words: string }[]} In order of name. */
let all = [];
/** @type {Sound[]} */
let shown = [];

/** @param {Sound} sound */
function kindOf({ kind, isTemplate, isEndless }) {
  if (isTemplate) return "template";
  return kind === "sound" && isEndless ? "loop" : kind;
}

function makeRow() {
  const [name, kind, flag] = [element("span"), element("small"), element("span")];
  const row = element("div", "", element("span", "play"), name, kind, flag);
  row.draggable = true;
  const show = (/** @type {number} */ index) => {
    const sound = shown[index];
    setAttribute(row, "class", sound.isTemplate ? "row sound template" : "row sound");
    setAttribute(row, "aria-selected", keyOf(sound) === state.sound);
    setAttribute(name, "title", sound.name);
    setText(name, sound.name);
    setText(kind, sound.kind === "sound" && kindOf(sound) === "sound" ? "" : kindOf(sound));
    setAttribute(flag, "class", `flag ${sound.severity ?? ""}`);
  };
  return { element: row, show };
}

function takeProject() {
  const { sounds = [], buses = [] } = state.project ?? {};
  const { compare } = new Intl.Collator("en", { numeric: true });
  all = sounds.map((sound) => {
    const words = [sound.name, sound.kind, kindOf(sound), buses[sound.bus].name, sound.severity ?? ""];
    return { sound, words: words.join(" ").toLowerCase() };
  });
  all.sort((a, b) => Number(a.sound.isTemplate) - Number(b.sound.isTemplate) || compare(a.sound.name, b.sound.name));
}

export function startSounds() {
  const [container, search] = [byId("sounds"), find("search", HTMLInputElement)];
  const list = new LongList(container, 26, makeRow);
  const current = () => shown.findIndex((sound) => keyOf(sound) === state.sound);
  const hear = (/** @type {number} */ index) => {
    if (shown[index]) void audition(shown[index]);
  };
  const filter = () => {
    const matches = matcher(search.value);
    shown = all.filter(({ words }) => matches(words)).map(({ sound }) => sound);
    const share = shown.length < all.length ? `${whole(shown.length)} of ` : "";
    setText(byId("sound-count"), share + whole(all.length));
    list.setCount(shown.length, all.length > 0 ? "No sound matches." : "The project has no sounds.");
  };

  list.onRow("click", hear);
  list.onArrows(current, hear);
  list.onRow("dragstart", (index, event) => event.dataTransfer?.setData(DRAGGED_SOUND, keyOf(shown[index])));
  container.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    hear(Math.max(current(), 0));
  });
  search.addEventListener("input", () => {
    container.scrollTop = 0;
    filter();
  });
  search.addEventListener("keydown", ({ key }) => {
    if (container.hidden || (key !== "Enter" && key !== "ArrowDown")) return;
    container.focus();
    hear(0);
  });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
    if (event.key !== "/" || isTyping) return;
    event.preventDefault();
    search.select();
  });
  on("project", () => {
    takeProject();
    filter();
  });
  on("selection", () => list.draw());
}
