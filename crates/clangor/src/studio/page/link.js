// The connection to the engine. It asks for each frame when the last has been drawn, and reconnects by itself.

import { Dots } from "./dots.js";
import { announce, on, state, tell } from "./state.js";

/** @import { Action, Frame, Message, Request, Subject } from "./messages.js" */

const RETRY_MS = 1000;
/** A hidden page is not drawn, but still keeps its log. */
const HIDDEN_FRAME_MS = 250;
const FIGURES_MS = 120;

/** @type {WebSocket | undefined} */
let socket;
/** @type {((made: Subject | null) => void)[]} Who awaits each play and each new emitter, in order. */
const makers = [];
let figuresShown = 0;

/** @param {Request} request */
function send(request) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

/** @param {Action} action */
export function act(action) {
  send({ act: action });
}

/**
 * @param {Extract<Action, { play: unknown } | { place: unknown }>} action
 * @returns {Promise<Subject | null>}
 */
export function make(action) {
  if (!state.isConnected) return Promise.resolve(null);
  act(action);
  return new Promise((resolve) => makers.push(resolve));
}

function askForFrame() {
  send({ next: { ...state.voices, subject: state.subject } });
}

function askForSheet() {
  if (state.sound !== null) send({ sheet: state.sound });
}

/** @param {Frame} frame */
function takeFrame(frame) {
  state.frame = frame;
  state.picture = frame.picture ?? state.picture;
  announce("frame");
  if (performance.now() - figuresShown >= FIGURES_MS) {
    figuresShown = performance.now();
    announce("figures");
  }
  const drawing = requestAnimationFrame(goOn);
  const timer = setTimeout(goOn, HIDDEN_FRAME_MS);
  function goOn() {
    cancelAnimationFrame(drawing);
    clearTimeout(timer);
    askForFrame();
  }
}

/** @param {Message} message */
function take(message) {
  if ("frame" in message) {
    takeFrame(message.frame);
  } else if ("project" in message) {
    state.project = message.project;
    state.picture = null;
    announce("project");
    askForSheet();
  } else if ("sheet" in message) {
    if (message.sheet.key !== state.sound) return;
    state.sheet = message.sheet.sheet;
    announce("sheet");
  } else if ("made" in message) {
    makers.shift()?.(message.made);
  } else if ("notMade" in message) {
    makers.shift()?.(null);
    tell("error", message.notMade);
  } else {
    tell("error", message.failed);
  }
}

function open() {
  socket = new WebSocket(`ws://${location.host}/session`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    // Handles mean nothing to a game that has been started again.
    state.subject = null;
    state.isConnected = true;
    announce("connection");
    announce("selection");
    askForFrame();
  };
  socket.onmessage = (/** @type {MessageEvent<string | ArrayBuffer>} */ { data }) => {
    if (typeof data === "string") take(JSON.parse(data));
    else state.dots = new Dots(data);
  };
  socket.onclose = () => {
    for (const maker of makers.splice(0)) maker(null);
    state.isConnected = false;
    announce("connection");
    setTimeout(open, RETRY_MS);
  };
}

export function connect() {
  on("selection", () => {
    if (!state.sheet && state.project) askForSheet();
  });
  open();
}
