// What the engine last said and what is selected, and who wants to know when those change.

import { Dots } from "./dots.js";

/** @import { Closeup, Frame, Id, Picture, Problem, Project, Sheet, Sound, Subject } from "./messages.js" */

/**
 * `figures` comes with some frames, at a pace at which numbers can be read.
 * @typedef {"connection" | "project" | "frame" | "figures" | "selection" | "sheet" | "notice"} Topic
 */

export const state = {
  isConnected: false,
  /** @type {Project | null} */
  project: null,
  /** @type {Frame | null} */
  frame: null,
  /** @type {Picture | null} The last one, if it is of this project. */
  picture: null,
  dots: new Dots(new ArrayBuffer(0)),
  /** @type {string | null} The selected sound, as `kind:name`. */
  sound: null,
  /** @type {Sheet | null} */
  sheet: null,
  /** @type {Subject | null} The selected emitter or play. */
  subject: null,
  /** @type {Problem | null} */
  problem: null,
  /** The rows of the list of voices that are wanted. */
  voices: { first: 0, count: 0, filter: "" },
  notice: { kind: "", text: "" },
};

const topics = new EventTarget();

/**
 * @param {Topic | Topic[]} wanted
 * @param {() => void} listener
 */
export function on(wanted, listener) {
  for (const topic of [wanted].flat()) topics.addEventListener(topic, listener);
}

/** @param {Topic} topic */
export function announce(topic) {
  topics.dispatchEvent(new Event(topic));
}

/**
 * Shows a message for a few seconds.
 * @param {"error" | "reloaded"} kind
 * @param {string} text
 */
export function tell(kind, text) {
  state.notice = { kind, text };
  announce("notice");
}

/** @param {Sound} sound */
export function keyOf(sound) {
  return `${sound.kind}:${sound.name}`;
}

/** @param {number | null | undefined} index */
export function soundAt(index) {
  return state.project?.sounds[index ?? -1];
}

export function selectedSound() {
  return state.project?.sounds.find((sound) => keyOf(sound) === state.sound);
}

/**
 * @param {Sound | undefined} sound
 * @param {Subject | null} subject
 */
export function select(sound, subject) {
  const key = sound ? keyOf(sound) : null;
  if (key !== state.sound) state.sheet = null;
  state.sound = key;
  state.subject = subject;
  state.problem = null;
  announce("selection");
}

/**
 * @param {Id | null | undefined} one
 * @param {Id | null | undefined} other
 */
export function isSameId(one, other) {
  return !!one && !!other && one[0] === other[0] && one[1] === other[1];
}

export function selectedEmitter() {
  return state.subject && "emitter" in state.subject ? state.subject.emitter : null;
}

export function selectedPlay() {
  return state.subject && "play" in state.subject ? state.subject.play : null;
}

/** @param {Subject} subject */
export function isSelected(subject) {
  return "play" in subject ? isSameId(subject.play, selectedPlay()) : isSameId(subject.emitter, selectedEmitter());
}

/** @returns {Closeup | null} What the selected emitter or play is doing, unless it has gone. */
export function closeup() {
  const found = state.picture?.subject;
  return found && isSelected(found.subject) ? found : null;
}

/**
 * Whether the studio made an emitter, and not the game.
 * @param {Id | null} emitter
 */
export function isPlaced(emitter) {
  return state.frame?.placed.some((placed) => isSameId(placed, emitter)) ?? false;
}
