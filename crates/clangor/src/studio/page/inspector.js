// The selected sound: its problems, parameters, distance curves and properties. Or else the selected problem.

import { audition } from "./audition.js";
import { makeChart } from "./chart.js";
import { button, byId, element } from "./dom.js";
import { brief, decibels, shortPlace } from "./format.js";
import { placeNearListener } from "./map.js";
import { makeParameter } from "./parameters.js";
import { closeup, on, selectedSound, state } from "./state.js";

/** @import { Problem, Sheet, Sound } from "./messages.js" */

/** @type {(() => void)[]} Each brings a part of the sheet up to date with the engine. */
let followers = [];

/**
 * Nothing, if it has nothing to hold.
 * @param {string} title
 * @param {Node[]} contents
 */
function part(title, contents) {
  return contents.length > 0 ? [element("div", "part", element("h3", "", title), ...contents)] : [];
}

/**
 * Its message, which unfolds to the lines that it points at.
 * @param {Problem} problem
 * @param {boolean} isOpen
 */
function describeProblem({ severity, message, report }, isOpen) {
  // The panel is narrow. So the message and the advice are wrapped, and files go without their folders.
  const lines = report.trimEnd().split("\n").slice(1);
  const isAdvice = (/** @type {string} */ line) => /^ *= /.test(line);
  const excerpt = lines.filter((line) => !isAdvice(line) && !/^ *\|$/.test(line));
  const text = excerpt.map((line) => line.replace(/^( *(?:-->|:::) ).*[\\/]/, "$1")).join("\n");
  const advice = lines.filter(isAdvice).map((line) => element("p", "advice", line.replace(/^ *= /, "")));
  const made = element("details", severity, element("summary", "", message), element("pre", "", text), ...advice);
  made.open = isOpen;
  return made;
}

/** @param {Sheet["curves"][number]} curve */
function drawCurve({ name, reach, points }) {
  const chart = makeChart({
    title: name,
    subtitle: reach === null ? "" : `reach ${brief(reach)}`,
    points,
    range: [0, points[points.length - 1][0]],
    height: 84,
    describe: (level, distance) => `${decibels(level)} dB at ${brief(distance)}`,
  });
  followers.push(() => chart.show(closeup()?.voices.find((voice) => voice.distance !== null)?.distance ?? null));
  return chart.element;
}

/** @param {Sound} sound */
function identify(sound) {
  const { project, sheet } = state;
  const facts = element("p", "", `${sound.isTemplate ? "template" : sound.kind} on ${project?.buses[sound.bus].name}`);
  if (sheet?.file) {
    facts.append(` · ${shortPlace(sheet.file, sheet.line)}`);
    facts.title = sheet.file;
  }
  const play = button("Play", "Plays it at the listener", () => void audition(sound));
  const place = button("Place on map", "Plays it on a new emitter", () => placeNearListener(sound));
  play.className = "primary";
  play.disabled = place.disabled = sound.isTemplate;
  const words = sound.name.split(/(?<=_)/).flatMap((word) => [word, element("wbr")]);
  return [element("h2", "", ...words), facts, element("div", "buttons", play, place)];
}

/** @param {Sheet} sheet */
function describeSheet({ problems, parameters, curves, properties }) {
  const controls = parameters.map(makeParameter);
  followers.push(...controls.map((control) => control.follow));
  const entries = properties.flatMap(([name, lines]) => [element("dt", "", name), element("dd", "", lines.join("\n"))]);
  return [
    ...part("Problems", problems.map((problem) => describeProblem(problem, problems.length === 1))),
    ...part("Parameters", controls.map((control) => control.element)),
    ...part("Level by distance", curves.map(drawCurve)),
    ...part("Properties", entries.length > 0 ? [element("dl", "", ...entries)] : []),
  ];
}

function show() {
  const [sound, { problem, sheet, subject }] = [selectedSound(), state];
  const heading = (/** @type {string} */ title, /** @type {string} */ text) => [
    element("h2", "", title),
    element("p", "", text),
  ];
  let identity = heading("Nothing is selected", "Click a sound to hear it, or anything on the map or in the lists.");
  if (sound) identity = identify(sound);
  else if (problem) identity = heading(shortPlace(problem.file, problem.line), problem.file);
  else if (subject) identity = heading("Emitter", "Nothing was playing on it when it was selected.");
  byId("identity").replaceChildren(...identity);

  followers = [];
  const contents = problem ? part(problem.severity, [describeProblem(problem, true)]) : [];
  byId("sheet").replaceChildren(...(sound && sheet ? describeSheet(sheet) : contents));
  follow();
}

function follow() {
  for (const follower of followers) follower();
}

export function startInspector() {
  /** @type {unknown[]} */
  let shownFor = [];
  on(["selection", "sheet", "project"], () => {
    // A new play of the same sound leaves the buttons and sliders where they are.
    const now = [state.project, state.sound, state.sheet, state.problem, !state.sound && !state.subject];
    if (now.some((it, place) => it !== shownFor[place])) show();
    shownFor = now;
  });
  on("frame", follow);
}
