// Test tones, and measurements of what a page sends to its speakers.

import { until } from "./rig.js";

/** @import { Page } from "playwright-core" */
/** @typedef {typeof globalThis & { ears?: AnalyserNode[] }} Tapped */

const RATE = 48_000;
/** The level of each tone. */
export const LEVEL = 0.25;

/**
 * A WAV file that holds two seconds of one tone.
 * @param {number} hertz
 */
export function tone(hertz) {
  const wave = (/** @type {number} */ frame) => 32_768 * LEVEL * Math.sin((2 * Math.PI * hertz * frame) / RATE);
  const samples = Int16Array.from({ length: 2 * RATE }, (_, frame) => Math.round(wave(frame)));
  const words = (/** @type {number[]} */ ...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    Buffer.from("RIFF"),
    words(36 + samples.byteLength),
    Buffer.from("WAVEfmt "),
    // One channel of PCM, with two bytes and 16 bits in a frame.
    words(16, 0x1_0001, RATE, 2 * RATE, 0x10_0002),
    Buffer.from("data"),
    words(samples.byteLength),
    Buffer.from(samples.buffer),
  ]);
}

/** Is run in a page before its own script, to listen in on whatever it connects to its speakers. */
export function tapSpeakers() {
  const { connect } = AudioNode.prototype;
  /**
   * @this {AudioNode}
   * @param {AudioNode} destination
   */
  function connectWithEars(destination) {
    const splitter = new ChannelSplitterNode(this.context, { numberOfOutputs: 2 });
    const ears = [0, 1].map(() => new AnalyserNode(this.context, { fftSize: 8192 }));
    ears.forEach((ear, side) => Reflect.apply(connect, splitter, [ear, side]));
    if (destination === this.context.destination) /** @type {Tapped} */ (globalThis).ears = ears;
    Reflect.apply(connect, this, [splitter]);
    return Reflect.apply(connect, this, [destination]);
  }
  Object.assign(AudioNode.prototype, { connect: connectWithEars });
}

/**
 * Is run in a page.
 * @param {number} hertz
 */
function measure(hertz) {
  return (/** @type {Tapped} */ (globalThis).ears ?? []).map((ear) => {
    const [samples, rate] = [new Float32Array(ear.fftSize), ear.context.sampleRate];
    ear.getFloatTimeDomainData(samples);
    let [real, imaginary] = [0, 0];
    samples.subarray(-rate / 10).forEach((sample, frame) => {
      real += sample * Math.cos((2 * Math.PI * hertz * frame) / rate);
      imaginary += sample * Math.sin((2 * Math.PI * hertz * frame) / rate);
    });
    return (2 * Math.hypot(real, imaginary)) / (rate / 10);
  });
}

/**
 * The level of one tone on each side, over the last tenth of a second.
 * @param {Page} page
 * @param {number} hertz A multiple of 10.
 */
export function levelsOf(page, hertz) {
  return page.evaluate(measure, hertz);
}

/**
 * Waits until a tone comes out of a page with these gains, on the left and on the right. A gap or a repeat in the
 * sound would change its level.
 * @param {Page} page
 * @param {number} hertz
 * @param {[number, number]} gains
 */
export function hear(page, hertz, gains) {
  return until(
    () => levelsOf(page, hertz),
    (levels) => gains.every((gain, side) => Math.abs(levels[side] / LEVEL - gain) < 0.01),
  );
}
