// The bar at the top: the connection, the profile, voices, load and where the sound goes. Also passing notices.

import { clear } from "./audition.js";
import { byId, find, setAttribute, setFill, setText } from "./dom.js";
import { counted, whole } from "./format.js";
import { act } from "./link.js";
import { on, state } from "./state.js";

const NOTICE_MS = 4000;
/** The load is shown for this much audio at a time, in seconds. */
const LOAD_SECONDS = 0.5;

function showProject() {
  const { project } = state;
  if (!project) return;
  const title = project.title ?? "a running game";
  setText(byId("title"), project.title ?? `attached to ${title}`);
  document.title = `${title} · Clangor studio`;
  const options = project.profiles.map((name) => new Option(name, name, false, name === project.profile));
  byId("profile").replaceChildren(...options);
}

function showFigures() {
  const { project, picture, frame } = state;
  if (!project || !frame) return;
  const outlets = { device: `Output: ${frame.device}`, game: "Output: the game's", nowhere: "No sound device" };
  const underruns = frame.underruns > 0 ? `${counted(frame.underruns, "underrun")} · ` : "";
  setText(byId("outlet"), underruns + outlets[frame.outlet]);
  setText(byId("connection"), frame.picture ? "" : "The renderer is not running.");
  if (!picture) return;
  setText(byId("voices-used"), `${whole(picture.audible)} / ${whole(project.voiceLimit)}`);
  setFill(byId("voices-bar"), picture.audible / project.voiceLimit);
  setAttribute(byId("voices-bar"), "class", picture.audible >= project.voiceLimit ? "warning" : "");
}

function watchLoad() {
  let [audio, spent, slowest] = [0, 0, 0];
  const percent = (/** @type {number} */ part) => `${(100 * part).toFixed(part < 0.1 ? 1 : 0)}%`;
  on("frame", () => {
    const load = state.frame?.picture?.load;
    if (!load?.blocks || !state.project) return;
    const seconds = load.frames / state.project.rate;
    audio += seconds;
    spent += load.seconds;
    slowest = Math.max(slowest, (load.longest * load.blocks) / seconds);
    if (audio < LOAD_SECONDS) return;
    setText(byId("load"), `${percent(spent / audio)}, peak ${percent(slowest)}`);
    setFill(byId("load-bar"), spent / audio);
    setAttribute(byId("load-bar"), "class", slowest > 1 ? "warning" : "");
    [audio, spent, slowest] = [0, 0, 0];
  });
}

function watchNotices() {
  const notice = byId("notice");
  let timer = 0;
  on("notice", () => {
    Object.assign(notice, { hidden: false, className: state.notice.kind, textContent: state.notice.text });
    clearTimeout(timer);
    timer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
  });
}

export function startHeader() {
  const profile = find("profile", HTMLSelectElement);
  profile.addEventListener("change", () => act({ profile: profile.value }));
  byId("clear").addEventListener("click", clear);
  document.addEventListener("keydown", ({ key, target }) => {
    const isTyping = target instanceof HTMLInputElement && target.type === "search";
    if (key === "Escape" && !isTyping) clear();
  });
  on("connection", () => {
    document.body.classList.toggle("disconnected", !state.isConnected);
    setText(byId("connection"), state.isConnected ? "Waiting for an update…" : "The engine has gone. Reconnecting…");
  });
  on("project", showProject);
  on("figures", showFigures);
  watchLoad();
  watchNotices();
}
