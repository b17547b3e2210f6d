// A slider that follows the engine, except while it is being moved.

import { element } from "./dom.js";
import { fromDecibels, toDecibels } from "./format.js";

/** How long the engine may take to say what it was told. */
const ECHO_MS = 400;
/** The ends of a fader, in decibels. At the lower it is silent. */
const FADER = { least: -60, most: 12 };

export class Slider {
  input = element("input");
  #moved = -Infinity;
  #isHeld = false;

  /**
   * @param {string} label
   * @param {{ least: number, most: number, step?: number, rest?: number }} range A double click goes back to `rest`.
   * @param {(value: number) => void} onMove
   */
  constructor(label, { least, most, step, rest }, onMove) {
    const { input } = this;
    Object.assign(input, { type: "range", min: least, max: most, step: step ?? "any", value: rest ?? least });
    input.ariaLabel = label;
    const move = () => {
      this.#moved = performance.now();
      onMove(input.valueAsNumber);
    };
    input.addEventListener("input", move);
    input.addEventListener("pointerdown", () => (this.#isHeld = true));
    for (const type of ["pointerup", "pointercancel"]) input.addEventListener(type, () => (this.#isHeld = false));
    input.addEventListener("dblclick", () => {
      if (rest === undefined) return;
      input.valueAsNumber = rest;
      move();
    });
  }

  /** @param {number} value */
  follow(value) {
    const isInUse = this.#isHeld || performance.now() - this.#moved < ECHO_MS;
    if (!isInUse && this.input.valueAsNumber !== value) this.input.valueAsNumber = value;
  }
}

/** A slider of gain, which moves in decibels. */
export class Fader extends Slider {
  /**
   * @param {string} label
   * @param {(gain: number) => void} onMove
   */
  constructor(label, onMove) {
    super(label, { ...FADER, step: 0.5, rest: 0 }, (level) => onMove(level > FADER.least ? fromDecibels(level) : 0));
  }

  /**
   * @override
   * @param {number} gain
   */
  follow(gain) {
    super.follow(Math.round(2 * Math.max(toDecibels(gain), FADER.least)) / 2);
  }
}

/**
 * How far along a fader a gain lies, so that a meter can share its scale.
 * @param {number} gain
 */
export function alongFader(gain) {
  return Math.max(0, (toDecibels(gain) - FADER.least) / (FADER.most - FADER.least));
}
