// Plays the mix in the browser: by itself where the engine has no sound device, and otherwise on request.

import { byId, setAttribute } from "./dom.js";
import { on, state, tell } from "./state.js";

/** @type {{ context: AudioContext, socket: WebSocket } | null} */
let playing = null;
/** @type {boolean | null} What the user has asked for, if anything. */
let choice = null;
/** A browser keeps a page silent until it has been clicked or typed in. */
let isAllowed = false;

/** @param {number} rate */
function start(rate) {
  const context = new AudioContext({ sampleRate: rate, latencyHint: "interactive" });
  const socket = new WebSocket(`ws://${location.host}/mix`);
  socket.binaryType = "arraybuffer";
  // Another page has taken the sound, or the engine has gone.
  socket.onclose = () => choose(false);
  playing = { context, socket };

  const { port1: intake, port2: outlet } = new MessageChannel();
  socket.onmessage = (/** @type {MessageEvent<ArrayBuffer>} */ { data }) => {
    if (isAllowed || context.state === "running") intake.postMessage(data, [data]);
  };
  const connect = () => {
    const node = new AudioWorkletNode(context, "speaker", { numberOfInputs: 0, outputChannelCount: [2] });
    node.port.postMessage(null, [outlet]);
    node.connect(context.destination);
  };
  context.audioWorklet
    .addModule("speaker-worklet.js")
    .then(connect)
    .catch((cause) => {
      if (playing?.context === context) fail(cause);
    });
}

function stop() {
  if (!playing) return;
  playing.socket.onclose = null;
  playing.socket.close();
  void playing.context.close();
  playing = null;
}

/** @param {unknown} cause */
function fail(cause) {
  tell("error", `This browser cannot play the mix: ${String(cause)}`);
  choose(false);
}

/** @param {boolean | null} wish */
function choose(wish) {
  choice = wish;
  follow();
}

function follow() {
  const { project, frame, isConnected } = state;
  const isWanted = isConnected && (choice ?? frame?.outlet === "nowhere");
  try {
    if (!isWanted) stop();
    else if (!playing && project) start(project.rate);
  } catch (cause) {
    fail(cause);
  }
  setAttribute(byId("listen"), "aria-pressed", playing !== null);
}

export function startSpeaker() {
  for (const type of ["pointerdown", "keydown"]) {
    document.addEventListener(type, () => {
      isAllowed = true;
      if (playing?.context.state === "suspended") void playing.context.resume();
    });
  }
  byId("listen").addEventListener("click", () => choose(playing === null));
  on("frame", follow);
  on("connection", () => {
    stop();
    choice = null;
  });
}
