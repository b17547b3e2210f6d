// The tree of buses. Each has a fader over its meter, with any ducking shown as a bite out of the fader's level.

import { button, byId, element, isPressed, setAttribute, setFill, setText } from "./dom.js";
import { decibels } from "./format.js";
import { act } from "./link.js";
import { Fader, alongFader } from "./slider.js";
import { on, state } from "./state.js";

/** @import { Bus, Project } from "./messages.js" */

/**
 * @param {Project["buses"]} buses
 * @param {number} index
 * @param {number} depth
 */
function makeStrip(buses, index, depth) {
  const { name, ducks } = buses[index];
  const fader = new Fader(`Fader of ${name}`, (gain) => act({ fader: [name, gain] }));
  const mute = button("M", `Mute ${name}`, () => act({ mute: [name, !isPressed(mute)] }));
  const solo = button("S", `Solo ${name}`, () => act({ solo: [name, !isPressed(solo)] }));
  [mute.className, solo.className] = ["error", "warning"];
  const [peak, rms, duck] = [element("i", "peak"), element("i", "rms"), element("i", "duck")];
  const [note, level] = [element("small"), element("output")];
  const label = element("span", "name", element("span", "", name), note);
  label.title = ducks === null ? name : `${name}, which ducks ${buses[ducks].name}`;
  const strip = element("span", "strip", element("span", "bar", peak, rms, duck), fader.input);
  const row = element("div", "bus", label, strip, level, mute, solo);
  row.style.setProperty("--depth", String(Math.min(depth, 6)));

  /** @param {Bus} bus */
  function showLevels(bus) {
    setFill(peak, alongFader(bus.peak));
    setFill(rms, alongFader(bus.rms));
    setAttribute(peak, "class", bus.peak > 1 ? "peak error" : "peak");
    const [from, to] = [alongFader(bus.fader * bus.ducked), alongFader(bus.fader)];
    duck.style.transform = `translateX(${(100 * (to - 1)).toFixed(1)}%) scaleX(${(to - from).toFixed(3)})`;
    setAttribute(mute, "aria-pressed", bus.isMuted);
    setAttribute(solo, "aria-pressed", bus.isSolo);
  }

  /** @param {Bus} bus */
  function showFigures(bus) {
    const isDucked = bus.ducked < 0.999;
    const notes = [bus.voices > 0 ? bus.voices : "", bus.isPaused ? "paused" : ""];
    if (ducks !== null) notes.push(`↓${buses[ducks].name}`);
    setText(note, isDucked ? `${decibels(bus.ducked)} dB` : notes.join(" ").trim());
    setText(level, decibels(bus.fader));
    // A game may meter a bus itself.
    const isMetered = index === 0 || bus.peak > 0 || !!state.frame?.metersBuses;
    const reading = `Peak ${decibels(bus.peak)} dB, RMS ${decibels(bus.rms)} dB`;
    setAttribute(strip, "title", isMetered ? reading : "Not metered");
    row.classList.toggle("unmetered", !isMetered);
    row.classList.toggle("ducked", isDucked);
    row.classList.toggle("silenced", bus.isSilenced);
    fader.follow(bus.fader);
  }
  return { index, row, showLevels, showFigures };
}

/**
 * Each bus comes just before those under it.
 * @param {Project["buses"]} buses
 */
function makeStrips(buses) {
  /** @type {number[][]} */
  const children = buses.map(() => []);
  buses.forEach(({ parent }, index) => children[parent ?? -1]?.push(index));
  const strips = [];
  const waiting = [{ index: 0, depth: 0 }];
  for (let bus = waiting.pop(); bus; bus = waiting.pop()) {
    strips.push(makeStrip(buses, bus.index, bus.depth));
    const depth = bus.depth + 1;
    waiting.push(...children[bus.index].map((index) => ({ index, depth })).reverse());
  }
  return strips;
}

export function startBuses() {
  /** @type {ReturnType<typeof makeStrip>[]} */
  let strips = [];
  let builtFor = "";
  byId("meter-buses").addEventListener("click", () => act("meterBuses"));
  on("project", () => {
    // A reload should not take a fader from under the pointer.
    const tree = JSON.stringify(state.project?.buses);
    if (!state.project || tree === builtFor) return;
    builtFor = tree;
    strips = makeStrips(state.project.buses);
    byId("buses").replaceChildren(...strips.map((strip) => strip.row));
  });
  on("frame", () => {
    const buses = state.picture?.buses;
    if (buses) for (const strip of strips) strip.showLevels(buses[strip.index]);
  });
  on("figures", () => {
    const buses = state.picture?.buses;
    if (buses) for (const strip of strips) strip.showFigures(buses[strip.index]);
    byId("meter-buses").hidden = (state.frame?.metersBuses ?? true) || strips.length < 2;
  });
}
