// Plays sounds at the listener or on emitters, and remembers the values that each was last given.

import { act, make } from "./link.js";
import { isSameId, keyOf, on, select, selectedEmitter, soundAt, state } from "./state.js";

/** @import { Id, Parameter, Position, Setting, Sound, Subject } from "./messages.js" */

/** The least time between two plays of a sound that repeats. */
const REPEAT_MS = 1000;

/** @type {Map<string, Map<string, Setting>>} By sound, and then by the value's name. */
const settings = new Map();
/** @type {{ emitter: Id, sound: Sound, repeats: boolean, played: number }[]} */
let placements = [];
/** @type {Subject | null} The next audition takes this one's place. */
let latest = null;

/** @param {string} sound */
export function settingsOf(sound) {
  const found = settings.get(sound) ?? new Map();
  settings.set(sound, found);
  return /** @type {Map<string, Setting>} */ (found);
}

/**
 * Selects a sound, and plays it at the listener.
 * @param {Sound} sound
 */
export async function audition(sound) {
  const key = keyOf(sound);
  select(sound, null);
  const values = [...settingsOf(key)];
  const play = sound.isTemplate ? null : await make({ play: { sound: key, emitter: null, values } });
  if (latest) act({ stop: latest });
  latest = play;
  if (state.sound === key) select(sound, play);
}

/**
 * @param {Id} emitter
 * @param {Sound} sound
 */
export function playOn(emitter, sound) {
  void make({ play: { sound: keyOf(sound), emitter, values: [] } });
}

/**
 * Makes an emitter, and plays a sound on it in place of any audition. One that would end is repeated.
 * @param {Sound} sound
 * @param {Position} position
 */
export async function place(sound, position) {
  const made = await make({ place: position });
  if (!made || !("emitter" in made)) return;
  if (latest) act({ stop: latest });
  for (const [name, setting] of settingsOf(keyOf(sound))) act({ set: [made, name, setting] });
  playOn(made.emitter, sound);
  placements.push({ emitter: made.emitter, sound, repeats: !sound.isEndless, played: performance.now() });
  select(sound, made);
}

/** @param {Id | null} emitter */
export function placementOf(emitter) {
  return placements.find((placement) => isSameId(placement.emitter, emitter));
}

/**
 * The sound that a dot is playing, or else the one that it was placed with.
 * @param {number} dot
 */
export function soundOfDot(dot) {
  const subject = state.dots.subject(dot);
  return soundAt(state.dots.sound(dot)) ?? placementOf("emitter" in subject ? subject.emitter : null)?.sound;
}

export function removeSelected() {
  const emitter = selectedEmitter();
  if (!emitter) return;
  placements = placements.filter((placement) => !isSameId(placement.emitter, emitter));
  act({ remove: emitter });
}

export function clear() {
  placements = [];
  act("clear");
}

/**
 * Sets a value for what is selected, and for the selected sound's next plays.
 * @param {Parameter} parameter
 * @param {Setting | null} setting
 */
export function setValue({ name, isGlobal }, setting) {
  if (isGlobal || state.subject) act({ set: [isGlobal ? null : state.subject, name, setting] });
  if (isGlobal || state.sound === null) return;
  if (setting === null) settingsOf(state.sound).delete(name);
  else settingsOf(state.sound).set(name, setting);
}

function repeat() {
  for (const placement of placements) {
    if (!placement.repeats || performance.now() - placement.played < REPEAT_MS) continue;
    const dot = state.dots.find({ emitter: placement.emitter });
    if (dot < 0 || soundAt(state.dots.sound(dot))) continue;
    placement.played = performance.now();
    playOn(placement.emitter, placement.sound);
  }
}

export function startAuditions() {
  on("frame", () => {
    if (state.frame?.picture) repeat();
  });
  on("connection", () => {
    placements = [];
    latest = null;
  });
}
