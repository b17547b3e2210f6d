// The map's pointer and keys: pan, zoom, select, drag, turn, and drop a sound.

import { place, removeSelected, soundOfDot } from "./audition.js";
import { byId, find, isPressed, latch, setAttribute, setText } from "./dom.js";
import { counted } from "./format.js";
import { act } from "./link.js";
import { arrowTip, drawMap, ringsOfSelection } from "./map-drawing.js";
import { MapView } from "./map-view.js";
import { DRAGGED_SOUND } from "./sounds.js";
import { closeup, keyOf, on, select, selectedEmitter, selectedSound, state } from "./state.js";

/** @import { Id, Point, Position, Sound } from "./messages.js" */

/** How near, in pixels, the pointer must be to take hold of something, and how far it must go to drag it. */
const GRASP = 11;
const SLACK = 3;
/** Each new emitter is this many radians round from the last, so that no two fall together. */
const GOLDEN_ANGLE = 2.4;
/** @type {Record<string, Point | undefined>} */
const NUDGES = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

const canvas = find("map", HTMLCanvasElement);
const pen = canvas.getContext("2d", { alpha: false });
const view = new MapView();
/** @type {Point | null} Where the pointer is, in pixels. */
let pointer = null;
/** @type {{ from: Point, hasMoved: boolean, move: (to: Point) => void, end: (hasMoved: boolean) => void } | null} */
let drag = null;
/** @type {Point | null} Where the selected emitter has been dragged to. The engine's picture lags behind that. */
let held = null;
let isDrawingDue = false;

function redraw() {
  if (isDrawingDue || !pen) return;
  isDrawingDue = true;
  requestAnimationFrame(() => {
    isDrawingDue = false;
    const listener = state.picture?.listeners[0];
    if (listener && isPressed(byId("follow")) && !drag) [view.x, , view.z] = listener.position;
    const hovered = pointer && !drag ? dotNear(pointer) : -1;
    canvas.style.cursor = drag ? "grabbing" : hovered >= 0 || (pointer && listenerNear(pointer)) ? "grab" : "";
    pen.setTransform(canvas.width / view.width, 0, 0, canvas.height / view.height, 0, 0);
    drawMap(pen, view, { hovered, held });
  });
}

/**
 * @param {Point} pixel
 * @returns {number} The nearest dot within reach, or -1. The selected one counts as a little nearer than it is.
 */
function dotNear([left, top]) {
  const { dots } = state;
  const chosen = dots.find(state.subject);
  let [nearest, least] = [-1, GRASP ** 2];
  for (let dot = 0; dot < dots.count; dot++) {
    const squared = (view.left(dots.x(dot)) - left) ** 2 + (view.top(dots.z(dot)) - top) ** 2;
    const claim = dot === chosen ? squared - GRASP ** 2 / 2 : squared;
    if (claim < least) [nearest, least] = [dot, claim];
  }
  return nearest;
}

/** @param {Point} pixel */
function listenerNear([left, top]) {
  const isNear = (/** @type {Point} */ [x, y]) => Math.hypot(x - left, y - top) < GRASP;
  for (const listener of state.picture?.listeners ?? []) {
    const [x, , z] = listener.position;
    if (isNear([view.left(x), view.top(z)])) return { listener, isByArrow: false };
    if (isNear(arrowTip(view, listener))) return { listener, isByArrow: true };
  }
  return null;
}

/**
 * @param {Id} emitter
 * @param {Position} position
 */
function hold(emitter, position) {
  act({ hold: { emitter, position, hasDoppler: isPressed(byId("doppler")) } });
}

/**
 * What a drag from a pixel does.
 * @param {Point} from
 * @returns {Pick<NonNullable<typeof drag>, "move" | "end">}
 */
function gestureAt(from) {
  const [found, dot] = [listenerNear(from), dotNear(from)];
  const release = () => {
    held = null;
    act("release");
  };
  if (found) {
    const { id, position } = found.listener;
    const move = (/** @type {Point} */ to) => {
      const [x, z] = view.toWorld(...to);
      if (!found.isByArrow) hold(id, [x, position[1], z]);
      else if (x !== position[0] || z !== position[2]) {
        act({ turn: { emitter: id, forward: [x - position[0], 0, z - position[2]] } });
      }
    };
    return { move, end: release };
  }
  if (dot >= 0) {
    const [subject, height] = [state.dots.subject(dot), state.dots.position(dot)[1]];
    select(soundOfDot(dot), subject);
    const move = (/** @type {Point} */ to) => {
      if (!("emitter" in subject)) return;
      held = view.toWorld(...to);
      hold(subject.emitter, [held[0], height, held[1]]);
    };
    return { move, end: release };
  }
  const anchor = view.toWorld(...from);
  return {
    move(to) {
      setAttribute(byId("follow"), "aria-pressed", false);
      view.pin(anchor, ...to);
    },
    end(hasMoved) {
      if (!hasMoved) select(selectedSound(), null);
    },
  };
}

/**
 * Everything on the map, and the reach of the selected sound from a place.
 * @param {Position | null | undefined} centre
 * @returns {Generator<Point>}
 */
function* extent(centre) {
  const { picture, dots } = state;
  for (let dot = 0; dot < dots.count; dot++) yield [dots.x(dot), dots.z(dot)];
  for (const { position } of picture?.listeners ?? []) yield [position[0], position[2]];
  const discs = (picture?.shapes ?? []).flatMap(({ corners, radius }) => corners.map(([x, z]) => [x, z, radius]));
  if (centre) discs.push(...ringsOfSelection().map(({ reach }) => [centre[0], centre[2], reach ?? 0]));
  for (const [x, z, radius] of discs) {
    yield [x - radius, z - radius];
    yield [x + radius, z + radius];
  }
}

/** @param {Position | null | undefined} centre */
function fit(centre) {
  if (state.picture) view.fit(extent(centre));
  redraw();
}

/**
 * Places the selected sound where it will be heard, and shows how far it reaches.
 * @param {Sound} sound
 */
export function placeNearListener(sound) {
  const [x, y, z] = state.picture?.listeners[0].position ?? [0, 0, 0];
  const distance = (state.sheet?.curves[0]?.reach ?? 40) / 4;
  const angle = 0.6 + GOLDEN_ANGLE * (state.frame?.placed.length ?? 0);
  /** @type {Position} */
  const position = [x + distance * Math.sin(angle), y, z - distance * Math.cos(angle)];
  void place(sound, position);
  fit(position);
}

function watchPointer() {
  /** @type {(event: MouseEvent) => Point} */
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    drag = { from: pixelOf(event), hasMoved: false, ...gestureAt(pixelOf(event)) };
  });
  canvas.addEventListener("pointermove", (event) => {
    pointer = pixelOf(event);
    if (drag) drag.hasMoved ||= Math.hypot(pointer[0] - drag.from[0], pointer[1] - drag.from[1]) > SLACK;
    if (drag?.hasMoved) drag.move(pointer);
    redraw();
  });
  canvas.addEventListener("lostpointercapture", () => {
    drag?.end(drag.hasMoved);
    drag = null;
  });
  canvas.addEventListener("pointerleave", () => (pointer = null));
  const zoom = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const anchor = view.toWorld(...pixelOf(event));
    view.setScale(view.scale * Math.exp(-event.deltaY / (event.deltaMode === event.DOM_DELTA_PIXEL ? 500 : 15)));
    view.pin(anchor, ...pixelOf(event));
    redraw();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
  canvas.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes(DRAGGED_SOUND)) event.preventDefault();
  });
  canvas.addEventListener("drop", (event) => {
    const key = event.dataTransfer?.getData(DRAGGED_SOUND);
    const sound = state.project?.sounds.find((it) => keyOf(it) === key);
    const [x, z] = view.toWorld(...pixelOf(event));
    if (sound) void place(sound, [x, state.picture?.listeners[0].position[1] ?? 0, z]);
  });
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  const [nudge, emitter, position] = [NUDGES[event.key], selectedEmitter(), closeup()?.position];
  if (event.key === "Delete" || event.key === "Backspace") removeSelected();
  if (!nudge || !emitter || !position) return;
  event.preventDefault();
  hold(emitter, [position[0] + nudge[0] / view.scale, position[1], position[2] + nudge[1] / view.scale]);
  act("release");
}

export function startMap() {
  let isFitted = false;
  const resize = () => {
    [view.width, view.height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [view.width, view.height].map((size) => Math.round(size * devicePixelRatio));
    redraw();
  };
  // The first picture is fitted to this size, and a tab in the background is not told of it.
  resize();
  new ResizeObserver(resize).observe(canvas);
  watchPointer();
  canvas.addEventListener("keydown", takeKey);
  latch("doppler");
  latch("follow");
  byId("fit").addEventListener("click", () => fit(closeup()?.position));
  on("frame", () => {
    const { picture, dots } = state;
    if (!picture) return;
    if (!isFitted) fit(null);
    isFitted = true;
    redraw();
    const { space } = picture.listeners[0];
    const where = space > 0 ? ` · listening in ${state.project?.spaces[space]}` : "";
    setText(byId("emitter-count"), counted(picture.emitters, "emitter") + where);
    byId("map-hint").hidden = dots.count > 0;
  });
}
