// The selected play or emitter: its voices, and its gain, pitch and position. When it is over, why.

import { placementOf, playOn, removeSelected } from "./audition.js";
import { button, byId, element, setAttribute, setText } from "./dom.js";
import { decibels, explanation, signed } from "./format.js";
import { act } from "./link.js";
import { lastLineOf } from "./log.js";
import { Fader, Slider } from "./slider.js";
import { closeup, isPlaced, on, selectedEmitter, selectedSound, soundAt, state } from "./state.js";

/** @import { Action, Subject } from "./messages.js" */

/**
 * Acts on the play that is on show.
 * @param {(play: Subject) => Action} action
 */
function actOnPlay(action) {
  const play = closeup()?.play;
  if (play) act(action({ play: play.id }));
}

/**
 * @param {string} label
 * @param {Slider} slider
 */
function control(label, slider) {
  const reading = element("output");
  const row = element("label", "control", element("span", "", label), slider.input, reading);
  const show = (/** @type {number} */ value, /** @type {string} */ text) => {
    slider.follow(value);
    setText(reading, text);
  };
  return { row, show };
}

function makeControls() {
  const gain = control("Gain", new Fader("Gain", (value) => actOnPlay((play) => ({ gain: [play, value] }))));
  const bend = (/** @type {number} */ semitones) => actOnPlay((play) => ({ pitch: [play, 2 ** (semitones / 12)] }));
  const pitch = control("Pitch", new Slider("Pitch", { least: -24, most: 24, step: 0.1, rest: 0 }, bend));
  const seek = (/** @type {number} */ part) =>
    actOnPlay((play) => ({ seek: [play, part * (closeup()?.voices[0]?.length ?? 0)] }));
  const position = control("Position", new Slider("Position", { least: 0, most: 1 }, seek));
  const all = element("div", "", gain.row, pitch.row, position.row);

  function show() {
    const { play, voices = [] } = closeup() ?? {};
    all.hidden = !play;
    if (!play) return;
    const semitones = Math.max(12 * Math.log2(play.pitch), -99);
    gain.show(play.gain, `${decibels(play.gain)} dB`);
    pitch.show(semitones, `${signed(semitones, 1)} st`);
    const { playhead, length } = voices[0];
    position.row.hidden = !length;
    if (length) position.show((playhead ?? 0) / length, `${playhead?.toFixed(1)} s`);
  }
  return { element: all, show };
}

function makeButtons() {
  const placement = () => placementOf(selectedEmitter());
  const pause = button("Pause", "", () => actOnPlay((play) => ({ pause: [play, !closeup()?.play?.isPaused] })));
  const stop = button("Stop", "", () => {
    Object.assign(placement() ?? {}, { repeats: false });
    actOnPlay((play) => ({ stop: play }));
  });
  const again = button("Play here", "Plays the sound on this emitter", () => {
    const [emitter, sound] = [selectedEmitter(), selectedSound()];
    if (emitter && sound) playOn(emitter, sound);
  });
  const repeat = button("Repeat", "Plays it again whenever it has ended", () => {
    const found = placement();
    if (found) found.repeats = !found.repeats;
  });
  const remove = button("Remove", "Removes this emitter (Delete)", removeSelected);
  const all = element("div", "buttons", pause, stop, again, repeat, remove);

  function show() {
    const [play, emitter] = [closeup()?.play, selectedEmitter()];
    all.hidden = !closeup();
    pause.disabled = !play;
    stop.disabled = !play && !placement()?.repeats;
    setText(pause, play?.isPaused ? "Resume" : "Pause");
    again.hidden = !emitter || !state.sound || !!play || !!placement()?.repeats;
    repeat.hidden = !placement() || !!placement()?.sound.isEndless;
    setAttribute(repeat, "aria-pressed", !!placement()?.repeats);
    remove.hidden = !isPlaced(emitter);
  }
  return { element: all, show };
}

/** @returns {{ name: string, kind: string, text: string }[]} A line for each voice, or else for the last outcome. */
function soundings() {
  const voices = closeup()?.voices ?? [];
  if (voices.length === 0) {
    const line = state.sound === null ? undefined : lastLineOf(state.sound.slice(state.sound.indexOf(":") + 1));
    if (!line) return [];
    return [{ name: "Last outcome", kind: line.kind, text: [line.kind, explanation(line)].filter(Boolean).join(": ") }];
  }
  return voices.map(({ sound, sample, status, reason, level }) => ({
    name: [...new Set([soundAt(sound)?.name, sample])].filter(Boolean).join(" · "),
    kind: status,
    text: status === "audible" ? `${decibels(level ?? 0)} dB` : [status, reason].filter(Boolean).join(": "),
  }));
}

export function startTransport() {
  const [buttons, controls, lines] = [makeButtons(), makeControls(), element("div")];
  byId("transport").append(buttons.element, lines, controls.element);
  const show = () => {
    buttons.show();
    controls.show();
    const all = soundings();
    lines.hidden = all.length === 0;
    while (lines.children.length > all.length) lines.lastChild?.remove();
    while (lines.children.length < all.length) {
      lines.append(element("div", "", element("span"), element("span", "state")));
    }
    all.forEach(({ name, kind, text }, place) => {
      const line = lines.children[place];
      setAttribute(line, "class", `sounding ${kind}`);
      setText(line.children[0], name);
      setText(line.children[1], text);
    });
  };
  on("figures", show);
  show();
}
