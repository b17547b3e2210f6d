// Draws the map: its grid, spaces, distance rings, dots and listeners.

import { soundOfDot } from "./audition.js";
import { STATES } from "./dots.js";
import { brief } from "./format.js";
import { closeup, state } from "./state.js";
import { Stipple } from "./stipple.js";

/** @import { MapView } from "./map-view.js" */
/** @import { Listener, Picture, Point } from "./messages.js" */

/** Pixels from a listener to the tip of its arrow, by which it is turned. */
const ARROW = 34;
/** With more dots in view than these, they are small squares; and with more of one state, they have no names. */
const MOST_ROUND = 500;
const MOST_NAMED = 40;
const LABEL_HEIGHT = 14;

const style = getComputedStyle(document.documentElement);
const colours = Object.fromEntries(
  ["ground", "rule", "text", "dim", "accent", "space", ...STATES].map((name) => [
    name,
    style.getPropertyValue(`--${name}`),
  ]),
);

/**
 * Where on the map a listener's arrow ends.
 * @param {MapView} view
 * @param {Listener} listener
 * @returns {Point}
 */
export function arrowTip(view, { position, forward }) {
  const angle = Math.atan2(forward[2], forward[0]);
  return [view.left(position[0]) + ARROW * Math.cos(angle), view.top(position[2]) + ARROW * Math.sin(angle)];
}

/**
 * The corners of the least convex shape round some points, in order.
 * @param {Point[]} points
 */
function hull(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((side) => {
    /** @type {Point[]} */
    const chain = [];
    for (const [x, y] of side) {
      while (chain.length >= 2) {
        const [[x0, y0], [x1, y1]] = chain.slice(-2);
        if ((x1 - x0) * (y - y0) > (y1 - y0) * (x - x0)) break;
        chain.pop();
      }
      chain.push([x, y]);
    }
    return chain.slice(0, -1);
  });
}

class Painter {
  /** @type {{ text: string, colour: string, left: number, right: number, top: number }[]} */
  #labels = [];

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {MapView} view
   */
  constructor(pen, view) {
    this.pen = pen;
    this.view = view;
  }

  /**
   * Starts a path that is a circle.
   * @param {number} left
   * @param {number} top
   * @param {number} radius
   */
  circle(left, top, radius) {
    this.pen.beginPath();
    this.pen.arc(left, top, radius, 0, 2 * Math.PI);
  }

  /**
   * Fills and outlines the current path, each with an opacity.
   * @param {string} colour
   * @param {number} fill
   * @param {number} outline
   */
  paint(colour, fill, outline) {
    const { pen } = this;
    pen.fillStyle = pen.strokeStyle = colour;
    pen.globalAlpha = fill;
    if (fill > 0) pen.fill();
    pen.globalAlpha = outline;
    if (outline > 0) pen.stroke();
    pen.globalAlpha = 1;
  }

  /**
   * Keeps a place for some text, unless it would run into some that has one already. Returns whether it did.
   * @param {string} text
   * @param {number} left
   * @param {number} top
   * @param {string} colour
   */
  label(text, left, top, colour) {
    const right = left + this.pen.measureText(text).width;
    const inLine = this.#labels.filter((it) => Math.abs(it.top - top) < LABEL_HEIGHT);
    const isFree = inLine.every((it) => it.left >= right || left >= it.right);
    if (isFree) this.#labels.push({ text, colour, left, right, top });
    return isFree;
  }

  /** They go on last, so that no crowd hides them. */
  writeLabels() {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colours.ground, lineWidth: 4 });
    for (const { text, colour, left, top } of this.#labels) {
      pen.fillStyle = colour;
      pen.strokeText(text, left, top);
      pen.fillText(text, left, top);
    }
    pen.lineWidth = 1;
  }

  grid() {
    const { pen, view } = this;
    const step = view.roundLength(56);
    const [west, north] = view.toWorld(0, 0).map((edge) => Math.ceil(edge / step) * step);
    pen.fillStyle = "#1b2028";
    for (let line = 0; line * step * view.scale < Math.max(view.width, view.height); line++) {
      pen.fillRect(Math.round(view.left(west + line * step)), 0, 1, view.height);
      pen.fillRect(0, Math.round(view.top(north + line * step)), view.width, 1);
    }
  }

  ruler() {
    const { pen, view } = this;
    const step = view.roundLength(56);
    const [length, top] = [Math.round(step * view.scale), view.height - 16];
    pen.fillStyle = colours.dim;
    pen.fillRect(16, top, length, 1);
    for (const left of [16, 16 + length]) pen.fillRect(left, top - 3, 1, 7);
    this.label(brief(step), 24 + length, top + 1, colours.dim);
  }

  /** @param {Picture} picture */
  spaces({ shapes, listeners }) {
    const { pen, view } = this;
    for (const { space, corners, radius } of shapes) {
      const outline = hull(corners.map(([x, z]) => [view.left(x), view.top(z)]));
      const [[left, top], reach] = [outline[0], radius * view.scale];
      if (radius > 0) {
        this.circle(left, top, reach);
      } else {
        pen.beginPath();
        for (const corner of outline) pen.lineTo(...corner);
        pen.closePath();
      }
      const isEntered = listeners.some((listener) => listener.space === space);
      this.paint(colours.space, isEntered ? 0.2 : 0.08, isEntered ? 0.9 : 0.5);
      const [name, highest] = [state.project?.spaces[space] ?? "", outline.reduce((a, b) => (b[1] < a[1] - 1 ? b : a))];
      const shift = radius > 0 ? pen.measureText(name).width / 2 : 0;
      this.label(name, highest[0] - shift, highest[1] - reach - 9, colours.space);
    }
  }

  /**
   * The selected sound's full level and its reach.
   * @param {Point} centre
   * @param {string} colour
   */
  rings([left, top], colour) {
    const { pen, view } = this;
    const drawn = new Set();
    for (const { near, reach } of ringsOfSelection()) {
      for (const [word, distance] of Object.entries({ reach, min: near < (reach ?? Infinity) ? near : null })) {
        const text = `${word} ${brief(distance ?? 0)}`;
        if (!distance || drawn.has(text)) continue;
        drawn.add(text);
        const radius = distance * view.scale;
        this.circle(left, top, radius);
        this.paint(colour, word === "min" ? 0.09 : 0.035, word === "min" ? 0.6 : 0.45);
        if (radius < 24) continue;
        // Below the ring, or else on any side of it that is in view.
        const width = pen.measureText(text).width;
        const sides = [[-width / 2, radius + 10], [-width / 2, -radius - 9], [-radius - width - 6, 0], [radius + 6, 0]];
        const places = sides.map(([right, down]) => [left + right, top + down]);
        const place = places.find(([x, y]) => x > 0 && y > 0 && x + width < view.width && y < view.height);
        if (place) this.label(text, place[0], place[1], colours.dim);
      }
    }
  }

  /**
   * Returns the dots that are in view, by state.
   * @param {number} skipped
   */
  dots(skipped) {
    const { pen, view } = this;
    const { dots } = state;
    /** @type {number[][]} */
    const seen = STATES.map(() => []);
    for (let dot = 0; dot < dots.count; dot++) {
      const left = view.left(dots.x(dot));
      const top = view.top(dots.z(dot));
      const isInView = left > -8 && top > -8 && left < view.width + 8 && top < view.height + 8;
      if (isInView && dot !== skipped) seen[dots.state(dot)].push(dot);
    }
    const isCrowded = seen.reduce((sum, group) => sum + group.length, 0) > MOST_ROUND;
    const crowd = isCrowded ? new Stipple(view.width, view.height) : null;
    seen.forEach((group, kind) => {
      const [colour, isAudible] = [colours[STATES[kind]], STATES[kind] === "audible"];
      crowd?.choose(colour);
      for (const dot of group) {
        const left = view.left(dots.x(dot));
        const top = view.top(dots.z(dot));
        if (crowd) {
          crowd.square(left, top, isAudible ? 4 : 2);
        } else {
          this.circle(left, top, (isAudible ? 5 : 4) - Number(dots.isPlay(dot)));
          this.paint(colour, dots.isPlay(dot) ? 0.25 : 1, Number(dots.isPlay(dot)));
        }
      }
    });
    crowd?.drawOn(pen);
    return seen;
  }

  /**
   * @param {number} dot
   * @param {Point} centre
   * @param {string} colour
   */
  name(dot, [left, top], colour) {
    const name = soundOfDot(dot)?.name;
    if (name === undefined) return;
    const width = this.pen.measureText(name).width;
    const fitsRight = left + 12 + width < this.view.width && this.label(name, left + 12, top + 1, colour);
    if (!fitsRight) this.label(name, left - 12 - width, top + 1, colour);
  }

  /** @param {Listener} listener */
  listener(listener) {
    const { pen, view } = this;
    const [left, top] = [view.left(listener.position[0]), view.top(listener.position[2])];
    const [tipLeft, tipTop] = arrowTip(view, listener);
    pen.save();
    pen.translate(left, top);
    pen.rotate(Math.atan2(tipTop - top, tipLeft - left));
    pen.beginPath();
    pen.moveTo(0, 0);
    pen.arc(0, 0, ARROW - 7, -0.6, 0.6);
    this.paint(colours.accent, 0.2, 0);
    pen.beginPath();
    for (const [x, y] of [[5, 0], [-4, -5], [-4, 5]]) pen.lineTo(ARROW + x, y);
    this.paint(colours.accent, 1, 0);
    // Its ears, and then its head.
    pen.fillRect(-3, -10, 6, 20);
    this.circle(0, 0, 7.5);
    this.paint(colours.accent, 1, 0);
    this.circle(0, 0, 5);
    this.paint(colours.ground, 1, 0);
    pen.restore();
  }
}

/** Those of the voices that are playing, or else of the sound as it is written. */
export function ringsOfSelection() {
  const playing = closeup()?.rings ?? [];
  return playing.length > 0 ? playing : (state.sheet?.curves.map(({ reach }) => ({ near: 0, reach })) ?? []);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {MapView} view
 * @param {{ hovered: number, held: Point | null }} pointer The dot under it, and where it has dragged the selection to.
 */
export function drawMap(pen, view, { hovered, held }) {
  const { picture, dots } = state;
  const painter = new Painter(pen, view);
  Object.assign(pen, { font: `12px ${getComputedStyle(pen.canvas).fontFamily}`, textBaseline: "middle" });
  Object.assign(pen, { fillStyle: colours.ground, lineJoin: "round" });
  pen.fillRect(0, 0, view.width, view.height);
  painter.grid();
  if (!picture) return;

  /** @type {(point: Point) => Point} */
  const onMap = ([x, z]) => [view.left(x), view.top(z)];
  const centreOf = (/** @type {number} */ dot) => onMap([dots.x(dot), dots.z(dot)]);
  const emitter = closeup()?.voices[0]?.emitter;
  const chosen = dots.find(emitter ? { emitter } : state.subject);
  const centre = chosen < 0 ? null : held ? onMap(held) : centreOf(chosen);
  const colour = colours[STATES[dots.state(chosen)]];

  painter.spaces(picture);
  if (centre) painter.rings(centre, colour);
  const seen = painter.dots(chosen);
  if (centre) {
    painter.circle(...centre, 5.5);
    painter.paint(colour, 1, 0);
    painter.circle(...centre, 8.5);
    painter.paint(colours.text, 0, 1);
    painter.name(chosen, centre, colours.text);
  }
  for (const listener of picture.listeners) painter.listener(listener);
  painter.ruler();
  if (hovered >= 0 && hovered !== chosen) painter.name(hovered, centreOf(hovered), colours.text);
  for (const group of seen.reverse().filter(({ length }) => length <= MOST_NAMED)) {
    for (const dot of group) if (dot !== hovered) painter.name(dot, centreOf(dot), colours.dim);
  }
  painter.writeLabels();
}
