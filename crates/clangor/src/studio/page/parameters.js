// One named value that a sound reads: a slider or choices for it, and the graphs that it drives.

import { setValue, settingsOf } from "./audition.js";
import { makeChart } from "./chart.js";
import { button, element, setAttribute, setText } from "./dom.js";
import { brief } from "./format.js";
import { Slider } from "./slider.js";
import { closeup, state } from "./state.js";

/** @import { Parameter, Point, Value } from "./messages.js" */

/**
 * What the selected sound sees now, or else what its next play will be given.
 * @param {Parameter} parameter
 * @returns {Value | undefined}
 */
function valueOf({ name, hash, isGlobal, choices }) {
  const playing = closeup();
  if (playing && !isGlobal) return playing.values[hash];
  const setting = settingsOf(state.sound ?? "").get(name);
  if (typeof setting === "number") return setting;
  return choices.find((choice) => choice.setting === setting)?.value ?? state.picture?.globals[hash];
}

/**
 * What the engine gives a graph, where the value is not set.
 * @param {Parameter} parameter
 */
function fallbackOf({ builtIn }) {
  if (builtIn === "time") return closeup()?.play?.age;
  return builtIn === "distance" ? (closeup()?.voices[0]?.distance ?? undefined) : undefined;
}

/**
 * @param {Parameter["graphs"][number]} graph
 * @param {Point} range
 */
function drawGraph({ owner, output, points }, range) {
  const describe = (/** @type {number} */ y) => (output.endsWith("Pass") ? `${brief(y)} Hz` : `× ${brief(y)}`);
  return makeChart({ title: output, subtitle: owner, points, range, height: 56, describe });
}

/** @param {Parameter} parameter */
export function makeParameter(parameter) {
  const { name, isGlobal, range } = parameter;
  const [least, most] = range && range[0] < range[1] ? range : [(range?.[0] ?? 0) - 1, (range?.[0] ?? 0) + 1];
  const slider = new Slider(name, { least, most }, (value) => setValue(parameter, value));
  slider.input.hidden = !range;
  const choices = parameter.choices.map(({ setting, value }) => ({
    setting,
    code: JSON.stringify(value),
    button: button(String(setting), `Sets ${name}`, () => setValue(parameter, setting)),
  }));
  const charts = parameter.graphs.map((graph) => drawGraph(graph, [least, most]));
  const reading = element("output");
  const unset = button("Unset", "Graphs of a value that is not set have no effect", () => setValue(parameter, null));
  const title = element("div", "title", element("b", "", name), element("small", "", isGlobal ? "global" : ""));
  title.append(reading, unset);
  const buttons = element("div", "buttons", ...choices.map((choice) => choice.button));
  buttons.hidden = choices.length === 0;

  function follow() {
    const given = valueOf(parameter);
    const value = given ?? fallbackOf(parameter);
    const chosen = choices.find(({ code }) => code === JSON.stringify(value));
    const number = typeof value === "number" ? value : null;
    if (number !== null) slider.follow(number);
    const other = value === undefined ? "not set" : "another value";
    setText(reading, number === null ? String(chosen?.setting ?? other) : brief(number));
    slider.input.classList.toggle("unset", number === null);
    unset.hidden = given === undefined;
    for (const choice of choices) setAttribute(choice.button, "aria-pressed", choice === chosen);
    for (const chart of charts) chart.show(number);
  }
  const all = element("div", "parameter", title, slider.input, buttons, ...charts.map((chart) => chart.element));
  return { element: all, follow };
}
