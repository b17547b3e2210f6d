// What is on the map, read in place from the bytes that `reports/dots.rs` packs.

/** @import { Position, Subject } from "./messages.js" */

const WORDS = 7;
const IS_PLAY = 4;
export const STATES = /** @type {const} */ (["idle", "virtual", "audible"]);

export class Dots {
  /** @param {ArrayBuffer} bytes */
  constructor(bytes) {
    this.floats = new Float32Array(bytes);
    this.words = new Uint32Array(bytes);
    this.count = this.words.length / WORDS;
  }

  /** @param {number} dot */
  x(dot) {
    return this.floats[dot * WORDS];
  }

  /** @param {number} dot */
  z(dot) {
    return this.floats[dot * WORDS + 2];
  }

  /**
   * @param {number} dot
   * @returns {Position}
   */
  position(dot) {
    return [this.x(dot), this.floats[dot * WORDS + 1], this.z(dot)];
  }

  /**
   * An index into the project's sounds, which is out of range if it has none.
   * @param {number} dot
   */
  sound(dot) {
    return this.words[dot * WORDS + 5];
  }

  /**
   * An index into `STATES`.
   * @param {number} dot
   */
  state(dot) {
    return this.words[dot * WORDS + 6] & ~IS_PLAY;
  }

  /**
   * Whether it is a play at a fixed place, and not an emitter.
   * @param {number} dot
   */
  isPlay(dot) {
    return (this.words[dot * WORDS + 6] & IS_PLAY) !== 0;
  }

  /**
   * @param {number} dot
   * @returns {Subject}
   */
  subject(dot) {
    const [index, generation] = this.words.subarray(dot * WORDS + 3);
    return this.isPlay(dot) ? { play: [index, generation] } : { emitter: [index, generation] };
  }

  /**
   * @param {Subject | null} subject
   * @returns {number} Its dot, or -1.
   */
  find(subject) {
    if (!subject) return -1;
    const isPlay = "play" in subject;
    const [index, generation] = isPlay ? subject.play : subject.emitter;
    for (let dot = 0; dot < this.count; dot++) {
      const at = dot * WORDS + 3;
      if (this.words[at] === index && this.words[at + 1] === generation && this.isPlay(dot) === isPlay) return dot;
    }
    return -1;
  }
}
