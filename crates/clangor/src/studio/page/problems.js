// The project's diagnostics, errors first. They share a panel and a search with the sounds.

import { byId, element, find, setAttribute, setText } from "./dom.js";
import { matcher, shortPlace, whole } from "./format.js";
import { LongList } from "./long-list.js";
import { announce, on, select, state } from "./state.js";

/** @import { Problem } from "./messages.js" */

/** @type {Problem[]} */
let shown = [];

function makeRow() {
  const [flag, message, place] = [element("span"), element("span"), element("small")];
  const row = element("div", "row problem", flag, message, place);
  const show = (/** @type {number} */ index) => {
    const problem = shown[index];
    setAttribute(row, "aria-selected", problem === state.problem);
    setAttribute(row, "title", problem.message);
    setAttribute(flag, "class", `flag ${problem.severity}`);
    setText(message, problem.message);
    setText(place, shortPlace(problem.file, problem.line));
  };
  return { element: row, show };
}

/** @param {number} index */
function choose(index) {
  select(undefined, null);
  state.problem = shown[index];
  announce("selection");
}

export function startProblems() {
  const search = find("search", HTMLInputElement);
  const list = new LongList(byId("problems"), 42, makeRow);
  const filter = () => {
    const [all, matches] = [state.project?.problems ?? [], matcher(search.value)];
    const found = all.filter(({ severity, message, file }) => matches(`${severity} ${message} ${file}`.toLowerCase()));
    shown = found.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
    list.setCount(shown.length, all.length > 0 ? "No problem matches." : "The project has no problems.");
    const worst = all.find(({ severity }) => severity === "error") ?? all.at(0);
    setText(byId("problem-count"), whole(all.length));
    setAttribute(byId("problem-count"), "class", worst?.severity ?? "");
  };

  const tabs = ["sounds", "problems"];
  for (const chosen of tabs) {
    byId(`${chosen}-tab`).addEventListener("click", () => {
      for (const tab of tabs) {
        setAttribute(byId(`${tab}-tab`), "aria-selected", tab === chosen);
        byId(tab).hidden = tab !== chosen;
      }
    });
  }
  list.onRow("click", choose);
  list.onArrows(() => shown.findIndex((problem) => problem === state.problem), choose);
  search.addEventListener("input", filter);
  on("project", () => {
    filter();
    // One that has been put right should not stay on show.
    const { problem } = state;
    if (!problem) return;
    state.problem = shown.find(({ file, message }) => file === problem.file && message === problem.message) ?? null;
    announce("selection");
  });
  on("selection", () => list.draw());
}
